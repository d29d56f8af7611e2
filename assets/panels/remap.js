// Mapping a selection by itself, and the way back to the graph and selection that it came from.
(() => {
  const ml = window.mapperlab;
  let whole = null;
  let returning = null;

  const subsetOf = (address) => new URLSearchParams(address).get("subset");
  const trail = (address) => `origin:${subsetOf(address)}`;
  const origin = () => JSON.parse(sessionStorage[trail(ml.view.address)] ?? "null");

  /** The selections that led to the part on show. What picked them also picked its groups. */
  ml.selectionsMapped = () => origin()?.selections ?? [];

  const channel = ml.channel("remap", (answer, { address, selection }) => {
    if (answer.error) return ml.message(answer.error);
    if (answer.part) {
      const selections = [...ml.selectionsMapped(), selection];
      sessionStorage[trail(answer.part)] = JSON.stringify({ address, selection, selections });
      return ml.open(answer.part);
    }
    whole = answer.whole;
    ml.apply(answer.props);
    ml.byId("subset-note").hidden = !subsetOf(ml.view.address);
  });

  ml.on("tool:remap", async () => {
    await ml.atRest();
    channel.send({ address: ml.view.address, selection: ml.selection.token });
  });
  ml.on("tool:unmap", () => {
    // Who came by a link has no trail, and goes to the whole table.
    returning = origin();
    ml.open(returning?.address ?? whole);
  });
  ml.on("table", ({ address }) => {
    ml.byId("subset-note").hidden = true;
    if (subsetOf(address)) channel.send({ address });
    const token = returning?.address === address && returning.selection;
    if (token) setTimeout(() => ml.select({ token }));
    returning = null;
  });
})();
