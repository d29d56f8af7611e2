// When Plotly fails to load, or takes over 30 seconds, Dash removes the plot and never tries again.
(() => {
  const ml = window.mapperlab;
  const notice = ml.element(
    "div",
    { className: "failure" },
    ml.element("p", { role: "alert" }, "The 3D view did not load."),
    ml.button("small", () => location.reload(), "Reload the page"),
  );

  ml.on("start", () => {
    const stage = ml.cloud.stage();
    const check = () => ml.byId("cloud") || notice.isConnected || stage.append(notice);
    new MutationObserver(check).observe(stage, { childList: true });
    check();
  });
})();
