// The one selection, a set of rows that the server reads from a token, and the hover preview.
(() => {
  const ml = window.mapperlab;
  const NOTHING = { token: null, count: 0 };
  let picks = [];
  let hasMessage = false;
  let previewed = null;
  let memberships = null;

  ml.selection = NOTHING;

  const lit = (answer) =>
    answer.count ? { shares: ml.decode(answer.shares), points: ml.decode(answer.points) } : null;

  function show(answer) {
    const changed = answer.token !== ml.selection.token;
    ml.selection = { token: answer.token, count: answer.count };
    ml.emit("highlight", lit(answer));
    ml.apply(answer.props);
    if (changed) ml.emit("selection", ml.selection);
  }

  const selecting = ml.channel(
    "select",
    (answer, request) => {
      const message = answer.error ?? (answer.note && { text: answer.note });
      if (message || hasMessage) ml.message(message);
      hasMessage = Boolean(message);
      if (answer.error || request.rows !== ml.view.keys.rows) return;
      if (request.address === ml.view.address) return show(answer);
      // The graph moved on meanwhile: keep the rows, and ask where they are now.
      picks.unshift({ token: answer.token });
      refresh();
    },
    { cancelSuperseded: false, changesState: true },
  );

  const refresh = () =>
    selecting.send(() => ({
      address: ml.view.address,
      rows: ml.view.keys.rows,
      selection: ml.selection.token,
      picks: picks.splice(0),
    }));

  /** `pick` names rows by `nodes`, `rows` or `token`; `{}` names none. `mode`: add or toggle. */
  ml.select = (pick, mode) => {
    if (!ml.view) return;
    ml.emit("pick", pick);
    picks.push({ mode, address: ml.view.address, ...pick });
    refresh();
  };

  const previewing = ml.channel("preview", (answer, request) => {
    const current = request.picks[0] === previewed && request.address === ml.view.address;
    if (current && !answer.error) ml.emit("preview", lit(answer));
  });

  /** Light up rows without selecting them: `nodes`, a drawn `point` or a `token`; null ends it. */
  ml.preview = (pick) => {
    previewed = pick;
    if (!pick || !ml.view) return ml.emit("preview", null);
    if (!pick.nodes && pick.point === undefined) {
      return previewing.send({ address: ml.view.address, picks: [pick] });
    }
    const { offsets, members } = memberships;
    const of = (node) => members.subarray(offsets[node], offsets[node + 1]);
    const holds = (node) => (pick.nodes ? pick.nodes.includes(node) : of(node).includes(pick.point));
    ml.emit("preview", {
      shares: ml.view.graph.sizes.map((_, node) => Number(holds(node))),
      points: pick.nodes ? pick.nodes.flatMap((node) => [...of(node)]) : [pick.point],
    });
  };

  ml.on("view", (view, { isNew, request }) => {
    if (isNew("rows")) picks = [];
    memberships = { offsets: ml.decode(view.members.offsets), members: ml.decode(view.members.members) };
    ml.preview(null);
    // The views draw the new graph first.
    queueMicrotask(() => {
      if (isNew("rows") || request.selection === ml.selection.token) return show(view.highlight);
      ml.emit("highlight", null);
      refresh();
    });
  });

  ml.define("select", (pick, event) => ml.select(pick, event?.shiftKey ? "toggle" : undefined));
  ml.keep("selection", {
    save: () => ml.selection.token,
    restore: (token) => ml.select({ token }),
  });
})();
