// Uploads go by plain POST: Dash's own component would hold the file in memory several times over.
(() => {
  const ml = window.mapperlab;
  const chooser = ml.element("input", { type: "file", hidden: true, multiple: true });
  let sending = null;
  // The address of the table that the chooser's file will annotate, if any.
  let annotated = null;

  /** Several files are a table with its annotations, or the three of 10x: the server tells which. */
  function send(files, address) {
    if (!files.length) return;
    const names = files.map(({ name }) => name).join(", ");
    sending?.abort();
    // Unlike fetch, XMLHttpRequest reports how much has been sent.
    const request = (sending = new XMLHttpRequest());
    const form = new FormData();
    files.forEach((file) => form.append("file", file));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) =>
      ml.progress("upload", { label: `Uploading ${names}`, share: loaded / total });
    request.upload.onload = () => ml.progress("upload", { label: `Reading ${names}` });
    request.onloadend = () => ml.progress("upload", null);
    request.onerror = request.onload = () => {
      const { status, response } = request;
      const id = response?.id;
      if (!id) return ml.message({ text: response?.error ?? `${names} was not uploaded. ${ml.failure(status)}` });
      if (!address) return ml.open(response.url.split("?").at(-1), { file: response.name });
      ml.change({ join: id, join_on: null, join_repeats: null, join_reading: null }, address);
    };
    request.open("POST", ml.url(address ? `upload?data=${ml.setting("data", address)}` : "upload"));
    request.send(form);
  }

  chooser.onclick = (event) => event.stopPropagation();
  chooser.onchange = () => {
    send([...chooser.files], annotated);
    chooser.value = "";
  };
  ml.on("start", () => ml.byId("upload").append(chooser));
  /** Ask for a table, or for annotations of the one at `address`. */
  ml.chooseFiles = (address) => {
    [annotated, chooser.multiple] = [address, !address];
    chooser.click();
  };
  ml.on("tool:upload", () => ml.chooseFiles(null));
  ml.on("tool:cancel", () => sending?.abort());

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") send([...event.dataTransfer.files]);
    });
  }
})();
