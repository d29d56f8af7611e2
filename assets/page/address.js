// The address is the page's state: it is sent to the server, and the answer is drawn.
(() => {
  const ml = window.mapperlab;
  const SETTLE_MS = 120;
  let wanted = new URLSearchParams(location.search);
  let described = null;
  let settling = null;
  // All the changes of one press of the mouse or of a key make one step of the history.
  let gesture = 1;
  let lastStep = 0;

  /** The last good answer. */
  ml.view = null;
  const channel = ml.channel("view", (answer, request) =>
    answer.error ? refuse(answer.error, request) : show(answer, request),
  );

  function request(step, extras) {
    clearTimeout(settling);
    document.body.classList.add("busy");
    channel.send(() => ({
      address: wanted.toString(),
      has: ml.view?.keys ?? {},
      selection: ml.selection.token,
      step,
      ...extras,
    }));
  }

  function show(answer, request) {
    const previous = ml.view;
    const isNew = (part) => answer.keys[part] !== previous?.keys[part];
    ml.view = answer;
    if (!request.keepMessage) ml.message(null);
    if (request.step > lastStep && answer.address !== previous?.address) {
      history.pushState(null, "", `?${answer.address}`);
      lastStep = request.step;
    }
    // A fast drag would pass the browsers' limit on history updates, so only its end is written.
    if (!channel.busy) {
      wanted = new URLSearchParams(answer.address);
      history.replaceState(null, "", `?${answer.address}`);
    }
    if (isNew("table")) ml.emit("table", answer);
    ml.emit("view", answer, { isNew, request, superseded: channel.busy });
    settle(null);
  }

  function refuse(error, request) {
    if (channel.busy) return;
    // The last good table stays on show, so a message about another file names it.
    const text = request.file ? `${request.file}: ${error.text}` : error.text;
    ml.message({ ...error, text }, request.address);
    // The upload waits on this question, which is some 25 presses of Tab away.
    if (request.file) ml.byId("message").querySelector(".primary")?.focus();
    const data = wanted.get("data");
    if (!ml.view && !error.choices?.length && !error.stopped && wanted.size > (data ? 1 : 0)) {
      // A link with a bad setting still opens its table.
      return ml.open(data ? `data=${encodeURIComponent(data)}` : "", { step: null, keepMessage: true });
    }
    if (ml.view) {
      wanted = new URLSearchParams(ml.view.address);
      history.replaceState(null, "", `?${ml.view.address}`);
      ml.emit("refused", ml.view);
    }
    settle(request.address);
  }

  function settle(failed) {
    if (channel.busy) return;
    document.body.classList.remove("busy");
    settling = setTimeout(() => ml.emit("settled", ml.view?.address ?? null, failed), SETTLE_MS);
  }

  ml.open = (address, { step = gesture, ...extras } = {}) => {
    wanted = new URLSearchParams(address);
    request(step, extras);
  };

  /** The texts of a setting, as last asked for. */
  ml.setting = (name) => wanted.getAll(name).filter(Boolean);

  /** Change settings; null hands one back to be chosen from the data. */
  ml.change = (values, address = wanted) => {
    const query = new URLSearchParams(address);
    const changes = {};
    for (const [name, value] of Object.entries(values)) {
      const texts = [value ?? []].flat().map(String);
      const before = query.has(name) ? query.getAll(name) : (described.defaults[name] ?? []);
      if (String(before) !== String(texts)) {
        const lensCountChanged = name === "lens" && texts.length !== before.length;
        const stale = lensCountChanged ? described.perLens : (described.staleAfter[name] ?? []);
        const imposed = described.staleAfter[`${name}=${before}`] ?? [];
        [...stale, ...imposed].forEach((other) => (changes[other] ??= []));
      }
      changes[name] = texts;
    }
    for (const [name, texts] of Object.entries(changes)) {
      query.delete(name);
      (texts.length ? texts : [""]).forEach((text) => query.append(name, text));
    }
    ml.open(query);
  };

  ml.define("open", (address) => ml.open(address));
  ml.define("change", (values) => ml.change(values));
  ml.on("start", (controls) => {
    described = controls;
    request(null);
  });
  addEventListener("popstate", () => {
    // An answer that is still on its way would replace the steps ahead.
    lastStep = gesture++;
    ml.open(location.search, { step: null });
  });
  for (const type of ["pointerdown", "keydown", "drop"]) {
    addEventListener(type, (event) => (gesture += event.repeat ? 0 : 1), true);
  }

  // A reload brings back what the address does not hold: selection, camera, dragged nodes.
  addEventListener("pagehide", () => {
    if (ml.view) sessionStorage.state = JSON.stringify([ml.view.address, ml.snapshot()]);
  });
  ml.on("view", ({ address }, { request }) => {
    if (request.has.table) return;
    const [savedAddress, state] = JSON.parse(sessionStorage.state ?? "[]");
    if (savedAddress === address) setTimeout(() => ml.restore(state));
  });
})();
