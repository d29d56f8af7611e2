// Dash's dropdowns take the keyboard through an input that is hidden from screen readers, and
// leave their lists unnamed. The style sheet removes that input; this gives its part to the button,
// and names the button and its list.
(() => {
  function mend() {
    for (const button of document.querySelectorAll(".dash-dropdown[tabindex='-1']")) {
      const { id, labels } = button;
      button.tabIndex = 0;
      // Dash leaves the label out of the name, and puts the count first although it is shown last.
      button.setAttribute("aria-labelledby", `${labels[0].id} ${id}-value ${id}-value-count`);
    }
    for (const list of document.querySelectorAll(".dash-dropdown-content, .dash-dropdown-options")) {
      list.setAttribute("aria-label", "Choices");
    }
  }

  // An open list starts on its chosen entry, where typing would go nowhere.
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (!/^\S$/u.test(key) || ctrlKey || metaKey) return;
    target.closest?.(".dash-dropdown-content")?.querySelector(".dash-dropdown-search")?.focus();
  });
  // The dropdowns arrive a few at a time, and no event follows the last.
  new MutationObserver(mend).observe(document.body, { childList: true, subtree: true });
})();
