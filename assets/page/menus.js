// The top bar's menus, and the switch between light and dark.
(() => {
  const ml = window.mapperlab;
  const root = document.documentElement;
  const openMenus = () => document.querySelectorAll(".menu[open]");

  function close(menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }

  document.addEventListener("click", ({ target }) => {
    for (const menu of openMenus()) {
      if (!menu.contains(target)) menu.open = false;
      else if (target.closest(".entry")) close(menu);
    }
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") openMenus().forEach(close);
  });
  document.addEventListener("keyup", ({ key, target }) => {
    for (const menu of key === "Tab" ? openMenus() : []) menu.open = menu.contains(target);
  });

  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.theme ?? (prefersDark ? "dark" : "light");
  ml.on("tool:theme", () => {
    root.dataset.theme = localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
    ml.emit("theme");
  });
})();
