// The name that the selection would get as a group, offered in the box for its name.
(() => {
  const ml = window.mapperlab;
  const UNNAMED = "Name the selection";
  let asked = null;

  const offer = (placeholder) => ml.apply({ "group-name": { placeholder } });
  const channel = ml.channel("group-name", ({ name }, request) => {
    if (JSON.stringify(request) === asked) offer(name ?? UNNAMED);
  });

  function ask() {
    if (ml.tab !== "selection" || !ml.view) return;
    const request = { address: ml.view.address, selection: ml.selection.token, taken: ml.groups.map(({ name }) => name) };
    if (asked === (asked = JSON.stringify(request))) return;
    if (request.selection) channel.send(request);
    else offer(UNNAMED);
  }

  for (const event of ["selection", "groups", "tab"]) ml.on(event, ask);
})();
