// Zooming, dragging and inspecting in an exported page.
const byId = (id) => document.getElementById(id);
const { nodes, edges } = JSON.parse(byId("data").text);
const [svg, graph, tip] = [document.querySelector("svg"), byId("graph"), byId("tip")];
const [shapes, lines] = [[...byId("nodes").children], byId("edges").children];
let camera = new DOMMatrix();
let drag = null;

const nodeAt = (event) => shapes.indexOf(event.target.closest("#nodes > g"));
const pointIn = (element, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());

function look(matrix) {
  camera = matrix;
  graph.setAttribute("transform", camera.toString());
}

/** Fill `element` with what is known of a node, all of it as text. */
function describe(element, number, ...more) {
  const { size, facts, names = [], image, caption } = nodes[number];
  const rows = `${size.toLocaleString("en")} ${size === 1 ? "row" : "rows"}`;
  const picture = image ? [Object.assign(new Image(), { src: image, alt: caption })] : [];
  const held = [caption, ...names, ...more].filter(Boolean).join("\n");
  const below = held ? [document.createElement("hr"), ...picture, held] : [];
  element.replaceChildren([`Node ${number}: ${rows}`, ...facts].join("\n"), ...below);
}

function choose(number) {
  const { size, rows } = nodes[number];
  shapes.forEach((shape, at) => shape.classList.toggle("chosen", at === number));
  const listed = rows.join(", ") + (size > rows.length ? ", …" : "");
  describe(byId("node"), number, `Rows, counted from 0: ${listed}`);
}

function moveNode(number, to) {
  const { cx, cy } = shapes[number].querySelector("circle");
  const shift = [to.x - cx.baseVal.value, to.y - cy.baseVal.value];
  shapes[number].setAttribute("transform", `translate(${shift})`);
  // They were drawn for the places that the nodes had.
  for (const layer of ["arrows", "new-rows"]) byId(layer)?.remove();
  edges.forEach((ends, edge) => {
    const end = ends.indexOf(number) + 1;
    if (!end) return;
    lines[edge].setAttribute(`x${end}`, to.x);
    lines[edge].setAttribute(`y${end}`, to.y);
  });
}

shapes.forEach((shape, number) => {
  shape.setAttribute("tabindex", 0);
  shape.setAttribute("pointer-events", "all");
  shape.addEventListener("focus", () => choose(number));
});

svg.addEventListener("pointerdown", (event) => {
  drag = { node: nodeAt(event), from: pointIn(graph, event) };
  if (drag.node >= 0) choose(drag.node);
});
addEventListener("pointerup", () => (drag = null));
addEventListener("pointermove", (event) => {
  const [at, node] = [pointIn(graph, event), nodeAt(event)];
  tip.hidden = Boolean(drag) || node < 0;
  if (drag?.node >= 0) moveNode(drag.node, at);
  else if (drag) look(camera.translate(at.x - drag.from.x, at.y - drag.from.y));
  else if (node >= 0) {
    describe(tip, node);
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth);
    const top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight);
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  }
});
svg.addEventListener("dblclick", () => look(new DOMMatrix()));
svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  const [{ x, y }, factor] = [pointIn(graph, event), Math.exp(-event.deltaY / 500)];
  look(camera.scale(factor, factor, 1, x, y));
});
