// Survival in the Selection panel: whether it is on show, and the columns chosen for it.
(() => {
  const ml = window.mapperlab;
  const FRESH = { shown: false, every_group: false, outcome: {} };
  let data = null;

  ml.survival = FRESH;

  function change(values) {
    ml.survival = { ...ml.survival, ...values };
    ml.byId("survival").setAttribute("aria-pressed", ml.survival.shown);
    ml.emit("survival");
  }

  document.addEventListener("input", ({ target }) => {
    const { outcome } = ml.survival;
    // Another time has another event, which the server looks for, unless the event came first.
    if (target.id === "survival-time") change({ outcome: { ...(!outcome.time && outcome), time: target.value } });
    if (target.id === "survival-event") change({ outcome: { time: ml.byId("survival-time").value || null, event: target.value } });
    if (target.id.startsWith("compare-")) change({ every_group: false });
  });
  ml.define("outcome", (outcome) => change({ outcome }));
  ml.on("tool:survival", () => change({ shown: !ml.survival.shown }));
  ml.on("tool:every-group", () => change({ every_group: !ml.survival.every_group }));
  ml.on("tool:following", () => change({ shown: false }));
  ml.on("table", ({ address }) => {
    if (data !== (data = new URLSearchParams(address).get("data"))) change(FRESH);
  });
  ml.keep("survival", { save: () => ml.survival, restore: change });
})();
