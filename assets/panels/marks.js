// Ticks on the radius slider, wherever the count of components or loops changes.
(() => {
  const ml = window.mapperlab;
  const SLIDERS = { radius: "radius", ball_radius: "ball-radius" };

  const shape = (cell) => cell && `${cell.components} ${cell.loops}`;
  const clear = () => Object.values(SLIDERS).forEach((id) => ml.byId(`${id}-marks`).replaceChildren());

  function draw({ record, state }) {
    clear();
    if (!record) return;
    const id = SLIDERS[record.across];
    const { min, max } = ml.view.props[`${id}-slider`];
    const [cells] = record.cells;
    const ticks = cells.flatMap((cell, at) => {
      if (!cell || !cells[at - 1] || shape(cell) === shape(cells[at - 1])) return [];
      const between = (Math.log10(record.values[at - 1]) + Math.log10(record.values[at])) / 2;
      return ml.element("i", { style: `left: ${(100 * (between - min)) / (max - min)}%` });
    });
    const marks = ml.byId(`${id}-marks`);
    marks.append(...ticks);
    marks.dataset.state = state;
  }

  ml.watch("marks", {
    isWanted: () => true,
    givesWay: true,
    extras: () => ({ asked: ml.tab === "stability" }),
    onAnswer: draw,
  });
  ml.on("table", clear);
})();
