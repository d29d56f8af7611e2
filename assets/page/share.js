// Making a link to the view on screen, and opening one.
(() => {
  const ml = window.mapperlab;
  const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
  const link = ml.element("input", { readOnly: true, ariaLabel: "Link to this view" });
  // The newest view that was asked for, so that sharing it again stores nothing more.
  let last = null;

  const say = (text) => (ml.byId("share-status").textContent = text);

  async function share() {
    if (!ml.view) return;
    const view = { address: ml.view.address, state: ml.snapshot() };
    const text = JSON.stringify(view);
    if (last?.text !== text) last = { text, answer: ml.ask("POST", "views", view) };
    const asked = last;
    link.value = "";
    ml.byId("share-link").append(link);
    ml.byId("share-dialog").showModal();
    say("Saving the view…");
    try {
      const answer = await asked.answer;
      if (asked === last) show(answer);
    } catch (error) {
      if (asked !== last) return;
      last = null;
      say(`No link was made. ${error.message}`);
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

  // A link names a view and nothing else; once it is open, the address spells everything out.
  ml.on("view", async (view, { request }) => {
    const asked = new URLSearchParams(request.address);
    if (!asked.get("view") || asked.get("data")) return;
    try {
      const { state } = await ml.ask("GET", `views/${asked.get("view")}`);
      if (ml.view.address === view.address) ml.restore(state);
    } catch (error) {
      ml.message({ text: error.message });
    }
  });
})();
