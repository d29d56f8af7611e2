// A second file's rows on the graph. Only the browser keeps the file, and sends it when it is needed.
(() => {
  const ml = window.mapperlab;
  const chooser = ml.element("input", { type: "file", hidden: true });
  const show = ml.graphOverlay("graph-placed");
  let cohort = null;

  /** The count of new rows in each node of the graph on screen, or null. */
  ml.placed = null;

  const link = (label, onclick) => ml.button("link", onclick, label);

  function post(suffix, { file, reading }, address, job, signal) {
    const form = new FormData();
    Object.entries({ file, reading, job }).forEach(([name, value]) => form.append(name, value));
    return ml.request("POST", `place.${suffix}?${address}`, form, signal);
  }

  async function place(file, reading = new URLSearchParams()) {
    await ml.atRest();
    if (!file || !ml.view) return;
    const { address, keys } = ml.view;
    const ask = async (...job) => (await post("json", { file, reading }, address, ...job)).json();
    const answer = await ml.job(ask).catch((error) => ({ question: { text: error.message, choices: [] } }));
    if (keys.rows !== ml.view.keys.rows) return;
    if (answer.question) {
      const choices = answer.question.choices.map(([label, values]) => {
        const answered = Object.entries(values).flatMap(([name, texts]) => texts.map((text) => [name, text]));
        return [label, () => place(file, new URLSearchParams([...reading, ...answered]))];
      });
      return ml.message({ text: `${file.name}: ${answer.question.text}`, choices });
    }
    ml.message(null);
    cohort = { file, reading, graph: keys.graph, ...answer };
    draw();
  }

  const dots = ({ radii, colour }) => (context, nodeAt) =>
    radii.forEach((radius, node) => {
      if (!radius) return;
      const { x, y } = nodeAt(node).position();
      Object.assign(context, { fillStyle: colour, strokeStyle: "#fff", lineWidth: Math.min(2.4, radius) });
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.stroke();
      context.fill();
    });

  function draw() {
    const isCurrent = cohort?.graph === ml.view.keys.graph;
    ml.placed = isCurrent ? cohort.counts : null;
    show(isCurrent ? dots(cohort) : null);
    const line = ml.byId("placed");
    if (!cohort) return line.replaceChildren();
    const { file, reading, summary, unplaced, notes } = cohort;
    const download = () => ml.download((...job) => post("csv", cohort, ml.view.address, ...job));
    const which = unplaced.length ? ` They are ${unplaced.join(", ")}${unplaced.at(-1) === "…" ? "" : "."}` : "";
    const state = isCurrent
      ? [`${[summary + which, ...notes].join(" ")} `, link("Download", download)]
      : ["The graph has changed. ", link("Place again", () => place(file, reading))];
    const dot = ml.element("span", { ariaHidden: true }, "● ");
    dot.style.color = cohort.colour;
    line.replaceChildren(dot, ml.element("b", {}, `${file.name}: `), ...state, link("Remove", remove));
  }

  function remove() {
    cohort = null;
    draw();
  }

  chooser.onchange = () => {
    place(chooser.files[0]);
    chooser.value = "";
  };
  ml.on("tool:place", () => chooser.click());
  ml.on("view", (_, { isNew }) => cohort && (isNew("rows") ? remove() : isNew("graph") && draw()));
})();
