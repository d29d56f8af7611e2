// Dash's dropdowns take the keyboard through an input that is hidden from screen readers, and
// leave their lists unnamed. The style sheet removes that input; this gives its part to the button.
(() => {
  const ml = window.mapperlab;

  function mend() {
    for (const button of document.querySelectorAll(".dash-dropdown[tabindex='-1']")) button.tabIndex = 0;
    for (const list of document.querySelectorAll(".dash-dropdown-content, .dash-dropdown-options")) {
      list.setAttribute("aria-label", "Choices");
    }
  }

  // An open list starts on its chosen entry, where typing would go nowhere.
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (!/^\S$/u.test(key) || ctrlKey || metaKey) return;
    target.closest?.(".dash-dropdown-content")?.querySelector(".dash-dropdown-search")?.focus();
  });
  ml.on("settled", mend);
  ml.once(() => document.querySelector(".dash-dropdown")).then(mend);
  addEventListener("focusin", () => requestAnimationFrame(mend));
})();
