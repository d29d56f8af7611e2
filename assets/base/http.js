// The server's plain routes, which answer JSON.
(() => {
  const ml = window.mapperlab;

  /** The answer, or an Error whose message is fit to show. */
  ml.ask = async (method, path, body) => {
    const content = body && {
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json" },
    };
    // Against the origin, because fetch refuses an address that holds a password.
    const address = new URL(ml.url(path), location.origin);
    const response = await fetch(address, { method, ...content }).catch(() => null);
    if (!response) throw new Error("The server did not answer. Check that it is running.");
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return answer;
    throw new Error(answer.error ?? `The server answered ${response.status}.`);
  };
})();
