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
    if (point < 0) return ml.tooltip(null);
    const { rows, labels } = ml.cloud.points;
    ml.tooltipOf({ row: rows[point] }, [labels[point]], event.clientX, event.clientY);
  }

  function forgetPress() {
    pressed = outline = null;
    ml.emit("outline", null);
  }

  function press(event) {
    // A second finger makes a pinch, which selects nothing.
    if (!event.isPrimary) return forgetPress();
    if (event.button !== 0) return;
    pressed = place(event);
    if (lassoTool || event.shiftKey) outline = [pressed];
  }

  function move(event) {
    if (outline) ml.emit("outline", (outline = [...outline, place(event)]));
    const over = !event.buttons && ml.cloud.stage().contains(event.target);
    if (over || hovered >= 0) hover(over ? nearestPoint(place(event)) : -1, event);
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
    forgetPress();
  }

  ml.on("start", () => {
    const stage = ml.cloud.stage();
    stage.addEventListener("pointerdown", press, true);
    addEventListener("pointermove", move, true);
    addEventListener("pointerup", release, true);
    addEventListener("pointercancel", forgetPress, true);
    // While a lasso is drawn, Plotly must not hear the mouse, or it would turn the camera.
    for (const type of ["down", "move", "over", "out", "enter", "leave"]) {
      addEventListener(`mouse${type}`, (event) => outline && event.stopPropagation(), true);
    }
  });
  ml.on("tool:lasso", (button) => {
    lassoTool = !lassoTool;
    button.setAttribute("aria-pressed", lassoTool);
    ml.cloud.stage().classList.toggle("lassoing", lassoTool);
  });
})();
