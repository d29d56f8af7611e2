// Work on the server that may take a while: its progress is shown, and it can be cancelled.
(() => {
  const ml = window.mapperlab;
  const POLL_MS = 500;
  const SUPERSEDE_MS = 1000;
  const LOST_AFTER_POLLS = 10;
  const UNHEARD_MS = 5000;
  const WORKING = "Working";
  const jobs = new Map();

  ml.randomId = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
      byte.toString(16).padStart(2, "0"),
    ).join("");

  const cancel = (id) => ml.ask("POST", `jobs/${id}/cancel`).catch(() => {});
  const showProgress = () => ml.progress("jobs", [...jobs.values()].findLast((job) => job.status)?.status);

  async function poll(id) {
    const job = jobs.get(id);
    // Before asking, because a busy server is also slow to say what it is doing.
    job.status ??= { label: WORKING };
    showProgress();
    const status = await ml.ask("GET", `jobs/${id}`).catch(() => null);
    if (!jobs.has(id)) return;
    job.misses = status ? 0 : job.misses + 1;
    if (job.misses >= LOST_AFTER_POLLS) return job.lost.abort();
    if (job.isSuperseded() && performance.now() - job.started > SUPERSEDE_MS) cancel(id);
    job.status = { label: status?.label || WORKING, share: status?.share };
    job.timer = setTimeout(poll, POLL_MS, id);
    showProgress();
  }

  /** The result of `work(id, signal)`, which names the job to the server. A lost server aborts it. */
  ml.job = async (work, isSuperseded = () => false) => {
    const [id, lost] = [ml.randomId(), new AbortController()];
    const job = { isSuperseded, lost, started: performance.now(), misses: 0 };
    job.timer = setTimeout(poll, POLL_MS, id);
    jobs.set(id, job);
    try {
      return await work(id, lost.signal);
    } finally {
      clearTimeout(job.timer);
      jobs.delete(id);
      showProgress();
    }
  };

  ml.idle = () => jobs.size === 0;
  ml.on("tool:cancel", () =>
    jobs.forEach(async ({ lost }, id) => {
      const unheard = setTimeout(() => lost.abort(), UNHEARD_MS);
      await cancel(id);
      clearTimeout(unheard);
    }),
  );
})();
