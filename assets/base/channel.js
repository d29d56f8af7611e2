// Requests to Dash callbacks. Only one of a kind is in flight and only the newest waits behind it,
// so a drag cannot flood the server, and an old answer cannot land on a newer one.
(() => {
  const ml = window.mapperlab;
  const changingState = [];

  /**
   * `send` takes a request, or a function that makes one when its turn comes.
   * `onAnswer(answer, request)` gets errors too, as `answer.error`.
   * While a channel that `changesState` is busy, the page is not at rest.
   */
  ml.channel = (name, onAnswer, { cancelSuperseded = true, changesState = false } = {}) => {
    let waiting = null;
    let flying = false;

    // Straight to the callback's endpoint: for each call, Dash's renderer visits every component dozens of times.
    const post = (request) => async (job, signal) => {
      const ask = (more) => ml.ask("POST", `channels/${name}`, { ...request, job, ...more }, signal);
      if (!request.groupsKey) return ask();
      // Groups that have a key travel only if the server lacks them.
      const answer = await ask({ groups: undefined });
      return answer.error?.needsGroups ? ask() : answer;
    };

    async function takeOff() {
      if (flying || !waiting) return;
      const request = typeof waiting === "function" ? waiting() : waiting;
      [waiting, flying] = [null, true];
      const answer = await ml
        .job(post(request), () => cancelSuperseded && waiting)
        .catch((error) => ({ error: { text: error.message } }));
      flying = false;
      try {
        if (!(answer.error?.stopped && waiting)) onAnswer(answer, request);
      } finally {
        takeOff();
      }
    }

    const channel = {
      send(request) {
        waiting = request;
        takeOff();
      },
      get busy() {
        return flying || waiting !== null;
      },
    };
    if (changesState) changingState.push(channel);
    return channel;
  };

  /** Resolves once all that the user has done, down to a number just typed, is on screen. */
  ml.atRest = async () => {
    do {
      ml.emit("commit");
      await new Promise((resolve) => setTimeout(resolve, 20));
    } while (changingState.some((channel) => channel.busy));
  };
})();
