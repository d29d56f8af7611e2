// Downloads of the view on screen, with its dragged nodes, selection and groups.
(() => {
  const ml = window.mapperlab;
  const KEEP_BLOB_MS = 60_000;
  const running = new Set();

  function onScreen(name) {
    const { selection, groups, comparison, survival } = ml.snapshot();
    const { outcome, every_group } = survival;
    const shown = { positions: ml.nodePositions(), groups, comparison, outcome, every_group, features: ml.verdict?.outlines };
    // The report need not run the test against noise again.
    if (name === "report" && ml.verdict?.results) shown.verdict = ml.verdict;
    const isEveryRow = name === "csv" || name === "csv-without-measurements";
    return isEveryRow ? shown : { ...shown, selection, placed: ml.placed };
  }

  function fileName(response) {
    const header = response.headers.get("Content-Disposition");
    const encoded = header.match(/filename\*=UTF-8''(.*)/);
    return encoded ? decodeURIComponent(encoded[1]) : header.match(/filename="?([^"]*)/)[1];
  }

  async function fileOf(name, job, signal) {
    await ml.atRest();
    if (!ml.view) throw new Error("There is no graph to export yet.");
    if (name === "selected" && !ml.selection.count) throw new Error("Select some rows first.");
    const path = `export/graph.${name === "selected" ? "csv" : name}?${ml.view.address}`;
    return ml.request("POST", path, { ...onScreen(name), job }, signal);
  }

  async function save(response) {
    const href = URL.createObjectURL(await response.blob());
    ml.element("a", { href, download: fileName(response) }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
  }

  /** Saves the response that `ask(job, signal)` gets. */
  ml.download = async (ask) => {
    const stopper = new AbortController();
    running.add(stopper);
    await ml
      .job((job, lost) => {
        lost.onabort = () => stopper.abort();
        return ask(job, stopper.signal).then(save);
      })
      .catch((error) => running.has(stopper) && ml.message({ text: error.message }));
    running.delete(stopper);
  };
  ml.define("export", (name) => ml.download((...job) => fileOf(name, ...job)));
  ml.on("tool:cancel", () => {
    running.forEach((stopper) => stopper.abort());
    running.clear();
  });
})();
