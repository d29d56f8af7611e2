// The 3D cloud: Plotly's figure, its camera, and where the drawn points fall on the screen.
(() => {
  const ml = window.mapperlab;
  // Plotly's camera sees 45 degrees from top to bottom.
  const HALF_VIEW_SLOPE = Math.tan(Math.PI / 8);
  // The room that ticks and titles take beside the box, which is the same in a stage of any size.
  const TEXT_PIXELS = { slanted: 55, flat: 72 };
  const USUAL_DROP = 0.15;
  const CORNERS = [-0.5, 0.5].flatMap((i, _, ends) => ends.flatMap((j) => ends.map((k) => [i, j, k])));
  // Long enough for a legend or a note to have taken its room from the stage.
  const REST_MS = 60;
  const HOME = "home";
  let figure = null;
  let sample = null;
  let homeEye = null;
  let timer = null;
  // The camera that Plotly was last given, and the one for the next drawing if it is to change.
  let given = null;
  let wanted = null;

  const plot = () => document.querySelector("#cloud .js-plotly-plot");
  const scene = () => plot()?._fullLayout?.scene?._scene;
  const coordinates = (points) => ["x", "y", "z"].map((axis) => ml.decode(points[axis]));
  const joined = (first, second) => Float64Array.from([...first, ...second]);

  /** The product of two matrices, each stored column by column. */
  const times = (a, b) =>
    Array.from({ length: 16 }, (_, i) =>
      [0, 1, 2, 3].reduce((sum, k) => sum + a[k * 4 + (i % 4)] * b[i - (i % 4) + k], 0),
    );

  const cloud = (ml.cloud = {
    /** The sample, then the extra points of nodes that it missed. */
    points: null,
    stage: () => ml.byId("cloud-marks").parentElement,
    coordinates,

    /** Put the camera where `next(camera)` says. */
    move(next) {
      if (!scene()) return;
      hideTurnsFromDash();
      Plotly.relayout(plot(), { "scene.camera": next(scene().getCamera()) });
    },

    /** From data to clip coordinates, row by row. Plotly has no public way to ask for this. */
    camera() {
      const { glplot, dataScale } = scene() ?? {};
      if (!glplot?.cameraParams || !dataScale) return null;
      const { projection, view, model } = glplot.cameraParams;
      const matrix = times(projection, times(view, model));
      return matrix.map((_, i) => matrix[(i % 4) * 4 + (i >> 2)] * (dataScale[i % 4] ?? 1));
    },

    /** Pixels in the stage; NaN behind the camera. */
    project([xs, ys, zs]) {
      const m = cloud.camera() ?? [];
      const { clientWidth, clientHeight } = cloud.stage();
      const [x, y, depth] = [0, 1, 2].map(() => new Float32Array(xs.length));
      for (let i = 0; i < xs.length; i++) {
        const row = (at) => m[at] * xs[i] + m[at + 1] * ys[i] + m[at + 2] * zs[i] + m[at + 3];
        depth[i] = row(12) > 0 ? row(12) : NaN;
        x[i] = ((1 + row(0) / depth[i]) * clientWidth) / 2;
        y[i] = ((1 - row(4) / depth[i]) * clientHeight) / 2;
      }
      return { x, y, depth };
    },
  });

  /** How far from `center` the eye must be for the box of the axes, and the texts round it, to show. */
  function distanceToFit({ x, y, z }, center, text) {
    const { clientWidth: width, clientHeight: height } = cloud.stage();
    const box = figure.layout.scene.aspectratio;
    const [bearing, elevation] = [Math.atan2(y, x), Math.atan2(z, Math.hypot(x, y))];
    const slope = (side, margin) => (HALF_VIEW_SLOPE * Math.max(side - 2 * margin, side / 3)) / height;
    const turned = ([a, b], angle) => [a * Math.cos(angle) + b * Math.sin(angle), b * Math.cos(angle) - a * Math.sin(angle)];
    const distances = CORNERS.map(([i, j, k]) => {
      const [ahead, across] = turned([i * box.x, j * box.y - center.y], bearing);
      const [near, up] = turned([ahead, k * box.z - center.z], elevation);
      const upright = up < 0 ? -up / slope(height, text) : up / slope(height, 0);
      return near + Math.max(Math.abs(across) / slope(width, text), upright);
    });
    return Math.max(...distances);
  }

  /** Plotly fits the cloud to the height alone, so the camera steps back in a narrow or low stage. */
  function home() {
    const { clientWidth: width, clientHeight: height } = cloud.stage();
    const { camera, xaxis, yaxis, zaxis } = figure.layout.scene;
    const hasAxes = xaxis.showgrid || yaxis.showgrid;
    const isFlat = hasAxes && !zaxis.showgrid;
    // The axes' texts hang below the box, so the camera looks beneath its middle.
    const drop = hasAxes ? Math.min(Math.max(USUAL_DROP, 75 / height), 0.4) : USUAL_DROP;
    const center = isFlat ? { x: 0, y: -drop / 2, z: 0 } : { x: 0, y: 0, z: -drop };
    const sight = { ...camera.eye, z: camera.eye.z + USUAL_DROP };
    const fitting = distanceToFit(sight, center, TEXT_PIXELS[isFlat ? "flat" : "slanted"]);
    const back = Math.max(1, hasAxes ? fitting / Math.hypot(sight.x, sight.y, sight.z) : (1.12 * height) / width);
    homeEye = { x: sight.x * back, y: center.y + sight.y * back, z: center.z + sight.z * back };
    return { eye: { ...homeEye }, center, up: { x: 0, y: 0, z: 1 } };
  }

  const isHome = ({ eye }) => homeEye && Math.hypot(eye.x - homeEye.x, eye.y - homeEye.y, eye.z - homeEye.z) < 1e-3;

  /** A camera that nobody has turned follows the stage's shape. */
  function nextCamera() {
    const camera = wanted ?? scene()?.getCamera() ?? given;
    return camera === HOME || isHome(camera) ? home() : camera;
  }

  function render() {
    const { clientWidth: width, clientHeight: height } = cloud.stage();
    if (!figure || !width || !height) return;
    [given, wanted] = [nextCamera(), null];
    const layout = { ...figure.layout, width, height, scene: { ...figure.layout.scene, camera: given } };
    // Plotly writes into the figure that it is given.
    ml.set("cloud", { figure: structuredClone({ ...figure, layout }) });
  }

  /** Once for a run of changes, and after the graph is painted: the cloud can take a second. */
  function redraw() {
    clearTimeout(timer);
    ml.afterPaint(() => {
      clearTimeout(timer);
      timer = setTimeout(render, REST_MS);
    });
  }

  /** Dash answers each turn of the camera by drawing the whole figure again. */
  function hideTurnsFromDash() {
    if (scene()) plot().removeAllListeners("plotly_relayout");
  }

  ml.on("view", (view, { isNew }) => {
    if (view.cloud) {
      figure = view.cloud.figure;
      const [trace] = figure.data;
      sample = {
        at: coordinates(trace),
        colours: trace.marker.color,
        rows: ml.decode(view.cloud.rows),
        labels: view.cloud.labels,
        size: trace.marker.size,
        count: trace.marker.color.length,
      };
      if (isNew("table") || isNew("axes")) wanted = HOME;
      redraw();
    }
    const { extra } = view;
    cloud.points = !extra.labels.length
      ? sample
      : {
          ...sample,
          at: coordinates(extra).map((values, axis) => joined(sample.at[axis], values)),
          colours: sample.colours.concat(extra.colours),
          rows: joined(sample.rows, ml.decode(extra.rows)),
          labels: sample.labels.concat(extra.labels),
        };
  });

  for (const type of ["mouseup", "wheel"]) addEventListener(type, hideTurnsFromDash, true);
  ml.on("tool:camera", () => cloud.move(home));
  ml.on("start", () => new ResizeObserver(redraw).observe(cloud.stage()));
  ml.keep("camera", {
    save: () => scene()?.getCamera(),
    restore(camera) {
      wanted = camera;
      redraw();
    },
  });
})();
