"""What every job has, whether a request waits for it or not: a queue, a deadline and progress."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic

from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.limits import stopped_at
from mapperlab.core.base.parallel.threads import Executor
from mapperlab.core.service.jobs.semaphore import FairSemaphore

QUEUED = "Waiting for other work on the server"
# A job that ends before its first inspection never touches the disk.
_INSPECTION_SECONDS = 0.1


class Monitor(ABC):
    """Follows one job. `flag` is the option that sets its time limit, `seconds`."""

    def __init__(self, visitor_id: str, seconds: float, flag: str) -> None:
        self.visitor_id = visitor_id
        self.label, self.share = "", 0.0
        self._seconds, self._flag = seconds, flag
        self._started = self._inspected = monotonic()
        self._admitted: float | None = None
        # Not the error itself, whose traceback would keep the job's arrays in memory.
        self._stop: tuple[type[StoppedError], str] | None = None
        self._lock = Lock()

    @abstractmethod
    def inspect(self, elapsed: float) -> None:
        """Publish the progress, or raise `StoppedError` to end the job."""

    @contextmanager
    def run(self, queue: FairSemaphore, executor: Executor, memory_limit: float) -> Iterator[None]:
        """Wait in the queue, then run the block as this job."""
        job = Job(executor, self.check, self.report, memory_limit)
        with queue.hold(self.visitor_id, self._while_queued), running(job):
            self._admitted = monotonic()
            self.report("", 0.0)
            yield

    def report(self, label: str, share: float) -> None:
        self.label, self.share = label, float(share)

    def check(self) -> None:
        """Any of the job's threads may call this. Once it has raised, it always does."""
        if monotonic() >= self._inspected + _INSPECTION_SECONDS:
            with self._lock:
                self._inspected = monotonic()
                try:
                    self._check_time()
                    self.inspect(self._inspected - self._started)
                except StoppedError as error:
                    self._stop = self._stop or (type(error), str(error))
        if self._stop:
            kind, message = self._stop
            raise kind(message)

    def _check_time(self) -> None:
        """The wait and the work each get the whole limit."""
        if self._inspected - (self._admitted or self._started) <= self._seconds:
            return
        if self._admitted:
            raise stopped_at(f"{self._seconds:,g} seconds", self._flag)
        raise StoppedError("The server was too busy to start this. Try again later.")

    def _while_queued(self) -> None:
        self.report(QUEUED, 0.0)
        self.check()
