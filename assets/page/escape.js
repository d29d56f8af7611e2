// Escape undoes the nearest thing: an open menu, then what is being typed, then the selection.
(() => {
  const ml = window.mapperlab;
  const OPEN = "dialog[open], .menu[open], [role=dialog]";
  const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
  // The text of the focused box before the present edit, or null if there is no edit.
  let unedited = null;

  function cancelEdit(box) {
    if (unedited === null) return box.blur();
    // Through the prototype and with an event, or React would not notice the new text.
    setValue.call(box, unedited);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    unedited = null;
  }

  addEventListener("beforeinput", ({ target }) => (unedited ??= target.value), true);
  addEventListener("focusin", () => (unedited = null), true);
  // On the way down, while a menu that this press will close is still open.
  addEventListener(
    "keydown",
    ({ key, target, isComposing }) => {
      if (key === "Enter") unedited = null;
      if (key !== "Escape" || isComposing || document.querySelector(OPEN)) return;
      if (target.type === "text") cancelEdit(target);
      else ml.select({});
    },
    true,
  );
})();
