// Asks for the arrows of time, and turns the slider of time into the selection.
(() => {
  const ml = window.mapperlab;
  const NONE = { arrows: [], stops: [] };
  const SETTINGS = ["order_by", "series_by", "window", "arrows"];
  let asked = null;
  let timeless = null;
  let scale = null;

  /** The last answer about the graph on screen. */
  ml.time = NONE;

  const orderKey = (view) => JSON.stringify([view.keys.table, SETTINGS.map((name) => ml.setting(name, view.address))]);
  const keyOf = (view) => orderKey(view) + view.keys.graph;

  const channel = ml.channel("time", (answer, request) => {
    if (request.key !== keyOf(ml.view)) return;
    if (answer.error) {
      asked = null;
      return answer.error.stopped || ml.message(answer.error);
    }
    if (answer.isTimeless) timeless = orderKey(ml.view);
    ml.apply(answer.props);
    ml.emit("arrows", (ml.time = { ...NONE, ...answer }));
    const next = JSON.stringify([ml.view.keys.table, answer.column]);
    if (next !== scale) wholeRange();
    scale = next;
  });

  function describe(ends) {
    const labels = ends.map((stop) => ml.time.stops[stop]?.[1] ?? "");
    ml.byId("time-span").textContent = labels.join(" to ");
    // Dash loads its sliders late.
    const thumbs = () => document.querySelectorAll("#time-slider [role=slider]");
    ml.once(() => thumbs().length === 2).then(() =>
      thumbs().forEach((thumb, end) => {
        thumb.setAttribute("aria-label", end ? "End of the range" : "Start of the range");
        thumb.setAttribute("aria-valuetext", labels[end]);
      }),
    );
  }

  function wholeRange() {
    if (!ml.time.stops.length) return;
    const value = [0, ml.time.stops.length - 1];
    ml.apply({ "time-slider": { value } });
    describe(value);
  }

  ml.callbacks.timeRange = (ends) => {
    const { column, stops } = ml.time;
    if (!stops.length || !ml.note("time-slider", "value", ends)) return;
    describe(ends);
    const [low, high] = ends.map((stop) => stops[stop][0]);
    const isWhole = ends[0] === 0 && ends[1] === stops.length - 1;
    const range = { tool: "range", column, low, high, narrow: false, isTime: true };
    queueMicrotask(() => ml.select(isWhole ? {} : range));
  };

  ml.on("view", (view) => {
    if (asked === keyOf(view)) return;
    asked = null;
    if (!ml.time.arrows.length) return;
    ml.apply({ "time-key": { children: [] } });
    ml.emit("arrows", (ml.time = { ...ml.time, arrows: [] }));
  });
  ml.on("settled", (address) => {
    if (!address || asked || timeless === orderKey(ml.view)) return;
    timeless = null;
    channel.send({ address, key: (asked = keyOf(ml.view)) });
  });
  // The slider must not claim a range once another view has set the selection.
  ml.on("pick", (pick) => pick.isTime || wholeRange());
})();
