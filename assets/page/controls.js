// The side bar: an edit becomes a change of the address, and an answer sets the controls.
(() => {
  const ml = window.mapperlab;
  const MOST_OPTIONS = 200;
  const TAKE_WORDS = ["color", "columns", "order_by", "series_by"];
  // About as long as a reason, so that the sliders stay under the hand.
  const OUTDATED = "Chosen before other settings changed. Auto chooses again.";
  const owners = {};
  let described = null;
  let columns = [];
  let held = null;
  // Why a value was chosen, and for which graph, for as long as the setting keeps that value.
  let reasons = {};

  const trigger = () => window.dash_clientside.callback_context.triggered[0].prop_id.split(".")[0];
  const isSlider = (control) => control.kind.endsWith("slider");
  const thumbOf = (id) => document.querySelector(`#${id} [role=slider]`);

  function texts(control, value, fromSlider) {
    if (control.kind === "several") return value ?? [];
    if (value == null || value === "") return [];
    if (fromSlider && control.kind === "log-slider") return [Number((10 ** value).toPrecision(3))];
    if (control.unit !== 1) {
      const number = Number(String(value).replace("%", ""));
      return [Number.isNaN(number) ? value : Number((number / control.unit).toPrecision(12))];
    }
    return control.name.startsWith("lens_") ? value.trim().split(/\s+/) : [value];
  }

  /** A setting's values once one lens's control has changed. Lenses that agreed move together. */
  function withLens(control, value) {
    const [first, second] = ml.setting(control.name);
    if (control.lens) return [first, ...value];
    const keepsSecond = second && value.length && (control.name === "lens" || second !== first);
    return keepsSecond ? [...value, second] : value;
  }

  function edit(id, value) {
    if (!ml.note(id, "value", value)) return;
    const control = owners[id];
    const edited = texts(control, value, id.endsWith("-slider"));
    if (control.unit === 100 && (edited[0] < 0 || edited[0] >= 1)) {
      // The server knows only shares, and would answer a typed 100 with "less than 1; got 1".
      ml.message({ text: `The ${control.name} must be at least 0% and less than 100%; got ${value}.` });
      return void setTimeout(() => ml.view && show(ml.view, false));
    }
    const perLens = described.controls.some((other) => other.lens && other.name === control.name);
    queueMicrotask(() => ml.change({ [control.name]: perLens ? withLens(control, edited) : edited }));
  }

  ml.callbacks.edited = (value) => edit(trigger(), value);

  // Dash tells of an edit a few frames late, which is after the click that ended it.
  ml.on("commit", () => {
    for (const { id, kind } of described?.controls ?? []) {
      if (kind !== "buttons") edit(`${id}-input`, dash_component_api.getLayout(`${id}-input`).props.value);
    }
  });

  /** A callback would hear of each step a frame later, and take another to run. */
  function followThumb({ id }) {
    const slider = `${id}-slider`;
    new MutationObserver(() => edit(slider, dash_component_api.getLayout(slider).props.value)).observe(
      ml.byId(id),
      { subtree: true, attributeFilter: ["aria-valuenow"] },
    );
    // Dash loads its sliders late, on a slow line even after the first graph.
    ml.once(() => thumbOf(id)).then(() => ml.view && nameThumbs(ml.view));
  }

  /** A menu lists only the first matches, so that 20,000 columns stay quick, and always its value. */
  function options(control, chosen) {
    const fixed = described.besideColumns[control.name];
    const search = (control.search ?? "").toLowerCase();
    const all = [];
    const values = new Set([chosen].flat());
    let room = MOST_OPTIONS;
    for (const [name, kind] of columns) {
      const value = Object.hasOwn(fixed, name) ? `column:${name}` : name;
      const numeric = kind === "number" || kind === "date";
      const suits = numeric || TAKE_WORDS.includes(control.name);
      const matches = room > 0 && suits && name.toLowerCase().includes(search);
      if (values.delete(value) || (matches && room--)) all.push({ value, label: name });
    }
    const others = Object.entries(fixed).map(([value, label]) => ({ value, label }));
    const unlisted = [...values].filter((value) => value && !Object.hasOwn(fixed, value));
    // People mostly colour by a column, and slice along a computed lens.
    const listed = control.name === "color" ? [...all, ...others] : [...others, ...all];
    return [...unlisted.map((value) => ({ value, label: value })), ...listed];
  }

  ml.callbacks.searched = (search, value) => {
    const id = trigger();
    owners[id].search = search;
    queueMicrotask(() => ml.apply({ [id]: { options: options(owners[id], value) } }));
  };

  const valueIn = (view, name) => String(new URLSearchParams(view.address).getAll(name));

  function noteReasons(view) {
    for (const [name, text] of Object.entries(view.reasons)) {
      reasons[name] = { value: valueIn(view, name), graph: view.keys.graph, text };
    }
  }

  function reasonProps(view) {
    return described.controls.map((control) => {
      const reason = control.lens ? null : reasons[control.name];
      // A slider's reason describes the graph that it was chosen for.
      const text = isSlider(control) && reason?.graph !== view.keys.graph ? OUTDATED : reason?.text;
      return [`${control.id}-reason`, { children: reason?.value === valueIn(view, control.name) ? text : undefined }];
    });
  }

  function show(view, superseded) {
    const props = { ...view.props, ...Object.fromEntries(reasonProps(view)) };
    for (const control of described.controls) {
      const input = `${control.id}-input`;
      // The hand is ahead: a thumb set now would jump back, and a stretched track would shrink.
      if (superseded || control.id === held) delete props[`${control.id}-slider`];
      if (superseded && !isSlider(control)) delete props[input];
      if (props[input] && control.name in described.besideColumns) {
        props[input] = { ...props[input], options: options(control, props[input].value) };
      }
    }
    ml.apply(props);
    nameThumbs(view);
  }

  /** Dash's thumbs have no name, and a logarithmic one would read out its exponent. */
  function nameThumbs(view) {
    for (const { id } of described.controls.filter(isSlider)) {
      const thumb = thumbOf(id);
      thumb?.setAttribute("aria-labelledby", `${id}-label`);
      thumb?.setAttribute("aria-valuetext", view.props[`${id}-input`]?.value ?? "");
    }
  }

  ml.on("start", (controls) => {
    described = controls;
    for (const control of controls.controls) {
      for (const part of ["input", "slider"]) {
        owners[`${control.id}-${part}`] = control;
        ml.note(`${control.id}-${part}`, "value", null);
      }
      ml.note(`${control.id}-reason`, "children", null);
    }
    controls.controls.filter(isSlider).forEach(followThumb);
  });
  addEventListener("pointerdown", ({ target }) => (held = target.closest?.(".track")?.parentElement.id), true);
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (held) setTimeout(() => ml.view && show(ml.view, ml.isBusy()));
      held = null;
    });
  }
  ml.on("table", (view) => ([columns, reasons] = [view.columns, {}]));
  ml.on("view", (view, { request }) => {
    // A setting that was set is no longer a chosen one, even if it has the value that it had.
    for (const name of request.changes.flatMap(Object.keys)) delete reasons[name];
    noteReasons(view);
    // The graph comes first: Dash takes a frame or two over the controls.
    ml.afterPaint(() => show(ml.view, ml.isBusy()));
  });
  ml.on("refused", (view) => show(view, false));
})();
