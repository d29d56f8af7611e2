// Beside the grid of rows: one row's image and long texts, whole.
(() => {
  const ml = window.mapperlab;
  let shown = null;

  /** `texts` are pairs of a column's name and the row's cell. With nothing to read, it hides. */
  ml.readRow = (label, image, texts) => {
    if (shown === (shown = JSON.stringify([label, image, texts]))) return;
    const reader = ml.byId("row-reader");
    const picture = image ? [ml.element("img", { src: image, alt: `The image of ${label}`, className: "pixels" })] : [];
    const paragraphs = texts.flatMap(([name, text]) => [
      ml.element("h3", {}, name),
      ml.element("p", { dir: "auto" }, text ?? "–"),
    ]);
    reader.hidden = !image && !texts.length;
    reader.classList.toggle("has-text", texts.length > 0);
    reader.replaceChildren(ml.element("h2", { dir: "auto" }, label), ...picture, ...paragraphs);
    reader.scrollTop = 0;
  };
})();
