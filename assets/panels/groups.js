// The list of named groups: saving, renaming and deleting them.
(() => {
  const ml = window.mapperlab;
  const OTHER_ROWS = "Groups saved when this file was read as other rows come back with that reading.";
  let store = null;
  let edits = [];
  let sizes = new Map();

  ml.groups = [];

  const note = (...parts) => ml.byId("groups-note").replaceChildren(...parts);
  const brief = (rows) =>
    rows < 10_000 ? ml.counted(rows, "row") : `${Math.round(rows / 1000)}k rows`;
  const link = (label, onclick, more) => ml.button("link", onclick, label, more);

  function keep(groups, renames) {
    ml.groups = groups;
    store.write(groups);
    draw();
    ml.emit("groups", renames);
  }

  const channel = ml.channel(
    "groups",
    (answer, request) => {
      if (request.key !== store.key) return;
      if (answer.error) return [note(answer.error.text), draw()];
      sizes = new Map(answer.groups.map(({ name }, number) => [name, answer.sizes[number]]));
      if (!request.edits.length) return draw();
      if (request.edits.some((edit) => "save" in edit)) ml.set("group-name", { value: "" });
      note(answer.note);
      keep(answer.groups, new Map(request.edits.map(({ rename, to }) => [rename, to?.trim()])));
    },
    { cancelSuperseded: false, changesState: true },
  );

  function edit(...more) {
    if (!ml.view) return;
    edits.push(...more);
    if (!edits.length && !ml.groups.length) return draw();
    channel.send(() => ({
      address: ml.view.address,
      key: store.key,
      groups: ml.groups,
      edits: edits.splice(0),
    }));
  }

  /** Bring groups back, from a link or from being deleted, and lose none that are here. */
  function merge(groups) {
    keep(ml.mergedGroups(groups, ml.groups));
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
    const name = ml.element("input", { value: group.name, title: group.name, ariaLabel: `Rename ${group.name}` });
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
    const unlisted = store.unlisted();
    const more = link(`Show ${ml.counted(unlisted.length, "group")} of your own`, () => merge(ml.mergedGroups(ml.groups, unlisted)));
    if (unlisted.length) list.append(ml.element("li", {}, more));
    controls()[focused]?.focus();
  }

  function load() {
    [ml.groups, edits, sizes] = [store.read(), [], new Map()];
    note(store.hasOthers() ? OTHER_ROWS : "");
    edit();
    ml.emit("groups");
  }

  ml.on("view", (view, { isNew }) => {
    if (!isNew("rows") && !isNew("link") && !view.state) return;
    store = ml.groupStore(view);
    load();
  });
  addEventListener("storage", (event) => event.key === store?.key && load());

  ml.on("submit:group", async () => {
    const save = ml.byId("group-name").value;
    await ml.atRest();
    edit({ save, selection: ml.selection.token, within: ml.selectionsMapped() });
  });
  ml.on("tool:communities", () => edit({ communities: ml.resolution(), within: ml.selectionsMapped() }));
  ml.define("group", (name, event) =>
    ml.run({ select: { tool: "group", group: ml.groups.find((group) => group.name === name) } }, event),
  );
  ml.keep("groups", { save: () => ml.groups, restore: merge });
})();
