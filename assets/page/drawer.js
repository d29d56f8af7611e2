// The tabs under the views. Only the panel on show hears of changes, so the others cost nothing.
(() => {
  const ml = window.mapperlab;
  let state = { address: null, failed: null };

  ml.tab = null;

  function inform() {
    if (!ml.tab || !(state.address || state.failed)) return;
    if (state.address !== (ml.view?.address ?? null)) return;
    ml.apply({ [`${ml.tab}-shown`]: { data: { ...state, selection: ml.selection.token } } });
  }

  function show(tab) {
    ml.tab = tab;
    for (const panel of document.querySelectorAll("#drawer > .panel")) {
      const name = panel.id.replace(/-panel$/, "");
      panel.hidden = name !== tab;
      ml.byId(`${name}-tab`).setAttribute("aria-expanded", name === tab);
    }
    inform();
    ml.emit("tab", tab);
  }

  ml.define("tab", show);
  ml.define("toggle", (tab) => show(tab === ml.tab ? null : tab));
  ml.keep("tab", { save: () => ml.tab, restore: show });
  ml.on("selection", inform);
  ml.on("settled", (address, failed) => {
    state = { address, failed };
    inform();
  });
})();
