// The Columns panel. Ticks are gathered here and used together, since each use makes a new graph.
(() => {
  const ml = window.mapperlab;
  const state = { address: null, search: "", first: 0, ticks: [] };
  let isStale = false;
  let lastTicked = null;

  const channel = ml.channel("columns", ({ error, props }, request) => {
    if (error) return ml.message(error);
    if (request.whole && !channel.busy) isStale = false;
    const focused = document.activeElement.closest("#columns-panel") && document.activeElement.id;
    ml.apply(props);
    // The lists are built anew, and someone at the keyboard should keep their place.
    requestAnimationFrame(() => {
      if (focused && document.activeElement === document.body) ml.byId(focused)?.focus();
    });
  });

  function show(changes) {
    Object.assign(state, changes);
    if (ml.tab === "columns" && state.address !== null) channel.send({ ...state, whole: isStale });
  }

  const valuesIn = (address, name) => new URLSearchParams(address).getAll(name).filter(Boolean);
  const differ = (a, b, name) => String(valuesIn(a, name)) !== String(valuesIn(b, name));
  const tick = (entry) => show({ ticks: [...state.ticks, { search: state.search, ...entry }] });
  const change = (values) => ml.change(values, state.address);

  ml.on("settled", (shown, failed) => {
    // A table that has just been refused is the one that needs its overrides.
    const address = failed !== null && (!shown || differ(shown, failed, "data")) ? failed : shown;
    const isNew = (name) => differ(address, state.address ?? "", name);
    const first = isNew("data") ? 0 : state.first;
    isStale ||= failed !== null || isNew("data") || isNew("columns");
    state.address = address;
    if (!isStale) return;
    lastTicked = null;
    show({ ticks: [], first });
  });
  ml.on("table", () => (isStale = true));
  ml.on("tab", () => isStale && show());

  ml.define("tickColumn", (position, event) => {
    const box = event.target.closest("button");
    const on = box.getAttribute("aria-checked") !== "true";
    box.setAttribute("aria-checked", on);
    tick({ on, ends: [event.shiftKey ? (lastTicked ?? position) : position, position] });
    lastTicked = position;
  });
  ml.define("tickFound", (on) => tick({ on }));
  ml.define("forgetTicks", () => show({ ticks: [] }));
  ml.define("showColumnsFrom", (first) => {
    ml.byId("columns-list").scrollTop = 0;
    show({ first });
  });
  ml.define("changeTable", change);

  document.addEventListener("input", ({ target }) => {
    if (target.id === "columns-search") show({ search: target.value, first: 0 });
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.closest("#columns-panel select")) return;
    const { option, column } = target.dataset;
    if (option) {
      // Read another way, the file may have other columns than those given a kind.
      const keepsNames = ["decimal", "date_order"].includes(option);
      return change({ ...(keepsNames ? {} : { kind: null }), [option]: target.value || null });
    }
    const isOther = (entry) => entry.slice(0, entry.lastIndexOf("=")) !== column;
    const others = valuesIn(state.address, "kind").filter(isOther);
    change({ kind: [...others, `${column}=${target.value}`] });
  });
})();
