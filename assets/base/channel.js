// Requests to Dash callbacks. Only one of a kind is in flight and only the newest waits behind it,
// so a drag cannot flood the server, and an old answer cannot land on a newer one.
(() => {
  const ml = window.mapperlab;
  const POLL_MS = 500;
  const SUPERSEDE_MS = 1000;
  const LOST_AFTER_POLLS = 10;
  const LOST = { text: "The server did not answer. Check that it is running, then try again." };
  const flights = new Map();

  const randomId = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
      byte.toString(16).padStart(2, "0"),
    ).join("");

  const cancel = (job) => fetch(ml.url(`jobs/${job}/cancel`), { method: "POST" }).catch(() => {});

  function showProgress() {
    const slow = [...flights.values()].findLast((flight) => flight.status);
    ml.progress("jobs", slow?.status);
  }

  async function poll(job) {
    const status = await fetch(ml.url(`jobs/${job}`))
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    const flight = flights.get(job);
    if (!flight) return;
    flight.misses = status ? 0 : flight.misses + 1;
    if (flight.misses >= LOST_AFTER_POLLS) return land({ job, error: LOST });
    if (flight.superseded() && performance.now() - flight.started > SUPERSEDE_MS) cancel(job);
    flight.status = { label: status?.label || "Working", share: status?.share };
    flight.timer = setTimeout(poll, POLL_MS, job);
    showProgress();
  }

  function land(answer) {
    const flight = flights.get(answer.job);
    if (!flights.delete(answer.job)) return;
    clearTimeout(flight.timer);
    showProgress();
    flight.finish(answer);
  }

  /**
   * `send` takes a request, or a function that makes one when its turn comes.
   * `onAnswer(answer, request)` gets errors too, as `answer.error`.
   */
  ml.channel = (name, onAnswer, { cancelSuperseded = true } = {}) => {
    let waiting = null;
    let flying = false;

    function takeOff() {
      if (flying || !waiting) return;
      const job = randomId();
      const request = { ...(typeof waiting === "function" ? waiting() : waiting), job };
      [waiting, flying] = [null, true];
      flights.set(job, {
        started: performance.now(),
        misses: 0,
        timer: setTimeout(poll, POLL_MS, job),
        superseded: () => cancelSuperseded && waiting !== null,
        finish(answer) {
          flying = false;
          try {
            if (!(answer.error?.stopped && waiting)) onAnswer(answer, request);
          } finally {
            takeOff();
          }
        },
      });
      ml.set(`${name}-request`, { data: request });
    }

    return {
      send(request) {
        waiting = request;
        takeOff();
      },
      get busy() {
        return flying || waiting !== null;
      },
    };
  };

  ml.idle = () => flights.size === 0;
  ml.callbacks.receive = (answer) => queueMicrotask(() => land(answer));
  ml.on("tool:cancel", () => [...flights.keys()].forEach(cancel));
})();
