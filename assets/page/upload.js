// Uploads go by plain POST: Dash's own component would hold the file in memory several times over.
(() => {
  const ml = window.mapperlab;
  const chooser = ml.element("input", { type: "file", hidden: true });
  let sending = null;

  function send(file) {
    if (!file) return;
    sending?.abort();
    // Unlike fetch, XMLHttpRequest reports how much has been sent.
    const request = (sending = new XMLHttpRequest());
    const form = new FormData();
    form.append("file", file);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) =>
      ml.progress("upload", { label: `Uploading ${file.name}`, share: loaded / total });
    request.upload.onload = () => ml.progress("upload", { label: `Reading ${file.name}` });
    request.onloadend = () => ml.progress("upload", null);
    request.onerror = request.onload = () => {
      const { status, response } = request;
      const id = response?.id;
      if (!id) return ml.message({ text: response?.error ?? `${file.name} was not uploaded. ${ml.failure(status)}` });
      ml.emit("uploaded", id);
      ml.open(`data=${id}`, { file: file.name });
    };
    request.open("POST", ml.url("upload"));
    request.send(form);
  }

  chooser.onclick = (event) => event.stopPropagation();
  chooser.onchange = () => {
    send(chooser.files[0]);
    chooser.value = "";
  };
  ml.on("start", () => ml.byId("upload").append(chooser));
  ml.on("tool:upload", () => chooser.click());
  ml.on("tool:cancel", () => sending?.abort());

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") send(event.dataTransfer.files[0]);
    });
  }
})();
