// Requests to Dash callbacks. Only one of a kind is in flight and only the newest waits behind it,
// so a drag cannot flood the server, and an old answer cannot land on a newer one.
(() => {
  const ml = window.mapperlab;

  /** Posted as Dash's renderer would, which for each call visits every component dozens of times. */
  async function call(name, request, signal) {
    const [input, output] = [`${name}-request`, `${name}-answer`];
    const body = {
      inputs: [{ id: input, property: "data", value: request }],
      changedPropIds: [`${input}.data`],
      output: `${output}.data`,
      outputs: { id: output, property: "data" },
    };
    const { response } = await ml.ask("POST", "_dash-update-component", body, signal);
    return response[output].data;
  }

  /**
   * `send` takes a request, or a function that makes one when its turn comes.
   * `onAnswer(answer, request)` gets errors too, as `answer.error`.
   */
  ml.channel = (name, onAnswer, { cancelSuperseded = true } = {}) => {
    let waiting = null;
    let flying = false;

    async function takeOff() {
      if (flying || !waiting) return;
      const request = typeof waiting === "function" ? waiting() : waiting;
      [waiting, flying] = [null, true];
      const answer = await ml
        .job((job, signal) => call(name, { ...request, job }, signal), () => cancelSuperseded && waiting)
        .catch((error) => ({ error: { text: error.message } }));
      flying = false;
      try {
        if (!(answer.error?.stopped && waiting)) onAnswer(answer, request);
      } finally {
        takeOff();
      }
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
})();
