// The top bar's menus, and the switch between light and dark.
(() => {
  const ml = window.mapperlab;
  const root = document.documentElement;
  const openMenus = () => document.querySelectorAll(".menu[open]");

  document.addEventListener("click", ({ target }) => {
    for (const menu of openMenus()) menu.open = menu.contains(target) && !target.closest(".entry");
  });
  document.addEventListener("keydown", ({ key }) => {
    for (const menu of key === "Escape" ? openMenus() : []) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });

  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.theme ?? (prefersDark ? "dark" : "light");
  ml.on("tool:theme", () => {
    root.dataset.theme = localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
    ml.emit("theme");
  });
})();
