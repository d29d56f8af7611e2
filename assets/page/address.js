// The address is the page's state. It is sent to the server with the changes made since, and the
// answer is drawn. The server alone decides what a change does to the other settings.
(() => {
  const ml = window.mapperlab;
  const SETTLE_MS = 120;
  // `opening` counts the addresses opened, to tell an answer about an earlier one.
  let asked = { address: location.search, changes: [], opening: 0 };
  let settling = null;

  /** The last good answer. */
  ml.view = null;
  /** Whether a newer view is on its way. */
  ml.isBusy = () => document.body.classList.contains("busy");
  const channel = ml.channel(
    "view",
    (answer, request) => (answer.error ? refuse(answer.error, request) : show(answer, request)),
    { changesState: true },
  );

  function withChanges({ address, changes }) {
    const query = new URLSearchParams(address);
    for (const [name, texts] of changes.flatMap(Object.entries)) {
      query.delete(name);
      texts.forEach((text) => query.append(name, text));
    }
    return query;
  }

  function request(extras) {
    clearTimeout(settling);
    document.body.classList.add("busy");
    const gesture = ml.history.gesture();
    channel.send(() => ({
      ...asked,
      remembered: JSON.parse(sessionStorage.remembered ?? "{}"),
      has: ml.view?.keys ?? {},
      selection: ml.selection.token,
      ...ml.colourSources(),
      gesture,
      ...extras,
    }));
  }

  function show(answer, request) {
    const previous = ml.view;
    const isNew = (part) => answer.keys[part] !== previous?.keys[part];
    ml.view = answer;
    if (request.opening === asked.opening) {
      asked = { ...asked, address: answer.address, changes: asked.changes.slice(request.changes.length) };
      sessionStorage.remembered = JSON.stringify(answer.remembered);
      if (!request.standsIn) ml.history.record(answer.address, request.gesture);
    }
    if (!request.standsIn) ml.message(null);
    // What a change reset stays on show through the changes that were queued behind it.
    if (answer.reset || !previous?.superseded) ml.byId("reset-note").textContent = answer.reset;
    answer.superseded = channel.busy;
    if (isNew("table")) ml.emit("table", answer);
    ml.emit("view", answer, { isNew, request, superseded: channel.busy });
    // A link brings its sender's selection, camera and dragged nodes, and a reload the tab's own.
    const state = answer.state ?? (previous ? null : stateBeforeReload(answer.address));
    if (state) setTimeout(() => ml.restore(state));
    settle(null);
  }

  /** The address bar is left alone, so that a reload tries again. */
  function refuse(error, request) {
    if (channel.busy) return;
    const { address, changes, file } = request;
    const choices = (error.choices ?? []).map(([label, values]) => [
      label,
      () => ml.open(address, { changes: [...changes, asTexts(values)], file }),
    ]);
    if (!error.badInput) choices.push(["Try again", () => ml.open(address, { changes, file, gesture: request.gesture })]);
    // The last good table stays on show, so a message about another file names it.
    ml.message({ text: file ? `${file}: ${error.text}` : error.text, choices });
    // The upload waits on this question, which is some 25 presses of Tab away.
    if (file) ml.byId("message").querySelector(".primary")?.focus();
    if (ml.view) {
      asked = { ...asked, address: ml.view.address, changes: [] };
      ml.emit("refused", ml.view);
    } else if (error.badSetting) {
      // A link with a bad setting still opens its table.
      const settings = [...withChanges(request)];
      const source = settings.filter(([name]) => name === "data" || name === "view");
      if (source.length < settings.length) return ml.open(new URLSearchParams(source), { standsIn: true });
    }
    settle(withChanges(request).toString());
  }

  function settle(failed) {
    if (channel.busy) return;
    document.body.classList.remove("busy");
    settling = setTimeout(() => ml.emit("settled", ml.view?.address ?? null, failed), SETTLE_MS);
  }

  function asTexts(values) {
    const texts = (value) => [value ?? []].flat().map(String);
    const entries = Object.entries(values);
    return Object.fromEntries(entries.map(([name, value]) => [name, texts(value).length ? texts(value) : [""]]));
  }

  ml.open = (address, { changes = [], ...extras } = {}) => {
    asked = { address: String(address), changes, opening: asked.opening + 1 };
    request(extras);
  };

  /** The texts of a setting as last asked for, or else as an `address` has them. */
  ml.setting = (name, address) =>
    (address ? new URLSearchParams(address) : withChanges(asked)).getAll(name).filter(Boolean);

  /** Change the settings on show, or those of another `address`. Null has a setting chosen anew. */
  ml.change = (values, address) => {
    if (address) return ml.open(address, { changes: [asTexts(values)] });
    asked = { ...asked, changes: [...asked.changes, asTexts(values)] };
    request();
  };

  /** Draw the same address again, as no step of the history. */
  ml.redraw = () => request({ gesture: null });

  ml.define("open", (address) => ml.open(address));
  ml.define("change", (values) => ml.change(values));
  ml.on("start", ml.redraw);
  ml.on("reconnected", () => (ml.view ? settle(null) : ml.redraw()));

  addEventListener("pagehide", () => {
    if (ml.view) sessionStorage.state = JSON.stringify([ml.view.address, ml.snapshot()]);
  });
  function stateBeforeReload(address) {
    const [savedAddress, state] = JSON.parse(sessionStorage.state ?? "[]");
    return savedAddress === address ? state : null;
  }
})();
