// The Rows panel. The grid asks for blocks of rows, which the server sorts and cuts.
(() => {
  const ml = window.mapperlab;
  const NAMED = "column:";
  const [LINE_HEIGHT, IMAGE_HEIGHT] = [26, 40];
  let grid = null;
  let mounting = false;
  let onlySelected = true;
  // The selection as last made elsewhere: picking rows here must not pull the list away.
  let listed = null;
  let pickingHere = false;
  let page = 0;
  let anchor = null;
  let shown = {};
  // The row in the reader, by its place in the list.
  let read = 0;
  // The blocks that the grid, or a Shift-click, waits for. A channel would drop all but the newest.
  const blocks = [];

  const channel = ml.channel("rows", (answer, request) => {
    if (request.mount) return mount(answer);
    const block = blocks.shift();
    if (blocks.length) fetchBlock(blocks[0]);
    if (request.table !== ml.view.keys.table) return block.failCallback?.();
    if (answer.error) return [block.failCallback?.(), ml.message(answer.error)];
    if (block.whole) return ml.select({ token: answer.token }, "add");
    ml.reader.note(answer);
    describe(answer);
    block.successCallback(answer.rows, answer.count);
    ml.reader.show(answer.rows[read - request.start]);
  });

  const getRows = (block) => blocks.push(block) === 1 && fetchBlock(block);

  function fetchBlock({ startRow, endRow, sortModel: [sort], whole }) {
    const isKnown = sort?.colId.startsWith(NAMED) && grid.getColumn(sort.colId)?.getSort();
    channel.send({
      ...listing(),
      ...contents(),
      sort: isKnown ? sort.colId.slice(NAMED.length) : null,
      descending: sort?.sort === "desc",
      start: startRow,
      stop: endRow,
      whole,
    });
  }

  const listing = () => ({ table: ml.view.keys.table, listed: onlySelected ? listed : null });
  const contents = () => ({
    address: ml.view.address,
    selection: ml.selection.token,
    groups: ml.groups,
    search: ml.byId("rows-search").value,
    page,
  });

  /** Whether a part of what is on show differs from last time. */
  const changed = (part, value) => shown[part] !== (shown[part] = JSON.stringify(value));

  function refresh() {
    if (ml.tab !== "rows" || !ml.view) return;
    ml.byId("rows-selected").disabled = !ml.selection.token;
    ml.byId("rows-selected").setAttribute("aria-pressed", Boolean(listing().listed));
    ml.byId("rows-all").setAttribute("aria-pressed", !listing().listed);
    if (!grid) return mounting || ((mounting = true), channel.send({ mount: true }));
    const [newListing, newContents] = [
      changed("listing", listing()),
      changed("contents", contents()),
    ];
    if (newListing) {
      [anchor, read] = [null, 0];
      grid.setGridOption("datasource", { getRows });
    } else if (newContents) grid.refreshInfiniteCache();
  }

  function describe({ count, label, columns, hasLines, hasImages, first, matching }) {
    const last = first + columns.length;
    const [from, to, all] = [first + 1, last, matching].map((number) =>
      number.toLocaleString("en"),
    );
    const paged = matching > columns.length;
    ml.byId("rows-count").textContent = ml.counted(count, "row");
    ml.byId("columns-count").textContent = paged
      ? `${from}–${to} of ${all}`
      : ml.counted(matching, "column");
    Object.assign(ml.byId("columns-back"), { hidden: !paged, disabled: first === 0 });
    Object.assign(ml.byId("columns-next"), { hidden: !paged, disabled: last === matching });
    const layout = { label, columns, hasLines, hasImages, hasGroups: ml.groups.length > 0 };
    if (changed("columns", layout)) define(layout);
  }

  // Under Dash, the grid takes React's elements.
  const thumbnail = ({ value }) => value && React.createElement("img", { src: value, alt: "", className: "pixels" });

  function define({ label, columns, hasLines, hasImages, hasGroups }) {
    const plain = { sortable: false, cellClass: "aside" };
    const tick = { cellRenderer: "agCheckboxCellRenderer", cellClass: "tick", resizable: false };
    const definitions = [
      { ...plain, ...tick, field: "selected", headerName: "✓", pinned: "left", width: 40 },
      {
        field: "label",
        colId: label ? NAMED + label : "label",
        headerName: label ?? "Row",
        pinned: "left",
        width: Math.max(140, ml.reader.width(label)),
      },
      { ...plain, field: "image", headerName: "Image", pinned: "left", width: 62, hide: !hasImages, cellRenderer: thumbnail },
      { ...plain, field: "line", headerName: "File line", width: 84, hide: !hasLines },
      { ...plain, field: "place", headerName: "In graph", width: 110 },
      { ...plain, field: "groups", headerName: "Groups", width: 130, hide: !hasGroups },
      ...columns.map(([name, kind], number) => ({
        colId: NAMED + name,
        hide: false,
        headerName: name,
        headerTooltip: name,
        valueGetter: ({ data }) => data?.cells[number],
        valueFormatter: ({ value }) =>
          Number.isFinite(value) && value % 1 ? String(+value.toPrecision(8)) : value,
        type: kind === "number" ? "rightAligned" : undefined,
        initialWidth: Math.max(ml.reader.width(name), Math.min(220, Math.max(110, 44 + 7 * name.length))),
      })),
    ];
    // The rows stay in the order of a column that has been paged out of sight.
    const sorted = grid.getColumnState().find(({ sort }) => sort)?.colId;
    if (sorted && !definitions.some(({ colId }) => colId === sorted)) {
      definitions.push({ colId: sorted, hide: true });
    }
    grid.updateGridOptions({ columnDefs: definitions, rowHeight: hasImages ? IMAGE_HEIGHT : LINE_HEIGHT });
  }

  function pick({ data, rowIndex, column }, event, toggles) {
    if (!data) return;
    pickingHere = true;
    if (event.shiftKey && anchor !== null) {
      // The grid holds only the blocks that were scrolled to, so the server names the rows between.
      const [startRow, endRow] = [Math.min(anchor, rowIndex), Math.max(anchor, rowIndex) + 1];
      const sortModel = grid.getColumnState().filter(({ sort }) => sort);
      return getRows({ startRow, endRow, sortModel, whole: true });
    }
    anchor = rowIndex;
    const adds =
      toggles ||
      column.getColId() === "selected" ||
      event.ctrlKey ||
      event.metaKey ||
      event.shiftKey;
    ml.select({ rows: [data.row] }, adds ? "toggle" : undefined);
  }

  async function mount(answer) {
    if (answer.error) return [(mounting = false), ml.message(answer.error)];
    ml.apply(answer.props);
    const api = await window.dash_ag_grid.getApiAsync("rows-grid");
    // Dash sets a data source of its own once the grid is ready; ours must come after it.
    await ml.once(() => api.getGridOption("datasource"));
    grid = api;
    // Tab leaves the grid, and the arrow keys move within it.
    grid.updateGridOptions({ tabToNextCell: () => false, tabToNextHeader: () => false });
    grid.addEventListener("sortChanged", () => (anchor = null));
    grid.addEventListener("cellClicked", (cell) => pick(cell, cell.event, false));
    grid.addEventListener("cellKeyDown", (cell) => {
      if ([" ", "Enter"].includes(cell.event.key)) pick(cell, cell.event, cell.event.key === " ");
    });
    for (const type of ["cellMouseOver", "cellFocused"]) {
      grid.addEventListener(type, ({ rowIndex }) => {
        if (rowIndex !== null) ml.reader.show(grid.getDisplayedRowAtIndex((read = rowIndex))?.data);
      });
    }
    grid.addEventListener("cellMouseOver", ({ data }) => {
      if (data && changed("hover", data.row)) ml.preview({ rows: [data.row] });
    });
    ml.byId("rows-holder").onmouseleave = () => changed("hover", null) && ml.preview(null);
    refresh();
  }

  ml.define("rows", (which) => {
    [onlySelected, listed] = [which === "selected", ml.selection.token];
    refresh();
  });
  ml.define("columns", (step) => [(page += step), refresh()]);
  document.addEventListener("input", ({ target }) => {
    if (target.id === "rows-search") [(page = 0), refresh()];
  });
  for (const type of ["pointerdown", "keydown"]) {
    const elsewhere = (event) => event.key === "Escape" || !event.target.closest?.("#rows-holder");
    addEventListener(type, (event) => (pickingHere &&= !elsewhere(event)), true);
  }
  ml.on("selection", ({ token }) => {
    if (!pickingHere) [listed, onlySelected] = [token, true];
    refresh();
  });
  ml.on("table", () => {
    [listed, page] = [null, 0];
    grid?.applyColumnState({ defaultState: { sort: null } });
  });
  ml.on("groups", () => queueMicrotask(refresh));
  ml.on("settled", refresh);
  ml.on("tab", refresh);
})();
