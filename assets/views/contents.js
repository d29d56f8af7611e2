// The tooltip of a node or a point, with its rows' names and their mean image from the server.
(() => {
  const ml = window.mapperlab;
  let hovered = null;
  let answers = new Map();
  // The table that turned out to have neither names nor images, and is not asked again.
  let bare = null;

  const tableKey = () => `${ml.view.keys.table} ${ml.setting("image")} ${ml.setting("columns")}`;

  const channel = ml.channel(
    "contents",
    (answer, { address, key }) => {
      if (answer.error || address !== ml.view.address) return;
      if (!answer.names.length && !answer.image) bare = tableKey();
      answers.set(key, answer);
      if (hovered?.key === key) show();
    },
    { cancelSuperseded: false },
  );

  function show() {
    const { lines, x, y, subject, key } = hovered;
    const { names = [], image, caption } = answers.get(key) ?? {};
    const parts = [];
    if (image) {
      const picture = ml.element("img", { src: image, alt: "", className: "pixels" });
      parts.push(ml.element("figure", {}, picture, ml.element("figcaption", {}, caption)));
    }
    if ("row" in subject) return ml.tooltip(names.length ? names : lines, x, y, parts);
    const items = names.map((name) => ml.element("li", { dir: "auto" }, name));
    if (items.length) parts.push(ml.element("ul", {}, ...items));
    ml.tooltip(lines, x, y, parts);
  }

  /** Like `tooltip`, and soon with what `subject` holds: `{node}` or `{row}`. */
  ml.tooltipOf = (subject, lines, x, y) => {
    const key = JSON.stringify(subject);
    const isNew = key !== hovered?.key;
    hovered = { subject, key, lines, x, y };
    show();
    if (isNew && !answers.has(key) && bare !== tableKey()) {
      channel.send({ address: ml.view.address, key, ...subject });
    }
  };

  ml.on("tooltip hidden", () => (hovered = null));
  ml.on("view", () => (answers = new Map()));
})();
