// Paints a small picture of a graph.
(() => {
  const TURN = 2 * Math.PI;

  /** Fill `canvas` with a drawing, or clear it if there is none. */
  window.mapperlab.paintThumbnail = (canvas, drawing) => {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    if (!drawing || !canvas.width || !canvas.height) return;
    const { frame, positions, diameters, colours, pies, palette, edges } = drawing;
    const pen = canvas.getContext("2d");
    const zoom = Math.min(canvas.width / frame[0], canvas.height / frame[1]);
    const pixel = devicePixelRatio / zoom;
    pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2);
    pen.strokeStyle = "#8a93a3";
    pen.lineWidth = 0.6 * pixel;
    for (const [one, other] of edges) {
      pen.moveTo(...positions[one]);
      pen.lineTo(...positions[other]);
    }
    pen.stroke();

    function sector(node, colour, from, to) {
      pen.beginPath();
      pen.moveTo(...positions[node]);
      pen.arc(...positions[node], Math.max(diameters[node] / 2, 1.5 * pixel), from, to);
      pen.fillStyle = colour;
      pen.fill();
    }

    colours.forEach((colour, node) => {
      sector(node, colour, 0, TURN);
      let angle = -TURN / 4;
      pies?.[node].forEach((percent, at) => {
        const from = angle;
        angle += (TURN * percent) / 100;
        if (percent && palette[at] !== colour) sector(node, palette[at], from, angle);
      });
    });
  };
})();
