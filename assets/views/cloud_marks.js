// What lights up in the cloud is painted on a canvas above it, since Plotly redraws slowly.
(() => {
  const ml = window.mapperlab;
  const TURN = 2 * Math.PI;
  const layers = { highlight: null, preview: null, overlay: null, outline: null };
  let painted = "";
  let watching = false;

  const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);
  const extraPoints = () => ml.cloud.points.colours.length - ml.cloud.points.count;

  function dots(context, { x, y }, points, radius, colourOf) {
    // One path for each colour: filling the dots one by one is several times slower.
    const groups = {};
    for (const point of points) (groups[colourOf(point)] ??= []).push(point);
    for (const [fill, group] of Object.entries(groups)) {
      context.beginPath();
      for (const point of group) {
        context.moveTo(x[point] + radius, y[point]);
        context.arc(x[point], y[point], radius, 0, TURN);
      }
      context.fillStyle = fill;
      context.fill();
    }
  }

  function trace(context, corners, { x, y }) {
    corners.forEach((corner, i) => context[i ? "lineTo" : "moveTo"](x[corner], y[corner]));
  }

  function paintGraph(context, { at, triangles }) {
    const { edges, colours, sizes } = ml.view.graph;
    const nodes = ml.cloud.project(at);
    context.fillStyle = colour("--triangle");
    // Where triangles pile up, they would hide the rows' colours.
    context.globalAlpha = Math.max(0.12, Math.min(1, (12 * sizes.length) / triangles.length));
    for (let i = 0; i < triangles.length; i += 3) {
      context.beginPath();
      trace(context, triangles.subarray(i, i + 3), nodes);
      context.fill();
    }
    context.globalAlpha = 1;
    context.beginPath();
    edges.forEach((edge) => trace(context, edge, nodes));
    Object.assign(context, { strokeStyle: colour("--muted"), lineWidth: edges.length > 300 ? 0.5 : 1.5 });
    context.stroke();
    const radius = Math.max(2, Math.min(6, 35 / Math.sqrt(sizes.length)));
    dots(context, nodes, sizes.keys(), radius + 1, () => context.strokeStyle);
    dots(context, nodes, sizes.keys(), radius, (node) => colours[node]);
  }

  function paint() {
    const canvas = ml.byId("cloud-marks");
    const { clientWidth: width, clientHeight: height } = ml.cloud.stage();
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const { at, colours, count, size } = ml.cloud.points;
    const { highlight, preview, overlay, outline } = layers;
    const screen = ml.cloud.project(at);
    const [own, accent, radius] = [(point) => colours[point], colour("--mark"), size * 0.6 + 0.5];
    dots(context, screen, Array.from({ length: extraPoints() }, (_, i) => count + i), size / 2, own);
    if (highlight || overlay) {
      Object.assign(context, { fillStyle: colour("--surface"), globalAlpha: highlight ? 0.75 : 0.5 });
      context.fillRect(0, 0, width, height);
      context.globalAlpha = 1;
    }
    if (overlay) paintGraph(context, overlay);
    if (highlight) {
      // With a rim, or the darkest and the lightest colours would not stand out on their theme.
      const lit = radius + 3 / highlight.points.length;
      dots(context, screen, highlight.points, lit + 1, () => accent);
      dots(context, screen, highlight.points, lit, own);
    }
    if (preview) dots(context, screen, preview.points, radius + 2 / preview.points.length, () => accent);
    if (outline) {
      context.beginPath();
      outline.forEach(([x, y]) => context.lineTo(x, y));
      context.closePath();
      Object.assign(context, { strokeStyle: accent, lineWidth: 1.5 });
      context.stroke();
    }
  }

  /** Plotly does not announce every move of its camera, so look each frame while anything is lit. */
  function watch() {
    const stage = ml.cloud.stage();
    const state = String([ml.cloud.camera(), stage.clientWidth, stage.clientHeight]);
    if (state !== painted) paint();
    painted = state;
    watching = extraPoints() > 0 || Object.values(layers).some(Boolean);
    if (watching) requestAnimationFrame(watch);
  }

  function mark(layer, value) {
    if (!ml.cloud.points || (!value && !watching)) return;
    if (layer) layers[layer] = value;
    painted = "";
    if (!watching) requestAnimationFrame(watch);
    watching = true;
  }

  ml.on("highlight", (lit) => mark("highlight", lit));
  ml.on("preview", (lit) => mark("preview", lit));
  ml.on("outline", (corners) => mark("outline", corners));
  ml.on("theme", () => mark());
  ml.on("view", ({ overlay }) => {
    const at = overlay && ml.cloud.coordinates(overlay);
    mark("overlay", overlay && { at, triangles: ml.decode(overlay.triangles) });
    mark(null, extraPoints());
  });
})();
