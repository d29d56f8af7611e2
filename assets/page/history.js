// The address bar and the browser's history follow what is on screen.
(() => {
  const ml = window.mapperlab;
  const REST_MS = 120;
  const RETRY_MS = 1000;
  // All the changes of one press of the mouse or of a key make one step of the history.
  let gesture = 1;
  let recordedGesture = 0;
  let unwritten = null;
  let timer = null;

  function write() {
    clearTimeout(timer);
    if (!unwritten) return;
    const { address, isNewStep } = unwritten;
    try {
      if (location.search !== `?${address}`) {
        history[isNewStep ? "pushState" : "replaceState"](null, "", `?${address}`);
      }
      unwritten = null;
    } catch {
      // Safari allows 100 writes in ten seconds, and then throws until that time is over.
      timer = setTimeout(write, RETRY_MS);
    }
  }

  ml.history = {
    gesture: () => gesture,

    /** Show the `address` that a gesture led to. Without a gesture, it amends the present step. */
    record(address, from) {
      const continues = from === recordedGesture;
      if (!continues) write();
      const isNewStep = from > recordedGesture && location.search !== `?${address}`;
      if (isNewStep) recordedGesture = from;
      unwritten = { address, isNewStep: isNewStep || Boolean(unwritten?.isNewStep) };
      if (!continues) return write();
      // A drag is written only where it rests, which keeps it within Safari's limit.
      clearTimeout(timer);
      timer = setTimeout(write, REST_MS);
    },
  };

  addEventListener("popstate", () => {
    [unwritten, gesture] = [null, gesture + 1];
    ml.open(location.search, { gesture: null });
  });
  for (const type of ["pointerdown", "keydown", "drop"]) {
    addEventListener(type, (event) => (gesture += event.repeat ? 0 : 1), true);
  }
})();
