// The lens and cover panel: each lens's histogram, the intervals under it, and the rows per cell.
(() => {
  const ml = window.mapperlab;
  const MOST_LANES = 8;
  const MOST_LABELLED = 40;
  const NO_LENS = "This graph has no lens: it covers the rows with patches of neighbours, or with balls.";
  let drawn = null;

  const box = (className, ...children) => ml.element("div", { className }, ...children);
  const percent = (share) => `${100 * share}%`;

  function cellButton(cell, lines, address, onhover = () => {}) {
    const enter = (event) => {
      const { left, right, top } = event.target.getBoundingClientRect();
      ml.tooltip(lines, (left + right) / 2, top - 64);
      ml.preview({ cell, address });
      onhover(true);
    };
    const leave = () => {
      ml.tooltip(null);
      ml.preview(null);
      onhover(false);
    };
    return ml.element("button", {
      type: "button",
      ariaLabel: lines.join(": "),
      onpointerenter: enter,
      onfocus: enter,
      onpointerleave: leave,
      onblur: leave,
      onclick: (event) => ml.run({ select: { cell, address } }, event),
    });
  }

  function lensChart({ range, histogram, intervals, rows, title, spans, ticks }, axis, address) {
    const share = (value) => (value - range[0]) / (range[1] - range[0]);
    const span = ([low, high]) => ({ left: percent(share(low)), width: percent(share(high) - share(low)) });
    const [tallest, fullest] = [Math.max(...histogram), Math.max(...rows, 1)];
    const band = ml.element("b", { hidden: true });
    const bars = histogram.map((count) =>
      ml.element("i", { style: `height: ${count ? `max(2px, ${percent(count / tallest)})` : 0}` }),
    );
    // Each interval takes the first lane in which it touches no other.
    const laneEnds = [];
    const buttons = intervals.map((ends, at) => {
      const free = laneEnds.findIndex((end) => end < ends[0]);
      const lane = free >= 0 ? free : laneEnds.length < MOST_LANES ? laneEnds.length : at % MOST_LANES;
      laneEnds[lane] = ends[1];
      const where = `Interval ${at + 1}, ${spans[at]}`;
      const button = cellButton(axis ? [null, at] : [at], [where, ml.counted(rows[at], "row")], address, (on) => {
        band.hidden = !on;
        Object.assign(band.style, span(ends));
      });
      Object.assign(button.style, span(ends), { top: `calc(${lane} * 100% / var(--lanes))` });
      button.style.setProperty("--fill", rows[at] / fullest);
      if (intervals.length <= MOST_LABELLED) button.append(rows[at].toLocaleString("en"));
      return button;
    });
    const lanes = box("lanes", ...buttons);
    lanes.style.setProperty("--lanes", laneEnds.length);
    const scale = box("ticks", ...ticks.map((tick) => ml.element("span", {}, tick)));
    const summary = rows.length
      ? `${ml.counted(rows.length, "interval")} of ${Math.min(...rows).toLocaleString("en")} to ` +
        `${ml.counted(Math.max(...rows), "row")}. Point at one to light its rows; click to select them.`
      : "A Reeb graph follows the lens exactly, without intervals.";
    const heading = box("row", ml.element("h3", {}, title), ml.element("p", { className: "help" }, summary));
    return box("lens", heading, box("histogram", band, ...bars), lanes, scale);
  }

  function cellGrid(cells, [first, second], address) {
    const fullest = Math.max(...cells.flat(), 1);
    const buttons = cells[0].map((_, fromTop) =>
      cells.map((column, across) => {
        const up = column.length - 1 - fromTop;
        const lines = [`Cell ${across + 1}, ${up + 1}`, ml.counted(column[up], "row")];
        const button = cellButton([across, up], lines, address);
        button.style.setProperty("--fill", Math.sqrt(column[up] / fullest));
        button.classList.toggle("empty", !column[up]);
        return button;
      }),
    );
    const grid = ml.buttonGrid("grid", buttons);
    const axes = ml.element("p", { className: "help" }, `${first.title} →, ${second.title} ↑`);
    return box("per-cell", box("row", ml.element("h3", {}, "Rows per cell"), axes), grid);
  }

  const channel = ml.channel("slices", ({ error, lenses, cells }, { address }) => {
    const drawing = ml.byId("slices-drawing");
    ml.tooltip(null);
    if (error) drawn = null;
    if (error || !lenses.length) return drawing.replaceChildren(error?.text ?? NO_LENS);
    const charts = lenses.map((lens, axis) => lensChart(lens, axis, address));
    drawing.replaceChildren(box("lenses", ...charts), ...(cells ? [cellGrid(cells, lenses, address)] : []));
  });

  function refresh() {
    if (ml.tab !== "cover" || !ml.view || drawn === ml.view.keys.graph) return;
    drawn = ml.view.keys.graph;
    channel.send({ address: ml.view.address });
  }

  ml.on("settled", refresh);
  ml.on("tab", refresh);
})();
