// Messages, progress and the tooltip. All of it is written as text, never as markup.
(() => {
  const ml = window.mapperlab;
  const running = new Map();

  /** Show `{text, choices}`, or nothing. A choice is a label, and an action or settings to change. */
  ml.message = (error) => {
    const box = ml.byId("message");
    if (!error) return box.replaceChildren();
    const choices = (error.choices ?? []).map(([label, choice]) =>
      ml.button("small primary", typeof choice === "function" ? choice : () => ml.change(choice), label),
    );
    const dismiss = ml.button("small", () => ml.message(null), "Dismiss");
    box.replaceChildren(
      ml.element("p", {}, error.text),
      ml.element("div", { className: "buttons" }, ...choices, dismiss),
    );
    ml.emit("message");
  };

  /** Show `{label, share}` for a piece of work, or with no status end it. */
  ml.progress = (work, status) => {
    if (status) running.set(work, status);
    else if (!running.delete(work)) return;
    const box = ml.byId("progress");
    const shown = [...running.values()].at(-1);
    box.hidden = !shown;
    if (!shown) return;
    const bar = box.querySelector("progress");
    box.querySelector("span").textContent = `${shown.label}…`;
    bar.setAttribute("aria-label", shown.label);
    if (shown.share) bar.value = shown.share;
    else bar.removeAttribute("value");
  };

  /** Show lines of text, then any `elements`, beside a point of the window. No lines hide them. */
  ml.tooltip = (lines, x, y, elements = []) => {
    const tip = ml.byId("tooltip");
    tip.hidden = !lines;
    if (!lines) return ml.emit("tooltip hidden");
    tip.replaceChildren(lines.join("\n"), ...elements);
    // Near the window's edge, it would be measured at the width that is left there.
    tip.style.left = 0;
    tip.style.left = `${Math.min(x + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.min(y + 14, innerHeight - tip.offsetHeight - 8)}px`;
  };

  ml.counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  ml.define("error", (error) => ml.message(error));
})();
