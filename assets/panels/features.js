// The list of features: kept current while on show, and lit in the views on hover.
(() => {
  const ml = window.mapperlab;
  let listed = null;
  let lit = null;

  const ask = ml.watch("features", {
    extras: () => ({ verdict: ml.verdict }),
    isWanted: () => ml.tab === "features",
    onState: (state) => ml.emit("resampling", state === "running"),
    onAnswer(answer) {
      listed = ml.view.keys.graph;
      ml.apply(answer.props);
      ml.byId("features-list").classList.remove("stale");
    },
  });

  function light(event) {
    const button = event.target.closest?.("#features-list tbody tr")?.querySelector("button");
    if ((button ?? null) === lit) return;
    lit = button ?? null;
    const current = lit && listed === ml.view.keys.graph;
    ml.preview(current ? { nodes: JSON.parse(lit.dataset.command).select.nodes } : null);
  }

  ml.on("verdict", () => ml.verdict && ask());
  document.addEventListener("pointerover", light);
  document.addEventListener("focusin", light);
  // The whole line is the target, and its button does the work.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("#features-list tbody td")?.parentNode.querySelector("button");
    if (button) ml.run(JSON.parse(button.dataset.command), event);
  });
  ml.on("view", ({ keys }) => ml.byId("features-list").classList.toggle("stale", listed !== keys.graph));
})();
