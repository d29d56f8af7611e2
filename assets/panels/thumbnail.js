// A small picture of the graph at the map's hovered cell.
(() => {
  const ml = window.mapperlab;
  const MOST_NODES = 1500;
  const MOST_EDGES = 20000;
  const REST_MS = 60;
  let wanted = null;
  let timer = null;

  const channel = ml.channel("thumbnail", (answer, request) => {
    if (request.address === wanted && !answer.error) preview(answer);
  });

  const preview = (drawing) => ml.paintThumbnail(ml.byId("stability-thumbnail"), drawing);

  /** Show the graph that `changes` would give. `cell` holds its counts, if they are known. */
  ml.thumbnail = (changes, cell, caption) => {
    const query = new URLSearchParams(ml.view.address);
    for (const [name, value] of Object.entries(changes)) query.set(name, value);
    const drawable = cell?.nodes <= MOST_NODES && cell.edges <= MOST_EDGES;
    const aside = cell?.nodes && !drawable ? " (too large to preview)" : "";
    ml.byId("stability-caption").textContent = caption + aside;
    if (wanted === query.toString()) return;
    clearTimeout(timer);
    preview(null);
    wanted = drawable ? query.toString() : null;
    if (wanted) timer = setTimeout(() => channel.send({ address: wanted, shown: ml.view.address, ...ml.colourSources() }), REST_MS);
  };

  // A preview is of the settings that were in force when it was asked for.
  ml.on("view", (_, { isNew }) => {
    if (!isNew("graph") || document.querySelector("#stability-map button:hover, #stability-map :focus")) return;
    wanted = null;
    preview(null);
    ml.byId("stability-caption").textContent = "Point at a cell to see its graph.";
  });
})();
