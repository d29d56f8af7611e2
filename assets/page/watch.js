// Background jobs that follow the settings: started, polled and cancelled through a channel.
(() => {
  const ml = window.mapperlab;
  const FIRST_POLL_MS = 150;
  const LONGEST_POLL_MS = 1000;
  const NEARLY_DONE = 0.75;

  /**
   * `isWanted()` says whether a job may start; one that is running is followed regardless.
   * `onAnswer` hears of each step, and `onState` of errors and outdated steps too. `extras()` are
   * added to each request. `firstLabel` stands beside the progress until the job names its own step.
   * A job that `givesWay` is dropped while the user waits for the stability map.
   * Returns a way to ask now.
   */
  ml.watch = (name, options) => {
    const { isWanted, onAnswer, onState, givesWay, extras = () => ({}), firstLabel = "Starting" } = options;
    let watched = null;
    let running = false;
    let stopping = false;
    let timer = null;
    let pause = FIRST_POLL_MS;

    const isHeldBack = () => givesWay && ml.isMapAwaited();
    const mayStart = () => isWanted() && !isHeldBack();
    const channel = ml.channel(name, hear, { cancelSuperseded: false });

    function hear(answer, request) {
      if (answer.watched !== watched) pause = FIRST_POLL_MS;
      if (!answer.error) watched = answer.watched;
      running = answer.state === "running";
      showStatus(answer);
      onState?.(answer.state);
      if (request.address === ml.view.address && !answer.error) onAnswer(answer);
      pause = answer.share > NEARLY_DONE ? FIRST_POLL_MS : Math.min(pause * 1.25, LONGEST_POLL_MS);
      if (running) timer = setTimeout(poll, pause);
    }

    // While a slider moves the server has better things to do; its rest brings the next request.
    function poll() {
      if (ml.isBusy()) timer = setTimeout(poll, LONGEST_POLL_MS);
      else ask();
    }

    function ask() {
      clearTimeout(timer);
      if (!ml.view || !(mayStart() || running)) return;
      channel.send(() => {
        const deed = stopping ? "stop" : isHeldBack() ? "drop" : isWanted() ? "start" : "follow";
        stopping = false;
        return { address: ml.view.address, watched, do: deed, ...extras() };
      });
    }

    function stop() {
      stopping = true;
      ask();
    }

    function restart() {
      watched = null;
      ask();
    }

    function showStatus({ state, label, share, message, error }) {
      const box = ml.byId(`${name}-status`);
      if (!box) return;
      box.dataset.state = error ? "failed" : (state ?? "idle");
      if (state !== "running") {
        const text = ml.element("span", { className: "help" }, error?.text ?? message ?? "");
        const broken = error || state === "stopped" || state === "failed";
        return box.replaceChildren(text, ...(broken ? [ml.button("small", restart, "Start again")] : []));
      }
      // The button stays the same element, so that a click in the middle of a poll is not lost.
      if (!box.querySelector("progress")) {
        const bar = ml.element("progress", { ariaLabel: "Progress" });
        box.replaceChildren(ml.element("span", { className: "help" }), bar, ml.button("small", stop, "Cancel"));
      }
      box.firstChild.textContent = `${label || firstLabel}…`;
      box.querySelector("progress").value = share;
    }

    ml.on("settled", ask);
    ml.on("tab", ask);
    if (givesWay) ml.on("map-awaited", ask);
    return ask;
  };
})();
