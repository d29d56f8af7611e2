// A grid of buttons is one stop for Tab, and the arrow keys move within it.
window.mapperlab.buttonGrid = (className, lines) => {
  const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  lines.forEach((buttons, line) =>
    buttons.forEach((button, column) => {
      button.tabIndex = line || column ? -1 : 0;
      button.onkeydown = (event) => {
        if (!(event.key in ARROWS)) return;
        const [down, right] = ARROWS[event.key];
        event.preventDefault();
        lines[line + down]?.[column + right]?.focus();
      };
    }),
  );
  const grid = window.mapperlab.element("div", { className }, ...lines.flat());
  grid.style.setProperty("--columns", lines[0].length);
  return grid;
};
