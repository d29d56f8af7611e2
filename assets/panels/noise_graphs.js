// The graph beside those of a few noise copies, which are asked for one after another.
(() => {
  const ml = window.mapperlab;
  const figures = () => [...ml.byId("noise-graphs").children];

  const channel = ml.channel("noise-graph", (answer, { address, copy }) => {
    if (!ml.byId("noise-dialog").open || address !== ml.view.address) return;
    fill(figures()[copy], answer.drawing, answer.error?.text ?? answer.summary);
    if (figures()[copy + 1]) channel.send({ address, copy: copy + 1 });
  });

  function fill(figure, drawing, caption) {
    ml.paintThumbnail(figure.querySelector("canvas"), drawing);
    figure.querySelector(".help").textContent = caption;
  }

  ml.on("tool:noise-compare", () => {
    if (!ml.view) return;
    ml.byId("noise-dialog").showModal();
    figures().forEach((figure) => fill(figure, null, "Drawing…"));
    channel.send({ address: ml.view.address, copy: 0 });
  });
  ml.on("tool:noise-close", () => ml.byId("noise-dialog").close());
})();
