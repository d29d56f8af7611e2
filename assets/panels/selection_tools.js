// The tools of the Selection panel. Each is a pick, so it waits its turn behind earlier clicks.
(() => {
  const ml = window.mapperlab;
  const NEED_A_SELECTION = ["component", "flare", "community", "neighbours", "path", "narrow"]
    .map((tool) => `select-${tool}`)
    .concat("save-group", "remap");
  const value = (id) => ml.byId(id).value;

  ml.resolution = () => Number(value("community-resolution"));
  ml.define("extend", (tool) => ml.select({ tool, resolution: ml.resolution() }));

  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.form) return;
    event.preventDefault();
    ml.emit(`submit:${event.target.dataset.form}`, event.submitter);
  });
  ml.on("submit:search", () => ml.select({ tool: "search", text: value("row-search") }));
  ml.on("submit:range", (button) =>
    ml.select({
      tool: "range",
      column: window.dash_component_api.getLayout("range-column").props.value ?? null,
      low: value("range-low"),
      high: value("range-high"),
      narrow: button?.name === "narrow",
    }),
  );

  function enable() {
    for (const id of NEED_A_SELECTION) ml.byId(id).disabled = !ml.selection.count;
  }
  ml.on("selection", enable);
  ml.on("tab", enable);
  ml.on("table", ({ address }) => {
    ml.set("range-address", { data: address });
    if (window.dash_component_api.getLayout("range-column").props.value) {
      ml.set("range-column", { value: null });
    }
  });
})();
