// Background jobs that follow the settings: started, polled and cancelled through a channel.
(() => {
  const ml = window.mapperlab;
  const FIRST_POLL_MS = 150;
  const LONGEST_POLL_MS = 1000;

  /**
   * `isWanted()` says whether a job may start; one that is running is followed regardless.
   * `onAnswer` hears of each step. `extras()` are added to each request. `firstLabel` stands
   * beside the progress until the job names its own step. Returns a way to ask now.
   */
  ml.watch = (name, { isWanted, onAnswer, extras = () => ({}), firstLabel = "Starting" }) => {
    let watched = null;
    let running = false;
    let stopping = false;
    let timer = null;
    let pause = FIRST_POLL_MS;

    const channel = ml.channel(name, hear, { cancelSuperseded: false });

    function hear(answer, request) {
      if (answer.watched?.id !== watched?.id) pause = FIRST_POLL_MS;
      if (!answer.error) watched = answer.watched;
      running = answer.state === "running";
      showStatus(answer);
      if (request.address === ml.view.address && !answer.error) onAnswer(answer);
      if (running) timer = setTimeout(poll, (pause = Math.min(pause * 1.25, LONGEST_POLL_MS)));
    }

    // While a slider moves the server has better things to do; its rest brings the next request.
    function poll() {
      if (ml.isBusy()) timer = setTimeout(poll, LONGEST_POLL_MS);
      else ask();
    }

    function ask() {
      clearTimeout(timer);
      if (!ml.view || !(isWanted() || running)) return;
      channel.send(() => {
        const deed = stopping ? "stop" : isWanted() ? "start" : "follow";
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
    return ask;
  };
})();
