// The stability map: a grid of buttons, one for each graph of the sweep.
(() => {
  const ml = window.mapperlab;
  const AXES = { radius: "Radius", ball_radius: "Radius", overlap: "Overlap" };
  // Small counts are what plateaus are made of, so each has a colour of its own.
  const SMALL_COUNTS = ["var(--raised)", "#9cc7f2", "#8fd6b4", "#f3df8a", "#f6bd86"];
  // In pixels. A cell has room for three digits, and a label takes as many cells as it needs.
  const NARROWEST_CELL = 24;
  const DIGIT_WIDTH = 7.5;
  let measure = null;
  let map = null;
  let here = null;
  let built = null;
  let buttons = [];

  const valueText = (value) => (map.across === "overlap" ? `${Math.round(value * 100)}%` : String(value));
  const keptShare = (cell) => Math.floor((100 * cell.rows) / map.row_count);
  const shown = (cell) => (!cell || cell.refused ? null : measure === "rows" ? keptShare(cell) : cell[measure]);

  function colour(count) {
    if (measure === "rows") return `hsl(${25 + 125 * (count / 100) ** 4} 55% 76%)`;
    return SMALL_COUNTS[count] ?? `hsl(345 65% ${Math.max(88 - 7 * Math.log10(count), 66)}%)`;
  }

  function settingsAt(row, column) {
    const intervals = map.intervals[row];
    return { ...(intervals ? { intervals } : {}), [map.across]: map.values[column] };
  }

  function describe(row, column) {
    const [intervals, cell] = [map.intervals[row], map.cells[row][column]];
    const value = `${AXES[map.across].toLowerCase()} ${valueText(map.values[column])}`;
    const where = intervals ? `${intervals} intervals, ${value}` : value;
    if (!cell || cell.refused) return `${where}: ${cell?.refused ?? "not yet known"}`;
    const counts = ["node", "component", "loop", "flare"].map((noun) => ml.counted(cell[`${noun}s`], noun));
    return `${where}: ${counts.join(", ")}, ${keptShare(cell)}% of the rows`;
  }

  function newButton(row, column) {
    const hover = () => ml.thumbnail(settingsAt(row, column), map.cells[row][column], describe(row, column));
    const button = ml.element("button", {
      type: "button",
      onclick: () => ml.change(settingsAt(row, column)),
      onpointerenter: hover,
      onfocus: hover,
    });
    Object.assign(button.dataset, { intervals: map.intervals[row] ?? "", value: map.values[column] });
    return button;
  }

  function build() {
    const labels = (className, texts) =>
      ml.element("div", { className }, ...texts.map((text) => ml.element("span", {}, text)));
    buttons = map.cells.map((cells, row) => cells.map((_, column) => newButton(row, column)));
    const marker = ml.element("i", { className: "here", title: "The current settings" });
    const grid = ml.buttonGrid("cells", buttons.toReversed());
    grid.append(marker);
    const longest = Math.max(...map.values.map((value) => valueText(value).length));
    const every = Math.ceil(((longest + 1) * DIGIT_WIDTH) / NARROWEST_CELL);
    grid.style.minWidth = `${map.values.length * NARROWEST_CELL}px`;
    const box = ml.byId("stability-map");
    box.classList.toggle("strip", buttons.length === 1);
    box.replaceChildren(
      labels("y-title", map.intervals[0] ? ["Intervals"] : []),
      labels("y", map.intervals.toReversed().map((count) => count ?? "")),
      grid,
      labels("x", map.values.map((value, at) => (at % every ? "" : valueText(value)))),
      labels("x-title", [AXES[map.across]]),
    );
  }

  /** Where a value lies along an axis, as a share; between two cells if it is on neither. */
  function along(values, value) {
    const next = values.findIndex((each) => each >= value);
    const [low, high] = [values[next - 1], values[next]];
    const at = next < 0 ? values.length - 0.5 : low ? next - Math.log(high / value) / Math.log(high / low) : 0;
    return `${(100 * (at + 0.5)) / values.length}%`;
  }

  function paint() {
    for (const button of ml.byId("stability-measures").children) {
      button.setAttribute("aria-pressed", button.name === measure);
    }
    if (!map) return;
    buttons.forEach((line, row) =>
      line.forEach((button, column) => {
        const count = shown(map.cells[row][column]);
        const refused = map.cells[row][column]?.refused ? "×" : "";
        button.textContent = count === null ? refused : count < 1000 ? count : `${Math.round(count / 1000)}k`;
        button.style.setProperty("--tint", count === null ? "" : colour(count));
        button.classList.toggle("unknown", count === null);
        button.ariaLabel = describe(row, column);
        // Only the borders between plateaus are drawn.
        button.classList.toggle("left", column > 0 && count !== shown(map.cells[row][column - 1]));
        button.classList.toggle("below", row > 0 && count !== shown(map.cells[row - 1][column]));
      }),
    );
    Object.assign(document.querySelector("#stability-map .here").style, {
      left: along(map.values, here.value),
      bottom: along(map.intervals, here.intervals),
    });
  }

  let isFinished = false;
  ml.isMapAwaited = () => ml.tab === "stability" && !isFinished;
  ml.on("view", (_, { isNew }) => (isFinished &&= !isNew("graph")));

  ml.watch("stability", {
    isWanted: () => ml.tab === "stability",
    onState(state) {
      const was = isFinished;
      isFinished = ml.tab === "stability" && state !== "running";
      if (isFinished !== was) ml.emit("map-awaited");
    },
    onAnswer(answer) {
      [map, here] = [answer.record, answer.here];
      // A graph without loops would mostly open on a map of zeros.
      measure ??= ml.view.loops ? "loops" : "components";
      const axes = JSON.stringify(map && [map.intervals, map.values]);
      if (axes !== built) map ? build() : ml.byId("stability-map").replaceChildren();
      built = axes;
      paint();
    },
  });

  function choose(name) {
    measure = name;
    paint();
  }

  ml.define("measure", choose);
  ml.keep("measure", { save: () => measure, restore: choose });
  ml.on("table", () => (measure = null));
  ml.on("tab", paint);
})();
