// A case study opens once the server has its file.
(() => {
  const ml = window.mapperlab;
  const fetching = ml.channel("study", ({ error }, { name }) =>
    error ? ml.message(error) : ml.open(`data=${name}`),
  );
  ml.define("study", (name) => fetching.send({ name }));
})();
