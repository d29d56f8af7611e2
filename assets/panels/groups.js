// Named groups. This browser keeps them for each table, and a shared link carries its own.
(() => {
  const ml = window.mapperlab;
  const PREFIX = "groups:";
  // What decides which rows a row number means, and the link whose groups these are.
  const IDENTITY = ["data", "view", "sheet", "skip_rows", "header", "transpose"];
  let key = null;
  let edits = [];
  let sizes = new Map();

  ml.groups = [];

  const stored = () => JSON.parse(localStorage.getItem(key) ?? "[]");
  const note = (...parts) => ml.byId("groups-note").replaceChildren(...parts);
  const brief = (rows) =>
    rows < 10_000 ? ml.counted(rows, "row") : `${Math.round(rows / 1000)}k rows`;
  const link = (label, onclick, more) =>
    ml.element("button", { type: "button", className: "button link", onclick, ...more }, label);

  function keep(groups, renames) {
    ml.groups = groups;
    try {
      if (groups.length) localStorage.setItem(key, JSON.stringify(groups));
      else localStorage.removeItem(key);
    } catch {
      ml.message({ text: "This browser has no room to keep these groups. Share or export them." });
    }
    draw();
    ml.emit("groups", renames);
  }

  const channel = ml.channel(
    "groups",
    (answer, request) => {
      if (request.key !== key) return;
      if (answer.error) return [note(answer.error.text), draw()];
      sizes = new Map(answer.groups.map(({ name }, number) => [name, answer.sizes[number]]));
      if (!request.edits.length) return draw();
      if (request.edits.some((edit) => "save" in edit)) ml.set("group-name", { value: "" });
      note(answer.note);
      keep(answer.groups, new Map(request.edits.map(({ rename, to }) => [rename, to?.trim()])));
    },
    { cancelSuperseded: false },
  );

  function edit(...more) {
    if (!ml.view) return;
    edits.push(...more);
    if (!edits.length && !ml.groups.length) return draw();
    channel.send(() => ({
      address: ml.view.address,
      key,
      groups: ml.groups,
      edits: edits.splice(0),
    }));
  }

  /** Bring groups back, from a link or from being deleted, and lose none that are here. */
  function merge(groups) {
    const merged = [...groups];
    for (const own of ml.groups) {
      if (groups.some(({ name, rows }) => name === own.name && rows === own.rows)) continue;
      let { name } = own;
      while (merged.some((group) => group.name === name)) name += " (mine)";
      merged.push({ ...own, name });
    }
    keep(merged);
    edit();
  }

  function remove(doomed, what) {
    const before = ml.groups;
    ml.preview(null);
    keep(before.filter((group) => !doomed.includes(group)));
    const undo = link("Undo", () => [note(), merge(before)]);
    note(`Deleted ${what}. `, undo);
    undo.focus();
  }

  function line(group) {
    const pick = { tool: "group", group };
    const name = ml.element("input", { value: group.name, ariaLabel: `Rename ${group.name}` });
    name.onchange = () => edit({ rename: group.name, to: name.value });
    const rows = link(
      sizes.has(group.name) ? brief(sizes.get(group.name)) : "…",
      (event) => ml.select(pick, event.shiftKey ? "toggle" : undefined),
      { title: `Select ${group.name}` },
    );
    const cross = link("✕", () => remove([group], group.name), {
      ariaLabel: `Delete ${group.name}`,
    });
    const hover = { onmouseenter: () => ml.preview(pick), onmouseleave: () => ml.preview(null) };
    return ml.element("li", hover, name, rows, cross);
  }

  function draw() {
    const list = ml.byId("groups");
    const controls = () => [...list.querySelectorAll("input, button")];
    const focused = controls().indexOf(document.activeElement);
    const all = link("Delete all", () => remove(ml.groups, ml.counted(ml.groups.length, "group")));
    list.replaceChildren(...ml.groups.map(line));
    if (ml.groups.length > 2) list.append(ml.element("li", {}, all));
    controls()[focused]?.focus();
  }

  function load() {
    [ml.groups, edits, sizes] = [stored(), [], new Map()];
    note();
    edit();
    ml.emit("groups");
  }

  ml.on("view", (view, { isNew }) => {
    const query = new URLSearchParams(view.address);
    const before = key;
    key = PREFIX + IDENTITY.map((name) => query.get(name) ?? "").join(":");
    if (key !== before) load();
    else if (isNew("table")) edit();
  });
  addEventListener("storage", (event) => event.key === key && load());
  ml.on("deleted", (table) => {
    const own = Object.keys(localStorage).filter((name) => name.startsWith(`${PREFIX}${table}:`));
    own.forEach((name) => localStorage.removeItem(name));
  });

  ml.on("submit:group", () =>
    edit({ save: ml.byId("group-name").value, selection: ml.selection.token }),
  );
  ml.on("tool:communities", () => edit({ communities: ml.resolution() }));
  ml.keep("groups", { save: () => ml.groups, restore: merge });
})();
