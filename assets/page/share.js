// Making a link to the view on screen.
(() => {
  const ml = window.mapperlab;
  const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
  const link = ml.element("input", { readOnly: true, ariaLabel: "Link to this view" });
  // The newest link, so that sharing the same view again stores nothing more.
  let last = null;
  let newestPress = 0;

  const say = (text) => (ml.byId("share-status").textContent = text);

  async function linkToView() {
    await ml.atRest();
    if (!ml.view) throw new Error("There is no graph to share yet.");
    const view = { address: ml.view.address, state: ml.snapshot() };
    const text = JSON.stringify(view);
    // A link dies with its table, so the server is asked even about one that is known.
    if (last?.text === text) await ml.ask("GET", `views/${last.id}`);
    else last = { text, ...(await ml.ask("POST", "views", view)) };
    return last;
  }

  async function share() {
    const press = ++newestPress;
    link.value = "";
    ml.byId("share-link").append(link);
    ml.byId("share-local").hidden = true;
    ml.byId("share-dialog").showModal();
    say("Saving the view…");
    try {
      const answer = await linkToView();
      if (press === newestPress) show(answer);
    } catch (error) {
      if (press === newestPress) say(`No link was made. ${error.message}`);
    }
  }

  function show({ url, exposed }) {
    const address = new URL(url, location.origin);
    link.value = address.href;
    link.select();
    say("");
    ml.byId("share-local").hidden = !LOOPBACK.test(address.hostname);
    ml.byId("share-reach").textContent = exposed
      ? `Others need the server's own name in place of ${address.hostname}.`
      : "The server accepts no connection from any other.";
  }

  async function copy() {
    if (!link.value) return;
    link.select();
    try {
      // Browsers offer navigator.clipboard only over HTTPS and on loopback.
      if (navigator.clipboard) await navigator.clipboard.writeText(link.value);
      else if (!document.execCommand("copy")) throw new Error();
      say("Copied.");
    } catch {
      say("The browser would not copy it. Press Ctrl+C.");
    }
  }

  const close = () => ml.byId("share-dialog").close();
  ml.on("tool:share", share);
  ml.on("tool:share-copy", copy);
  ml.on("tool:share-close", close);
  ml.on("tool:share-file", () => {
    close();
    ml.run({ export: "html" });
  });
})();
