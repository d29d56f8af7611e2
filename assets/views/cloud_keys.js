// Turning and zooming the cloud from the keyboard.
(() => {
  const ml = window.mapperlab;
  const STEP = Math.PI / 18;
  const STEEPEST = Math.PI / 2 - 0.005;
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

  ml.on("start", () =>
    ml.cloud.stage().addEventListener("keydown", (event) => {
      if (!(event.key in MOVES) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      ml.cloud.move((camera) => moved(camera, MOVES[event.key]));
    }),
  );
})();
