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

function describe(number) {
  const { size, facts } = nodes[number];
  const rows = `${size.toLocaleString("en")} ${size === 1 ? "row" : "rows"}`;
  return [`Node ${number}: ${rows}`, ...facts].join("\n");
}

function choose(number) {
  const { size, rows } = nodes[number];
  shapes.forEach((shape, at) => shape.classList.toggle("chosen", at === number));
  const listed = rows.join(", ") + (size > rows.length ? ", …" : "");
  byId("node").textContent = `${describe(number)}\nRows, counted from 0: ${listed}`;
}

function moveNode(number, to) {
  const { cx, cy } = shapes[number].querySelector("circle");
  const shift = [to.x - cx.baseVal.value, to.y - cy.baseVal.value];
  shapes[number].setAttribute("transform", `translate(${shift})`);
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
    tip.textContent = describe(node);
    Object.assign(tip.style, { left: `${event.clientX + 14}px`, top: `${event.clientY + 14}px` });
  }
});
svg.addEventListener("dblclick", () => look(new DOMMatrix()));
svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  const [{ x, y }, factor] = [pointIn(graph, event), Math.exp(-event.deltaY / 500)];
  look(camera.scale(factor, factor, 1, x, y));
});
