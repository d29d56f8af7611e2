// The menu of the tables that this browser uploaded. Their names are written as text.
(() => {
  const ml = window.mapperlab;
  const UNITS = ["bytes", "kB", "MB", "GB"];
  const NONE = "The tables that you upload appear here, and in no one else's list.";

  const shown = (key = "data") => new URLSearchParams(ml.view?.address).get(key) ?? "";
  const note = (text) => ml.element("p", { className: "help" }, text);

  function describe({ size, created, annotates }) {
    const power = Math.min(Math.floor(Math.log10(size || 1) / 3), UNITS.length - 1);
    const when = new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const role = annotates ? `Annotates ${annotates} · ` : "";
    return `${role}${Number((size / 1000 ** power).toPrecision(3))} ${UNITS[power]} · ${when}`;
  }

  function entry(table) {
    const name = ml.element("b", {}, table.name);
    const facts = ml.element("span", {}, describe(table));
    const open = ml.button("entry", () => ml.open(table.url.split("?").at(-1)), [name, facts]);
    const remove = ml.button("small", () => confirmed(table) && erase(table), "Delete", { ariaLabel: `Delete ${table.name}` });
    return ml.element("div", { className: "row" }, open, remove);
  }

  const confirmed = ({ name, annotates }) =>
    confirm(
      `Delete ${name} from the server?\n\nEvery link to it will stop working, for everyone.` +
        (annotates ? "" : " Any annotations that were added to it are deleted too."),
    );

  async function erase(table) {
    try {
      await ml.ask("DELETE", `tables/${table.id}`);
      ml.emit("deleted", table.id);
      if (table.id === shown()) ml.open("");
      else if (table.id === shown("join")) ml.open(`data=${shown()}`);
    } catch (error) {
      ml.message({ text: error.message });
    }
    await list();
  }

  async function list() {
    const entries = await ml.ask("GET", `tables?open=${encodeURIComponent(shown())}`).then(
      ({ tables }) => (tables.length ? tables.map(entry) : [note(NONE)]),
      (error) => [note(error.message)],
    );
    ml.byId("recent").querySelector(".entries").replaceChildren(...entries);
  }

  ml.on("start", () => {
    const menu = ml.byId("recent");
    menu.addEventListener("toggle", () => menu.open && list());
  });
})();
