// The line that says what is wrong with the graph.
(() => {
  const ml = window.mapperlab;
  let examined = null;

  const channel = ml.channel("diagnosis", (answer, request) => {
    if (request.graph !== ml.view.keys.graph) return;
    if (answer.error) examined = null;
    ml.apply(answer.props ?? { diagnosis: { children: [] } });
  });

  ml.on("view", (_, { isNew }) => isNew("graph") && (examined = null));
  ml.on("settled", (address) => {
    if (!address || examined === ml.view.keys.graph) return;
    examined = ml.view.keys.graph;
    channel.send({ address, graph: examined });
  });
})();
