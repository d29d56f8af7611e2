// A small picture of the graph at the map's hovered cell.
(() => {
  const ml = window.mapperlab;
  const MOST_NODES = 1500;
  const MOST_EDGES = 20000;
  const REST_MS = 60;
  let wanted = null;
  let timer = null;

  const channel = ml.channel("thumbnail", (answer, request) => {
    if (request.address === wanted && !answer.error) draw(answer);
  });

  function blank() {
    const canvas = ml.byId("stability-thumbnail");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    return canvas;
  }

  function draw({ frame, positions, diameters, colours, edges }) {
    const canvas = blank();
    const pen = canvas.getContext("2d");
    const zoom = Math.min(canvas.width / frame[0], canvas.height / frame[1]);
    pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2);
    pen.strokeStyle = "#8a93a3";
    pen.lineWidth = devicePixelRatio / zoom;
    for (const [one, other] of edges) {
      pen.moveTo(...positions[one]);
      pen.lineTo(...positions[other]);
    }
    pen.stroke();
    positions.forEach((position, node) => {
      pen.beginPath();
      pen.arc(...position, Math.max(diameters[node] / 2, 1.5 / zoom), 0, 2 * Math.PI);
      pen.fillStyle = colours[node];
      pen.fill();
    });
  }

  /** Show the graph that `changes` would give. `cell` holds its counts, if they are known. */
  ml.thumbnail = (changes, cell, caption) => {
    const query = new URLSearchParams(ml.view.address);
    for (const [name, value] of Object.entries(changes)) query.set(name, value);
    const drawable = cell?.nodes <= MOST_NODES && cell.edges <= MOST_EDGES;
    const aside = cell?.nodes && !drawable ? " (too large to preview)" : "";
    ml.byId("stability-caption").textContent = caption + aside;
    if (wanted === query.toString()) return;
    clearTimeout(timer);
    blank();
    wanted = drawable ? query.toString() : null;
    if (wanted) timer = setTimeout(() => channel.send({ address: wanted }), REST_MS);
  };

  // A preview is of the settings that were in force when it was asked for.
  ml.on("view", (_, { isNew }) => {
    if (!isNew("graph") || document.querySelector("#stability-map button:hover, #stability-map :focus")) return;
    wanted = null;
    blank();
    ml.byId("stability-caption").textContent = "Point at a cell to see its graph.";
  });
})();
