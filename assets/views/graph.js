// The graph. Its elements are updated in place through Cytoscape, which is quicker than through Dash.
(() => {
  const ml = window.mapperlab;
  const SELECTED_AT_LEAST = 0.45;
  const UNSELECTED = 0.18;
  const MANY_EDGES = 3000;
  let cy = null;
  let nodes = [];
  let drawn = null;
  let lit = null;
  let dragged = {};
  let focused = -1;
  let fitted = null;
  let isOutlined = false;

  const ready = ml.once(() => ml.byId("graph")?._cyreg?.cy).then(adopt);
  const numberOf = (node) => Number(node.id());
  const whenReady = (event, listener) =>
    ml.on(event, (...values) => (cy ? listener(...values) : ready.then(() => listener(...values))));

  function adopt(found) {
    cy = found;
    // dash-cytoscape mirrors these events into Dash, and then patches the elements from its copy.
    cy.off("add remove dragfree tap mouseover mouseout viewport");
    ml.paintGraph(cy, (node) => lit?.shares[numberOf(node)] === 0);
    listenToPointer();
    listenToKeys(cy.container().closest(".stage"));
    new ResizeObserver(keepInView).observe(cy.container());
    ml.emit("graph", cy);
  }

  function nodeData(graph, node) {
    return {
      diameter: graph.diameters[node],
      colour: graph.colours[node],
      border: graph.scale,
      ring: Math.max(3 * graph.scale, 1),
      missing: false,
      // Cytoscape's own pies end at 16 slices.
      slices: graph.pies?.[node].map((share, slice) => [graph.palette[slice], share / 100]) ?? null,
    };
  }

  function draw({ graph, keys }) {
    const moved = keys.layout !== drawn?.keys.layout;
    if (moved) [dragged, focused] = [{}, -1];
    ml.tooltip(null);
    cy.batch(() => {
      if (moved) cy.edges().remove();
      cy.collection(nodes.splice(graph.sizes.length)).remove();
      const added = [];
      graph.positions.forEach(([x, y], node) => {
        const data = nodeData(graph, node);
        if (!nodes[node]) added.push({ data: { id: String(node), ...data }, position: { x, y } });
        else if (moved) nodes[node].data(data).position({ x, y });
        else nodes[node].data(data);
      });
      nodes = nodes.concat(cy.add(added).toArray());
      graph.missing.forEach((node) => nodes[node].data("missing", true));
      if (!moved) return;
      cy.add(
        graph.edges.map(([source, target], edge) => ({
          data: { id: `e${edge}`, source: `${source}`, target: `${target}`, width: graph.widths[edge] },
        })),
      );
    });
    // While a large graph is panned, Cytoscape moves a picture of it instead of redrawing.
    cy.renderer().textureOnViewport = graph.edges.length > MANY_EDGES;
    const newTable = keys.table !== drawn?.keys.table;
    drawn = { graph, keys };
    if (newTable) fit();
  }

  function highlight(next) {
    if (!next && !lit) return;
    lit = next;
    const share = (node) => lit?.shares[node] ?? -1;
    const light = (node) =>
      share(node) ? SELECTED_AT_LEAST + (1 - SELECTED_AT_LEAST) * Math.abs(share(node)) : UNSELECTED;
    cy.batch(() => {
      nodes.forEach((element, node) => {
        if (element.data("share") !== share(node)) element.data({ share: share(node), light: light(node) });
      });
    });
  }

  function preview(next) {
    cy.batch(() => {
      cy.nodes(".previewed").removeClass("previewed");
      next?.shares.forEach((share, node) => share && nodes[node]?.addClass("previewed"));
    });
  }

  /** Notes on each node which supported features hold it, for `paintGraph`. */
  function outline(features) {
    if (!features.length && !isOutlined) return;
    isOutlined = features.length > 0;
    const held = nodes.map(() => ({}));
    features.forEach(({ kind, nodes: own }, feature) => {
      const layer = kind === "loop" || kind === "flare" ? "shape" : "group";
      for (const node of own) (held[node][layer] ??= []).push(feature);
    });
    nodes.forEach((node, at) => node.scratch("outlines", held[at]));
    cy.forceRender();
  }

  /** Every layout fills the same frame, so a slider never moves the camera. */
  function fit() {
    if (!drawn) return;
    cy.resize();
    const [width, height] = drawn.graph.frame;
    const zoom = 0.96 * Math.min(cy.width() / width, cy.height() / height);
    fitted = { zoom, x: cy.width() / 2, y: cy.height() / 2 };
    cy.viewport({ zoom, pan: { x: fitted.x, y: fitted.y } });
    ml.emit("graph-moved");
  }

  /** A panel or a warning takes room from the graph; the part that was on show stays on show. */
  function keepInView() {
    const [before, zoom, { x, y }] = [fitted, cy.zoom(), cy.pan()];
    fit();
    if (!before?.zoom || !fitted.zoom) return;
    const ratio = fitted.zoom / before.zoom;
    const pan = { x: fitted.x + (x - before.x) * ratio, y: fitted.y + (y - before.y) * ratio };
    cy.viewport({ zoom: zoom * ratio, pan });
  }

  function visit(node) {
    ml.preview(node < 0 ? null : { nodes: [node] });
    if (node < 0) return ml.tooltip(null);
    const { sizes, values } = drawn.graph;
    const lines = [`Node ${node} · ${ml.counted(sizes[node], "row")}`, values[node]];
    if (lit) lines.push(`${Math.round(lit.shares[node] * sizes[node]).toLocaleString("en")} selected`);
    if (ml.placed) lines.push(ml.counted(ml.placed[node], "new row"));
    const { left, top } = cy.container().getBoundingClientRect();
    const { x, y } = nodes[node].renderedPosition();
    ml.tooltipOf({ node }, lines, left + x, top + y);
  }

  function listenToPointer() {
    let boxed = [];
    const adding = (event) => event.originalEvent?.shiftKey;
    cy.on("tap", (event) => {
      if (event.target !== cy) {
        ml.select({ nodes: [numberOf(event.target)] }, adding(event) ? "toggle" : undefined);
      } else if (!adding(event) && ml.selection.count) ml.select({});
    });
    cy.on("box", "node", (event) => boxed.push(numberOf(event.target)));
    // Cytoscape names the nodes in a box just after it says that the box has ended.
    cy.on("boxend", (event) =>
      queueMicrotask(() => ml.select({ nodes: boxed.splice(0) }, adding(event) ? "add" : undefined)),
    );
    ml.boxByTouch(cy, (touched) => ml.select({ nodes: touched.map(numberOf) }));
    cy.on("mouseover", "node", (event) => visit(numberOf(event.target)));
    cy.on("mouseout grab", "node", () => visit(-1));
    cy.on("dragfree", "node", ({ target }) => (dragged[target.id()] = { ...target.position() }));
    cy.container().addEventListener("pointerleave", () => visit(-1));
  }

  function listenToKeys(stage) {
    const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
    stage.addEventListener("blur", () => visit((focused = -1)));
    stage.addEventListener("keydown", (event) => {
      if (event.key in steps && nodes.length) {
        const from = focused < 0 && steps[event.key] < 0 ? 0 : focused;
        visit((focused = (from + steps[event.key] + nodes.length) % nodes.length));
      } else if (event.key === "Enter" && focused >= 0) {
        ml.select({ nodes: [focused] }, event.shiftKey ? "toggle" : undefined);
      } else return;
      event.preventDefault();
    });
  }

  whenReady("view", draw);
  whenReady("highlight", highlight);
  whenReady("preview", preview);
  whenReady("outlines", outline);
  whenReady("tool:fit", fit);
  whenReady("tool:box", (button) => {
    cy.userPanningEnabled(!cy.userPanningEnabled());
    button.setAttribute("aria-pressed", !cy.userPanningEnabled());
  });

  /** Where the nodes are on screen, dragged ones included, in the layout's units. */
  ml.nodePositions = () => nodes.map((node) => [node.position("x"), node.position("y")]);

  /** The zoom at which the whole graph shows, and the middle of the stage in pixels. */
  ml.fittedView = () => (fitted?.zoom ? fitted : null);

  ml.keep("graph", {
    save() {
      if (!drawn) return null;
      const { x1, y1, w, h } = cy.extent();
      return { dragged, centre: [x1 + w / 2, y1 + h / 2], span: Math.min(w, h) };
    },
    async restore({ dragged: moved, centre: [x, y], span }) {
      await ready;
      dragged = { ...moved };
      // Every node is placed, so that one dragged since the view was saved goes back too.
      cy.batch(() =>
        drawn?.graph.positions.forEach(([x, y], node) => nodes[node].position({ x, y, ...moved[node] })),
      );
      ml.emit("graph-moved");
      // After any change of size that restoring a panel brings.
      await new Promise(ml.afterPaint);
      const zoom = Math.min(cy.width(), cy.height()) / span;
      cy.viewport({ zoom, pan: { x: cy.width() / 2 - x * zoom, y: cy.height() / 2 - y * zoom } });
    },
  });
})();
