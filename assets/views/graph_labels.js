// The outlines under the graph and the labels over it. The server places both.
(() => {
  const ml = window.mapperlab;
  const FONT_PIXELS = 12;
  const INSET_PIXELS = 3;
  const RESIZE_MS = 120;
  const [under, over] = ["graph-outlines", "graph-labels"].map((id) => shape("svg", { id }));
  let cy = null;
  let asked = null;
  let shown = null;
  let resizing = null;

  function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function tinted(element, colour) {
    element.style.setProperty("--own", colour);
    return element;
  }

  const requestText = (request) => JSON.stringify({ ...request, groups: null });

  const channel = ml.channel("labels", (answer, request) => {
    if (requestText(request) !== asked) return;
    if (answer.error) asked = null;
    draw(answer.error ? null : { ...answer, font: request.font });
  });

  function ask() {
    const fitted = ml.fittedView();
    if (!cy || !fitted || ml.isBusy() || document.querySelector(".track:active")) return;
    const [[labels], [color]] = [ml.setting("labels"), ml.setting("color")];
    const found = labels === "features" || color === "supported_features" ? ml.supportedFeatures() : null;
    if (labels === "none" || !(ml.groups.length || found || labels === "color")) return clear();
    const [x, y] = [fitted.x, fitted.y].map((half) => (half - INSET_PIXELS) / fitted.zoom);
    const request = {
      address: ml.view.address,
      ...ml.keyedGroups(),
      features: found,
      positions: ml.nodePositions(),
      room: [[-x, -y], [x, y]],
      font: FONT_PIXELS / fitted.zoom,
    };
    if (asked !== (asked = requestText(request))) channel.send(request);
  }

  function clear() {
    asked = null;
    draw(null);
  }

  function label({ lines, colour, offset: [x, y], size: [width, height] }, { font, lineHeight }) {
    const box = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: font / 4 });
    const below = (line) => font * lineHeight * (line - (lines.length - 1) / 2);
    const texts = lines.map((text, line) => shape("text", { x, y: y + below(line) }, text));
    return tinted(shape("g", { class: "label", "font-size": font }, box, ...texts), colour);
  }

  function draw(drawing) {
    shown = drawing;
    if (!shown) return [under, over].forEach((layer) => layer.remove());
    const borders = shown.borders.map(({ path, colour }) => tinted(shape("path", { d: path }), colour));
    const leaders = shown.labels.flatMap(({ leader }) => [
      shape("path", { d: `M${leader}` }),
      shape("path", { class: "dot", d: `M${leader[1]}h0.01` }),
    ]);
    under.replaceChildren(shape("g", {}, ...borders));
    over.replaceChildren(shape("g", {}, ...leaders, ...shown.labels.map((each) => label(each, shown))));
    cy.container().before(under);
    cy.container().after(over);
    followCamera();
  }

  /** Text never grows beyond its size on the page. A box that shrinks in place meets no other. */
  function followCamera() {
    if (!shown) return;
    const [zoom, { x, y }] = [cy.zoom(), cy.pan()];
    for (const { firstChild } of [under, over]) firstChild.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
    const scale = Math.min(1, FONT_PIXELS / (shown.font * zoom));
    over.querySelectorAll(".label").forEach((element, at) =>
      element.setAttribute("transform", `translate(${shown.labels[at].leader[0]}) scale(${scale})`),
    );
  }

  ml.on("graph", (found) => {
    cy = found;
    cy.on("viewport", followCamera).on("drag", "node", clear).on("dragfree", "node", ask);
  });
  ml.on("view", (_, { isNew }) => (isNew("layout") || isNew("colours")) && clear());
  ml.on("graph-moved", () => {
    clearTimeout(resizing);
    resizing = setTimeout(ask, RESIZE_MS);
  });
  for (const event of ["settled", "groups", "verdict"]) {
    // Deferred, because a view that is still being shown may have caused the event.
    ml.on(event, () => setTimeout(() => ml.view && ask()));
  }
  // Nothing is asked while a slider is held.
  addEventListener("pointerup", () => setTimeout(() => ml.view && ask()));
})();
