// The verdict of the test against noise. It starts once the graph has been at rest for a moment.
(() => {
  const ml = window.mapperlab;
  const REST_MS = 1200;
  let isRested = false;
  let isResampling = false;
  let timer = null;

  /** The last verdict, if it is about the graph on screen. */
  ml.verdict = null;

  const ask = ml.watch("noise", {
    firstLabel: "Testing against noise",
    isWanted: () => isRested && !isResampling,
    givesWay: true,
    onAnswer: ({ record }) => record && !ml.verdict && show(record),
  });

  function show(record) {
    ml.verdict = record;
    const verdict = ml.byId("noise-verdict");
    verdict.textContent = record?.verdict ?? "";
    verdict.title = `${verdict.textContent} ${record?.note ?? ""}`.trim();
    ml.byId("noise-line").dataset.found = record?.results ? (record.outlines.length ? "some" : "none") : "";
    outline();
    ml.emit("verdict");
  }

  function outline() {
    const isOn = ml.byId("noise-outline").getAttribute("aria-pressed") === "true";
    ml.emit("outlines", (isOn && ml.verdict?.outlines) || []);
  }

  ml.on("view", (_, { isNew }) => {
    if (!isNew("graph")) return;
    clearTimeout(timer);
    isRested = false;
    if (ml.verdict) show(null);
  });
  ml.on("settled", () => {
    if (isRested) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      isRested = !ml.isBusy();
      ask();
    }, REST_MS);
  });
  // The test needs the confidences that the Features tab is computing, and so waits for them.
  ml.on("resampling", (isRunning) => {
    const hasEnded = isResampling && !isRunning;
    isResampling = isRunning;
    if (hasEnded) ask();
  });
  ml.on("tool:noise-outline", (button) => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    outline();
  });
})();
