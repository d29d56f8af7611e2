// The Box tool under a finger. Cytoscape would draw a box only for three fingers at once.
(() => {
  const ml = window.mapperlab;

  /** `onBox` gets the nodes that a box touches, so a tap gives the node beneath it. */
  ml.boxByTouch = (cy, onBox) => {
    const stage = cy.container().closest(".stage");
    const band = ml.element("div", { className: "band", hidden: true });
    stage.append(band);
    let start = null;

    function boxTo({ clientX, clientY }) {
      const { left, top } = stage.getBoundingClientRect();
      const [x1, x2] = [start.clientX - left, clientX - left].sort((a, b) => a - b);
      const [y1, y2] = [start.clientY - top, clientY - top].sort((a, b) => a - b);
      return { x1, x2, y1, y2 };
    }

    function touches(node, { x1, x2, y1, y2 }) {
      const { x, y } = node.renderedPosition();
      const distance = Math.hypot(Math.max(x1 - x, 0, x - x2), Math.max(y1 - y, 0, y - y2));
      return distance <= node.renderedOuterWidth() / 2;
    }

    function follow(event) {
      // The Box tool is on exactly when panning is off.
      if (cy.userPanningEnabled() && !start) return;
      event.stopPropagation();
      if (event.cancelable) event.preventDefault();
      if (event.type === "touchstart" && !start) {
        const { identifier, clientX, clientY } = event.changedTouches[0];
        start = { identifier, clientX, clientY };
      }
      const finger = [...event.changedTouches].find(({ identifier }) => identifier === start?.identifier);
      if (!finger) return;
      const box = boxTo(finger);
      band.style.cssText = `left: ${box.x1}px; top: ${box.y1}px; width: ${box.x2 - box.x1}px; height: ${box.y2 - box.y1}px`;
      band.hidden = event.type !== "touchmove";
      if (event.type === "touchend") onBox(cy.nodes().filter((node) => touches(node, box)));
      if (event.type === "touchend" || event.type === "touchcancel") start = null;
    }

    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
      stage.addEventListener(type, follow, { capture: true, passive: false });
    }
  };
})();
