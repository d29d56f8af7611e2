// The other views: a button for each, with its thumbnail.
(() => {
  const ml = window.mapperlab;
  const viewOf = new WeakMap();
  let origin = null;

  const paint = (canvas) => ml.paintThumbnail(canvas, viewOf.get(canvas.parentElement).drawing);
  const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => paint(target)));

  function newCard() {
    const canvas = ml.element("canvas", { ariaHidden: "true" });
    const texts = [ml.element("strong"), ml.element("span", { className: "help" })];
    const onclick = () => ml.change(viewOf.get(card).changes);
    const card = ml.element("button", { type: "button", onclick }, canvas, ...texts);
    resizes.observe(canvas);
    return card;
  }

  // The buttons stay the same elements, so that neither a click nor the focus is lost to a poll.
  function show(views) {
    const list = ml.byId("views-list");
    for (const card of [...list.children].slice(views.length)) {
      resizes.unobserve(card.firstChild);
      card.remove();
    }
    views.forEach((view, at) => {
      const card = list.children[at] ?? list.appendChild(newCard());
      const [canvas, title, about] = card.children;
      viewOf.set(card, view);
      [card.title, title.textContent, about.textContent] = [view.summary, view.title, view.about];
      card.setAttribute("aria-current", view.isShown);
      paint(canvas);
    });
  }

  ml.watch("views", {
    isWanted: () => ml.tab === "views",
    extras: () => ({ origin, ...ml.colourSources() }),
    onAnswer(answer) {
      origin = answer.origin;
      show(answer.views);
    },
  });

  // Another table's settings must not be there to click.
  ml.on("table", () => show([]));
})();
