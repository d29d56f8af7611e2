// The saved groups and the supported features, which only the browser knows and the server colours by.
(() => {
  const ml = window.mapperlab;
  let colouredWith = null;
  let keyed = null;

  const isColour = (name) => ml.setting("color")[0] === name;
  const sourcesText = ({ groupsKey, features }) => JSON.stringify([groupsKey, features]);

  ml.supportedFeatures = () => ml.verdict && { graph: ml.view.keys.graph, found: ml.verdict.outlines };

  /** The groups, with the key under which the server remembers them. Each edit gets a new key. */
  ml.keyedGroups = () => {
    if (!ml.groups.length) return {};
    if (keyed?.groups !== ml.groups) keyed = { groups: ml.groups, groupsKey: ml.randomId() };
    return keyed;
  };

  /** What to add to a request that draws a graph. */
  ml.colourSources = () => ({
    ...(isColour("saved_groups") && ml.keyedGroups()),
    features: isColour("supported_features") ? ml.supportedFeatures() : null,
  });

  function recolour() {
    if (!ml.view || ml.isBusy() || !["saved_groups", "supported_features"].some(isColour)) return;
    if (colouredWith !== (colouredWith = sourcesText(ml.colourSources()))) ml.redraw();
  }

  ml.on("view", (_, { request }) => (colouredWith = sourcesText(request)));
  // Deferred, because a view that is still being shown may have caused the event.
  for (const event of ["settled", "groups", "verdict"]) ml.on(event, () => setTimeout(recolour));
})();
