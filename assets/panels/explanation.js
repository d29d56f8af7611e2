// The middle of the Selection panel: which two sets of rows are compared, and how much is listed.
(() => {
  const ml = window.mapperlab;
  // Of the independent columns, then of the circular ones, whose heading should stay in sight.
  const FIRST_LINES = [3, 8];
  const MORE_LINES = 20;
  const UNNAMED = ["the selection", "the rest"];
  // Two names of groups; null stands for the selection, and second for the rest.
  ml.comparison = [null, null];
  let following = false;
  let limits = FIRST_LINES;
  let restoring = false;
  let asked = null;
  let offered = null;

  const channel = ml.channel("explain", (answer, request) => {
    if (channel.busy) return;
    ml.byId("explanation").removeAttribute("aria-busy");
    if (answer.error) {
      asked = null;
      return ml.apply({ explanation: { children: answer.error.text } });
    }
    ml.apply(answer.props);
    if (offered !== request.table) ml.set("range-column", { options: answer.columns });
    offered = request.table;
  });

  function refresh() {
    if (ml.tab !== "selection" || !ml.view) return;
    const hasRows = Boolean(ml.comparison[0] ?? ml.selection.token);
    const request = {
      address: ml.view.address,
      table: ml.view.keys.table,
      selection: ml.selection.token,
      groups: ml.groups.filter(({ name }) => ml.survival.shown || ml.comparison.includes(name)),
      comparison: ml.comparison,
      following: following || !hasRows,
      search: ml.byId("explanation-search").value,
      limits,
      ...ml.survival,
    };
    ml.byId("following").setAttribute("aria-pressed", request.following && !request.shown);
    showSides();
    if (asked === (asked = JSON.stringify(request))) return;
    ml.byId("explanation").setAttribute("aria-busy", true);
    channel.send(request);
  }

  function showSides() {
    UNNAMED.forEach((unnamed, side) => {
      const menu = ml.byId(`compare-${side}`);
      const names = ml.groups.map(({ name }) => name);
      menu.replaceChildren(new Option(unnamed, ""), ...names.map((name) => new Option(name, name)));
      menu.value = ml.comparison[side] ?? "";
    });
  }

  function compare(sides) {
    [ml.comparison, following, limits] = [sides, false, FIRST_LINES];
    ml.byId("explanation").parentElement.scrollTop = 0;
    refresh();
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id === "explanation-search") refresh();
    const side = ["compare-0", "compare-1"].indexOf(target.id);
    if (side >= 0) compare(ml.comparison.with(side, target.value || null));
  });
  ml.define("more", (section) => {
    limits = limits.with(section, limits[section] + MORE_LINES);
    refresh();
  });
  ml.on("tool:following", () => {
    following = !following;
    refresh();
  });
  ml.on("selection", ({ token }) => {
    // A new selection is what the user now wants explained; one that comes back with a link is not.
    if (!token || restoring) refresh();
    else compare(ml.comparison[0] === null ? ml.comparison : [null, null]);
  });
  ml.on("groups", (renames) => {
    const exists = (name) => ml.groups.some((group) => group.name === name);
    const current = (name) => [renames?.get(name), name].find(exists) ?? null;
    ml.comparison = ml.comparison.map(current);
    if (!ml.isBusy()) refresh();
  });
  ml.on("settled", refresh);
  ml.on("tab", refresh);
  ml.on("survival", refresh);
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (restoring = false), true);
  }
  ml.keep("comparison", {
    save: () => ml.comparison,
    restore(sides) {
      restoring = true;
      // After the groups that it names.
      queueMicrotask(() => compare(sides));
    },
  });
})();
