// Hovering, clicking and lassoing points. Plotly has no 3D lasso, and picks slowly.
(() => {
  const ml = window.mapperlab;
  const REACH = 9;
  const CLICK_SLIP = 4;
  let lassoTool = false;
  let pressed = null;
  let outline = null;
  let hovered = -1;

  function place(event) {
    const { left, top } = ml.cloud.stage().getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  function nearestPoint([atX, atY]) {
    if (!ml.cloud.points) return -1;
    const { x, y } = ml.cloud.project(ml.cloud.points.at);
    let [nearest, least] = [-1, REACH ** 2];
    for (let point = 0; point < x.length; point++) {
      const squared = (x[point] - atX) ** 2 + (y[point] - atY) ** 2;
      if (squared < least) [nearest, least] = [point, squared];
    }
    return nearest;
  }

  function hover(point, event) {
    if (point !== hovered) ml.preview(point < 0 ? null : { point });
    hovered = point;
    ml.tooltip(point < 0 ? null : [ml.cloud.points.labels[point]], event.clientX, event.clientY);
  }

  function press(event) {
    if (event.button !== 0) return;
    pressed = place(event);
    if (!lassoTool && !event.shiftKey) return;
    outline = [pressed];
    // This holds back the mouse events with which Plotly would turn the camera.
    event.preventDefault();
    ml.cloud.stage().setPointerCapture(event.pointerId);
  }

  function move(event) {
    if (outline) ml.emit("outline", (outline = [...outline, place(event)]));
    hover(event.buttons ? -1 : nearestPoint(place(event)), event);
  }

  function release(event) {
    if (!pressed) return;
    const path = [...(outline ?? []), place(event)];
    const isClick = path.every(([x, y]) => Math.hypot(x - pressed[0], y - pressed[1]) < CLICK_SLIP);
    const point = isClick ? nearestPoint(pressed) : -1;
    if (point >= 0) {
      ml.select({ rows: [ml.cloud.points.rows[point]] }, event.shiftKey ? "toggle" : undefined);
    } else if (outline && !isClick && ml.cloud.camera()) {
      const { clientWidth, clientHeight } = ml.cloud.stage();
      const corners = path.map(([x, y]) => [(2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight]);
      ml.select({ outline: corners, camera: ml.cloud.camera() }, event.shiftKey ? "add" : undefined);
    }
    pressed = outline = null;
    ml.emit("outline", null);
  }

  ml.on("start", () => {
    const stage = ml.cloud.stage();
    stage.addEventListener("pointerdown", press, true);
    stage.addEventListener("pointermove", move, true);
    stage.addEventListener("pointerleave", (event) => hover(-1, event));
    addEventListener("pointerup", release, true);
  });
  ml.on("tool:lasso", (button) => {
    lassoTool = !lassoTool;
    button.setAttribute("aria-pressed", lassoTool);
    ml.cloud.stage().classList.toggle("lassoing", lassoTool);
  });
})();
