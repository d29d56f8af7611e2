// The tabs under the views. A panel asks the server only while it is `ml.tab`, the one on show.
(() => {
  const ml = window.mapperlab;

  ml.tab = null;

  function show(tab) {
    ml.tab = tab;
    for (const panel of document.querySelectorAll("#drawer > .panel")) {
      const name = panel.id.replace(/-panel$/, "");
      panel.hidden = name !== tab;
      ml.byId(`${name}-tab`).setAttribute("aria-expanded", name === tab);
    }
    ml.emit("tab", tab);
  }

  ml.define("tab", show);
  ml.define("toggle", (tab) => show(tab === ml.tab ? null : tab));
  ml.keep("tab", { save: () => ml.tab, restore: show });
})();
