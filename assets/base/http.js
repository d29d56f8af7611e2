// Requests to the server, which answers JSON.
(() => {
  const ml = window.mapperlab;

  function lost() {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  }

  /** The response, or an Error whose message is fit to show. */
  ml.request = async (method, path, body, signal) => {
    const content = body && {
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json" },
    };
    // Against the origin, because fetch refuses an address that holds a password.
    const address = new URL(ml.url(path), location.origin);
    const response = await fetch(address, { method, signal, ...content }).catch(lost);
    if (response.ok) return response;
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `The server answered ${response.status}.`);
  };

  ml.ask = async (...request) => (await ml.request(...request)).json().catch(lost);
})();
