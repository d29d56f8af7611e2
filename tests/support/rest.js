// Counts what a page has yet to do, so that a test can wait for it without guessing a time.
(() => {
  // Longer timers are polls of background jobs, whose results a test waits for by name.
  const SOON_MS = 150;
  const pending = new Set();
  const { setTimeout: later, clearTimeout: never, XMLHttpRequest: Request } = window;

  window.setTimeout = (action, delay = 0, ...values) => {
    const timer = later(() => (pending.delete(timer), action(...values)), delay);
    if (delay <= SOON_MS) pending.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (pending.delete(timer), never(timer));

  for (const [owner, name] of [[window, "fetch"], [Response.prototype, "json"]]) {
    const original = owner[name];
    owner[name] = function (...values) {
      const promise = original.apply(this, values).finally(() => pending.delete(promise));
      pending.add(promise);
      return promise;
    };
  }

  window.XMLHttpRequest = class extends Request {
    send(body) {
      pending.add(this);
      this.addEventListener("loadend", () => pending.delete(this));
      super.send(body);
    }
  };

  // Dash loads the scripts of some components late.
  new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node.localName !== "script" || !node.src || !node.async) continue;
      pending.add(node);
      for (const type of ["load", "error"]) node.addEventListener(type, () => pending.delete(node));
    }
  }).observe(document, { childList: true, subtree: true });

  const dashIsWorking = () =>
    Object.values(dash_stores[0].getState().callbacks).some((queue) => queue.length) ||
    document.querySelector(".dash-graph--pending");

  /** Whether two frames pass with no work pending and the camera still. One may start more work. */
  window.isAtRest = async () => {
    const camera = String(mapperlab.cloud.camera());
    for (let frame = 0; frame < 2; frame++) {
      await new Promise((done) => requestAnimationFrame(() => later(done)));
      const fading = document.getAnimations().some((each) => each instanceof CSSTransition);
      if (pending.size || dashIsWorking() || fading) return false;
    }
    return camera === String(mapperlab.cloud.camera());
  };
})();
