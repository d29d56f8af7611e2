// Requests to the server, which answers JSON.
(() => {
  const ml = window.mapperlab;
  // What a proxy answers for a server that is down.
  const NO_SERVER = [502, 503, 504];

  ml.NO_ANSWER = "The server did not answer. Check that it is running, then try again.";

  function lost() {
    throw new Error(ml.NO_ANSWER);
  }

  /** Why a request failed, from its status and its JSON, if it has any. Status 0 is no answer. */
  ml.failure = (status, answer) => {
    if (answer?.error) return answer.error;
    if (!status || NO_SERVER.includes(status)) return ml.NO_ANSWER;
    return status === 413 ? "That is more than the proxy before the server accepts." : `The server answered ${status}.`;
  };

  /** The response, or an Error whose message is fit to show. */
  ml.request = async (method, path, body, signal) => {
    const asJson = () => ({ body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
    const content = body instanceof FormData ? { body } : body && asJson();
    // Against the origin, because fetch refuses an address that holds a password.
    const address = new URL(ml.url(path), location.origin);
    const response = await fetch(address, { method, signal, ...content }).catch(lost);
    if (response.ok) return response;
    throw new Error(ml.failure(response.status, await response.json().catch(() => null)));
  };

  ml.ask = async (...request) => (await ml.request(...request)).json().catch(lost);
})();
