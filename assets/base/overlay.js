// A canvas over the graph that follows its camera and its dragged nodes.
(() => {
  const ml = window.mapperlab;

  /**
   * Returns `show(paint)`. `paint(context, nodeAt, colours)` draws in the layout's units, where
   * `nodeAt(number)` is Cytoscape's node. With null the canvas leaves the page.
   */
  ml.graphOverlay = (id) => {
    const canvas = ml.element("canvas", { id, className: "graph-overlay" });
    let painter = null;
    let cy = null;

    function repaint() {
      if (!painter || !cy?.nodes().length) return canvas.remove();
      if (!canvas.isConnected) cy.container().after(canvas);
      const [ratio, style] = [devicePixelRatio, getComputedStyle(canvas)];
      Object.assign(canvas, { width: cy.width() * ratio, height: cy.height() * ratio });
      const [context, zoom, { x, y }] = [canvas.getContext("2d"), cy.zoom(), cy.pan()];
      context.setTransform(zoom * ratio, 0, 0, zoom * ratio, x * ratio, y * ratio);
      const colours = { ink: style.getPropertyValue("--text"), paper: style.getPropertyValue("--surface") };
      painter(context, (node) => cy.$id(String(node)), colours);
    }

    ml.on("graph", (found) => (cy = found).on("render", repaint));
    ml.on("theme", repaint);
    return (paint) => {
      painter = paint;
      // After the graph itself has heard of a new view.
      queueMicrotask(repaint);
    };
  };
})();
