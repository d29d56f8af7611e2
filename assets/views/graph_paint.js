// Paints Cytoscape's elements from their styles. Its own painter, made for every shape and label,
// takes a third of a second over 10,000 elements, at each hover and click.
(() => {
  const ml = window.mapperlab;
  const TURN = 2 * Math.PI;
  const FADED = 0.25;
  const DASHES = [4, 2];
  // Below this zoom the bands shrink with the graph, or they would swamp its nodes.
  const SMALLEST_FULL_BANDS = 0.6;
  // Greys, because any hue would be taken for a category.
  const OUTLINES = {
    group: { colour: "rgb(128 150 190 / 18%)", pixels: 9 },
    shape: { colour: "rgb(120 128 145 / 36%)", pixels: 4 },
  };

  /** An edge fades with either of its ends, which spares restyling them all at each selection. */
  function paintEdges(context, edges, isFaded) {
    const opacity = edges[0].numericStyle("line-opacity");
    const pixel = 1 / edges[0].cy().zoom();
    context.strokeStyle = edges[0].style("line-color");
    for (const edge of edges) {
      const [source, target] = [edge.source(), edge.target()];
      const [from, to] = [source.position(), target.position()];
      // From rim to rim, or it would show through a node that is partly lit.
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const span = 2 * Math.sqrt(dx * dx + dy * dy);
      const [head, tail] = [source.data().diameter / span, target.data().diameter / span];
      if (head + tail >= 1) continue;
      context.globalAlpha = isFaded(source) || isFaded(target) ? FADED * opacity : opacity;
      context.lineWidth = Math.max(edge.data().width, pixel);
      context.beginPath();
      context.moveTo(from.x + head * dx, from.y + head * dy);
      context.lineTo(to.x - tail * dx, to.y - tail * dy);
      context.stroke();
    }
  }

  function addDisc(path, node, margin) {
    const [{ x, y }, radius] = [node.position(), node.data().diameter / 2 + margin];
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, TURN);
  }

  /** A band under the nodes and edges of each supported feature. Narrow ones lie on wide ones. */
  function paintOutlines(context, nodes, edges) {
    const pixel = 1 / Math.max((nodes[0] ?? edges[0]).cy().zoom(), SMALLEST_FULL_BANDS);
    const discs = new Path2D();
    context.lineCap = "round";
    for (const [layer, { colour, pixels }] of Object.entries(OUTLINES)) {
      const owner = (node) => node.scratch("outlines")?.[layer];
      const [band, rims] = [new Path2D(), new Path2D()];
      for (const edge of edges) {
        const [source, target] = [edge.source(), edge.target()];
        if (!owner(source)?.some((feature) => owner(target)?.includes(feature))) continue;
        band.moveTo(source.position("x"), source.position("y"));
        band.lineTo(target.position("x"), target.position("y"));
      }
      for (const node of nodes.filter(owner)) {
        addDisc(rims, node, pixels * pixel);
        addDisc(discs, node, 0);
      }
      context.fillStyle = context.strokeStyle = colour;
      context.lineWidth = 2 * pixels * pixel;
      context.stroke(band);
      context.fill(rims);
    }
    context.lineCap = "butt";
    // A band would show through a faded node, and change its colour.
    context.globalCompositeOperation = "destination-out";
    context.fillStyle = "black";
    context.fill(discs);
    context.globalCompositeOperation = "source-over";
  }

  function paintNode(context, node) {
    const { x, y } = node.position();
    const { diameter, slices } = node.data();
    // Clockwise from the top, in turns.
    const arc = (start, share) => context.arc(x, y, diameter / 2, (start - 0.25) * TURN, (start + share - 0.25) * TURN);

    context.globalAlpha = node.numericStyle("opacity");
    let start = 0;
    for (const [colour, share] of slices ?? [[node.style("background-color"), 1]]) {
      if (!share) continue;
      context.fillStyle = colour;
      context.beginPath();
      if (share < 1) context.moveTo(x, y);
      arc(start, share);
      context.fill();
      start += share;
    }
    context.strokeStyle = node.style("border-color");
    context.lineWidth = node.numericStyle("border-width");
    context.setLineDash(node.style("border-style") === "dashed" ? DASHES : []);
    context.beginPath();
    arc(0, 1);
    context.stroke();
  }

  /** Takes over two private methods: the one for elements at rest, and the one for dragged ones. */
  ml.paintGraph = (cy, isFaded) => {
    const renderer = cy.renderer();
    renderer.drawLayeredElements = renderer.drawCachedElements = (context, elements) => {
      const [nodes, edges] = [[], []];
      for (const element of elements) (element.isNode() ? nodes : edges).push(element);
      context.save();
      if (elements.length) paintOutlines(context, nodes, edges);
      if (edges.length) paintEdges(context, edges, isFaded);
      nodes.forEach((node) => paintNode(context, node));
      context.restore();
    };
  };
})();
