// Turning and zooming the cloud from the keyboard and by touch. Plotly handles the mouse.
(() => {
  const ml = window.mapperlab;
  const STEP = Math.PI / 18;
  const STEEPEST = Math.PI / 2 - 0.005;
  // A swipe of 540 pixels turns the cloud half way round.
  const TURN_PER_PIXEL = Math.PI / 540;
  // The change of bearing and of elevation, and the factor on the distance.
  const MOVES = {
    ArrowLeft: [STEP, 0, 1],
    ArrowRight: [-STEP, 0, 1],
    ArrowUp: [0, -STEP, 1],
    ArrowDown: [0, STEP, 1],
    "+": [0, 0, 0.8],
    "=": [0, 0, 0.8],
    "-": [0, 0, 1.25],
  };

  function moved({ eye, center }, [turn, tilt, factor]) {
    const [x, y, z] = ["x", "y", "z"].map((axis) => eye[axis] - center[axis]);
    const bearing = Math.atan2(y, x) + turn;
    const elevation = Math.max(-STEEPEST, Math.min(STEEPEST, Math.atan2(z, Math.hypot(x, y)) + tilt));
    const distance = Math.hypot(x, y, z) * factor;
    return {
      center,
      up: { x: 0, y: 0, z: 1 },
      eye: {
        x: center.x + distance * Math.cos(elevation) * Math.cos(bearing),
        y: center.y + distance * Math.cos(elevation) * Math.sin(bearing),
        z: center.z + distance * Math.sin(elevation),
      },
    };
  }

  const orbit = (move) => ml.cloud.move((camera) => moved(camera, move));

  function pressKey(event) {
    if (!(event.key in MOVES) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    orbit(MOVES[event.key]);
  }

  let fingers = [];
  const spread = ([first, second]) => Math.max(Math.hypot(first.x - second.x, first.y - second.y), 1);

  /** One finger turns, and two zoom. Plotly must not hear them: it has no pinch, and turns wildly. */
  function touch(event) {
    if (event.target.closest("button")) return;
    event.stopPropagation();
    // Otherwise the browser follows a tap with mouse events, which Plotly would take for a turn.
    if (event.cancelable) event.preventDefault();
    const stage = ml.cloud.stage();
    const before = fingers;
    fingers = [...event.touches]
      .filter(({ target }) => stage.contains(target))
      .map(({ clientX, clientY }) => ({ x: clientX, y: clientY }));
    if (event.type !== "touchmove" || fingers.length !== before.length) return;
    if (fingers.length > 1) return orbit([0, 0, spread(before) / spread(fingers)]);
    if (stage.classList.contains("lassoing")) return;
    const [[from], [to]] = [before, fingers];
    orbit([(from.x - to.x) * TURN_PER_PIXEL, (to.y - from.y) * TURN_PER_PIXEL, 1]);
  }

  ml.on("start", () => {
    const stage = ml.cloud.stage();
    stage.addEventListener("keydown", pressKey);
    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
      stage.addEventListener(type, touch, { capture: true, passive: false });
    }
  });
})();
