// The arrows of time over the graph, in the shape that `core/output/export/arrows.py` gives them.
(() => {
  const ml = window.mapperlab;
  const HEAD = 10;
  // Below this zoom an arrow keeps its size on screen, or its head could not be seen.
  const SMALLEST = 0.6;
  const show = ml.graphOverlay("graph-arrows");

  function outline(from, to, weight) {
    const scale = Math.max(1, SMALLEST / from.cy().zoom());
    const width = weight * scale;
    const [start, end] = [from.position(), to.position()];
    const [length, head] = [Math.hypot(end.x - start.x, end.y - start.y), HEAD * scale + 2 * width];
    const [first, second] = [from.data().diameter / 2, to.data().diameter / 2];
    const spare = Math.max(head - (length - first - second), 0) / 2;
    const [tail, tip] = [first - spare, length - second + spare];
    const side = [[tail, width / 2], [tip - head, width / 2], [tip - head, 0.4 * head]];
    const [cos, sin] = length ? [(end.x - start.x) / length, (end.y - start.y) / length] : [1, 0];
    const corners = [...side, [tip, 0], ...side.map(([x, y]) => [x, -y]).reverse()];
    return corners.map(([x, y]) => [start.x + x * cos - y * sin, start.y + x * sin + y * cos]);
  }

  const painter = ({ arrows, widths }) => (context, nodeAt, { ink, paper }) => {
    Object.assign(context, { fillStyle: ink, strokeStyle: paper, lineWidth: 0.8 });
    arrows.forEach((ends, arrow) => {
      context.beginPath();
      for (const corner of outline(...ends.map(nodeAt), widths[arrow])) context.lineTo(...corner);
      context.closePath();
      context.stroke();
      context.fill();
    });
  };

  ml.on("arrows", (time) => show(time.arrows.length ? painter(time) : null));
})();
