// Beside the grid of rows: one row's image, and in full the texts that its cells would cut off.
(() => {
  const ml = window.mapperlab;
  const WIDEST_CELL = 340;
  // Chinese, Japanese and Korean letters are twice as wide as others.
  const WIDE_LETTER = /[\u2e80-\ud7ff]/g;
  // For each column, about how many pixels the longest text seen so far takes.
  const widths = new Map();
  let names = [];
  let label = null;
  let shown = null;

  const isCut = (name) => widths.get(name) > WIDEST_CELL;

  function measure(name, cell) {
    if (typeof cell !== "string") return;
    const letters = cell.slice(0, 100).replace(WIDE_LETTER, "xx").length;
    widths.set(name, Math.max(widths.get(name) ?? 0, 22 + 7 * letters));
  }

  ml.reader = {
    /** Take note of a block of rows from the server. */
    note(block) {
      [label, names] = [block.label, block.columns.map(([name]) => name)];
      for (const row of block.rows) {
        measure(label, row.label);
        names.forEach((name, at) => measure(name, row.cells[at]));
      }
    },

    /** The width that a column's texts need, as far as a cell may go. */
    width: (name) => Math.min(widths.get(name) ?? 0, WIDEST_CELL),

    show(row) {
      if (!row || row === shown) return;
      shown = row;
      const parts = names.flatMap((name, at) =>
        isCut(name) ? [ml.element("h3", {}, name), ml.element("p", { dir: "auto" }, row.cells[at] ?? "–")] : [],
      );
      const hasText = parts.length > 0 || isCut(label);
      if (row.image) parts.unshift(ml.element("img", { src: row.image, alt: "The row's image", className: "pixels" }));
      const reader = ml.byId("row-reader");
      reader.hidden = !hasText && !row.image;
      reader.classList.toggle("has-text", hasText);
      reader.replaceChildren(ml.element("h2", { dir: "auto" }, row.label), ...parts);
      reader.scrollTop = 0;
    },
  };

  ml.on("table", () => widths.clear());
})();
