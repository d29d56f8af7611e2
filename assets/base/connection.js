// While the page says that the server did not answer, it watches for the server to come back.
(() => {
  const ml = window.mapperlab;
  const PROBE_MS = 1500;
  let watching = false;

  const isOnShow = () => ml.byId("message").textContent.includes(ml.NO_ANSWER);
  const isUp = () => ml.request("GET", "healthz").then(() => true, () => false);

  ml.on("message", async () => {
    if (watching) return;
    watching = true;
    // If the server was never seen down, only one request failed, and its message should stay.
    let wasDown = false;
    while (isOnShow() && !(await isUp())) {
      wasDown = true;
      await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
    }
    watching = false;
    if (!wasDown || !isOnShow()) return;
    ml.message(null);
    ml.emit("reconnected");
  });
})();
