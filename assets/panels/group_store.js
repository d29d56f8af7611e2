// Where this browser keeps groups. They are filed under the table's rows. A shared link shows a
// list of its own, which starts as the sender's; what is edited there is filed under the rows too.
(() => {
  const ml = window.mapperlab;
  const PREFIX = "groups:";
  const MINE = " (mine)";

  const read = (key) => JSON.parse(localStorage.getItem(key) ?? "[]");
  const keysOf = (table) => Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}${table}:`));
  const plainName = ({ name }) => name.replaceAll(MINE, "");
  const without = (groups, others) =>
    groups.filter((a) => !others.some((b) => a.rows === b.rows && plainName(a) === plainName(b)));

  function write(key, groups) {
    try {
      if (groups.length) localStorage.setItem(key, JSON.stringify(groups));
      else localStorage.removeItem(key);
      return true;
    } catch {
      ml.message({ text: "This browser has no room to keep these groups. Share or export them." });
      return false;
    }
  }

  /** Both lists in one. Where two groups have one name, the later is renamed. */
  ml.mergedGroups = (groups, more) => {
    const merged = [...groups];
    for (const group of without(more, groups)) {
      let { name } = group;
      while (merged.some((other) => other.name === name)) name += MINE;
      merged.push({ ...group, name });
    }
    return merged;
  };

  /** The groups of a view. `key` is the same for all views that show the same list. */
  ml.groupStore = ({ address, reading, state }) => {
    const query = new URLSearchParams(address);
    const [table, link] = [query.get("data"), query.get("view") ?? ""];
    const own = `${PREFIX}${table}:${reading}`;
    const key = link ? `${own}:link=${link}` : own;

    // The first release filed groups under the link and the reading options as they were spelled.
    const options = ["sheet", "skip_rows", "header", "transpose"].map((name) => query.get(name) ?? "");
    for (const old of keysOf(table)) {
      const [, , oldLink, ...oldOptions] = old.split(":");
      if (oldOptions.join(":") !== options.join(":")) continue;
      if (oldLink) write(`${own}:link=${oldLink}`, read(old));
      if (write(own, ml.mergedGroups(read(own), read(old)))) localStorage.removeItem(old);
    }
    if (state) write(key, state.groups ?? []);

    return {
      key,
      read: () => read(key),
      write(groups) {
        const before = read(key);
        write(key, groups);
        if (!link) return;
        const remaining = without(read(own), without(before, groups));
        write(own, ml.mergedGroups(remaining, without(groups, before)));
      },
      /** The user's own groups that the link's list lacks. */
      unlisted: () => without(read(own), read(key)),
      /** Whether the file has groups among the rows of another sheet, header or orientation. */
      hasOthers: () => keysOf(table).some((other) => other !== own && !other.startsWith(`${own}:`)),
    };
  };

  ml.on("deleted", (table) => keysOf(table).forEach((key) => localStorage.removeItem(key)));
})();
