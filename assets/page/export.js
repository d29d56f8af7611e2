// Downloads of the view on screen, with its dragged nodes, selection and groups.
(() => {
  const ml = window.mapperlab;
  const KEEP_BLOB_MS = 60_000;
  const running = new Set();

  function onScreen(name) {
    const { selection, groups, comparison, survival } = ml.snapshot();
    const { outcome, every_group } = survival;
    const shown = { positions: ml.nodePositions(), groups, comparison, outcome, every_group, features: ml.verdict?.outlines };
    return name === "csv" ? shown : { ...shown, selection };
  }

  function fileName(response) {
    const header = response.headers.get("Content-Disposition");
    const encoded = header.match(/filename\*=UTF-8''(.*)/);
    return encoded ? decodeURIComponent(encoded[1]) : header.match(/filename="?([^"]*)/)[1];
  }

  async function download(name, job, signal) {
    await ml.atRest();
    if (!ml.view) throw new Error("There is no graph to export yet.");
    if (name === "selected" && !ml.selection.count) throw new Error("Select some rows first.");
    const path = `export/graph.${name === "selected" ? "csv" : name}?${ml.view.address}`;
    const response = await ml.request("POST", path, { ...onScreen(name), job }, signal);
    const href = URL.createObjectURL(await response.blob());
    ml.element("a", { href, download: fileName(response) }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
  }

  ml.define("export", async (name) => {
    const stopper = new AbortController();
    running.add(stopper);
    await ml
      .job((job, lost) => {
        lost.onabort = () => stopper.abort();
        return download(name, job, stopper.signal);
      })
      .catch((error) => running.has(stopper) && ml.message({ text: error.message }));
    running.delete(stopper);
  });
  ml.on("tool:cancel", () => {
    running.forEach((stopper) => stopper.abort());
    running.clear();
  });
})();
