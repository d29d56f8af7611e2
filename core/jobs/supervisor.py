"""The work that a request waits for: queued fairly, watched, and stopped when it should be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic

from mapperlab.core.errors import StoppedError
from mapperlab.core.jobs.board import Board
from mapperlab.core.jobs.job import Job, current_job, running
from mapperlab.core.jobs.limits import memory_limit, memory_used, out_of_memory, out_of_time
from mapperlab.core.jobs.slots import Slots
from mapperlab.core.jobs.threads import Executor
from mapperlab.core.jobs.visitor import current_visitor
from mapperlab.core.storage.options import ServerOptions

# A job looks at the board this often, so one that ends sooner never touches the disk.
_LOOK_SECONDS = 0.1
# Memory is the whole process's: a quick job is not the one to blame for it.
_QUICK_SECONDS = 0.5
# Only the page that made a job's id knows it, so there is one watcher.
_PAGE = "page"
QUEUED = "Waiting for other work on the server"


class CancelledError(StoppedError):
    """Nobody waits for the result any more."""


class Supervisor:
    """Setting `closing` stops every job."""

    def __init__(
        self,
        options: ServerOptions,
        board: Board,
        executor: Executor,
        free_memory: Callable[[], None],
    ) -> None:
        self.options = options
        self.board = board
        self.closing = False
        self._executor = executor
        self._free_memory = free_memory
        self._memory_limit = memory_limit(options)
        self._slots = Slots(options.max_jobs, options.max_visitor_jobs)

    @contextmanager
    def run(self, job_id: str | None = None) -> Iterator[None]:
        """Supervise the block. A job with an id must be polled, or it is abandoned.

        Inside another job, the block is simply part of that job.
        """
        if current_job().check:
            yield
            return
        watch = _Watch(self, job_id)
        job = Job(self._executor, watch.check, watch.report, self._memory_limit)
        try:
            with self._slots.hold(watch.visitor.id, watch.wait), running(job):
                watch.report("", 0.0)
                yield
        except MemoryError:
            self._free_memory()
            raise out_of_memory(self._memory_limit) from None
        finally:
            if job_id and watch.posted:
                self.board.remove(job_id)

    def poll(self, job_id: str) -> dict[str, object]:
        """The job's `label` and `share`. Asking is what keeps it alive."""
        self.board.open(job_id)
        self.board.watch(job_id, _PAGE)
        return self.board.status(job_id)

    def cancel(self, job_id: str) -> None:
        self.board.open(job_id)
        self.board.leave(job_id, _PAGE)

    def check_memory(self) -> None:
        if memory_used() > self._memory_limit:
            self._free_memory()
            if memory_used() > self._memory_limit:
                raise out_of_memory(self._memory_limit)


class _Watch:
    """One job. Any of its threads may call `check`; once stopped, it stays stopped."""

    def __init__(self, supervisor: Supervisor, job_id: str | None) -> None:
        if job_id is not None:
            supervisor.board.folder(job_id)
        self.visitor = current_visitor.get()
        self.posted = False
        self._supervisor = supervisor
        self._id = job_id
        self._started = monotonic()
        self._next_look = self._started + _LOOK_SECONDS
        self._progress = ("", 0.0)
        self._verdict: StoppedError | None = None
        self._lock = Lock()

    def wait(self) -> None:
        self.report(QUEUED, 0.0)
        self.check()

    def report(self, label: str, share: float) -> None:
        # A step that follows may be long and silent, so a new label is posted at once.
        is_news = self.posted and label != self._progress[0]
        self._progress = (label, float(share))
        if is_news:
            self._post()

    def check(self) -> None:
        if monotonic() >= self._next_look:
            with self._lock:
                self._next_look = monotonic() + _LOOK_SECONDS
                try:
                    self._look(monotonic() - self._started)
                except StoppedError as verdict:
                    self._verdict = self._verdict or verdict
        if self._verdict:
            raise self._verdict

    def _look(self, elapsed: float) -> None:
        options, board = self._supervisor.options, self._supervisor.board
        if self._supervisor.closing:
            raise StoppedError("The server is being shut down. Try again when it is back.")
        if elapsed > options.job_seconds:
            raise out_of_time(options.job_seconds, "--job-seconds")
        if self.visitor.gone and self.visitor.gone():
            raise CancelledError("Stopped, because the connection closed.")
        if elapsed > _QUICK_SECONDS and self._progress[0] != QUEUED:
            self._supervisor.check_memory()
        if self._id:
            if board.has_left(self._id, _PAGE):
                raise CancelledError("Cancelled.")
            if min(elapsed, board.unwatched_seconds(self._id)) > options.abandon_seconds:
                raise CancelledError("Stopped, because the page no longer waited for it.")
            self._post()

    def _post(self) -> None:
        if self._id:
            label, share = self._progress
            self._supervisor.board.open(self._id)
            self._supervisor.board.post_status(self._id, label=label, share=share)
            self.posted = True
