// The Columns panel. Ticks are gathered here and used together, since each use makes a new graph.
(() => {
  const ml = window.mapperlab;
  const state = { address: null, search: "", first: 0, ticks: [] };
  let isStale = false;
  let lastTicked = null;
  let names = null;
  // The address of a table that has no graph yet, and so is not the one on show.
  let refused = null;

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

  const forgetTicks = () => ([state.ticks, lastTicked, isStale] = [[], null, true]);
  const differ = (a, b, name) => String(ml.setting(name, `?${a}`)) !== String(ml.setting(name, `?${b}`));
  const tick = (entry) => show({ ticks: [...state.ticks, { search: state.search, ...entry }] });
  const change = (values) => ml.change(values, refused);

  ml.on("settled", (shown, failed) => {
    // A table that has just been refused is the one that needs its overrides.
    refused = failed !== null && (!shown || differ(shown, failed, "data")) ? failed : null;
    const address = refused ?? shown;
    const isNew = (name) => differ(address, state.address ?? "", name);
    const first = isNew("data") ? 0 : state.first;
    if (isNew("data") || isNew("columns")) forgetTicks();
    isStale ||= failed !== null;
    state.address = address;
    if (isStale) show({ first });
  });
  ml.on("table", ({ columns }) => {
    isStale = true;
    // Ticks that are not in use yet outlast any reading that finds the same columns.
    if (names !== (names = JSON.stringify(columns.map(([name]) => name)))) forgetTicks();
  });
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
  ml.on("tool:join", () => ml.chooseFiles(refused ?? ml.view.address));

  document.addEventListener("input", ({ target }) => {
    if (target.id === "columns-search") show({ search: target.value, first: 0 });
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.closest("#columns-panel select")) return;
    const { option, column } = target.dataset;
    if (option) return change({ [option]: target.value || null });
    const isOther = (entry) => entry.slice(0, entry.lastIndexOf("=")) !== column;
    const others = ml.setting("kind", refused).filter(isOther);
    change({ kind: [...others, `${column}=${target.value}`] });
  });
})();
