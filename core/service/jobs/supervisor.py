"""The work that a request waits for: queued fairly, monitored, and stopped when it should be."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.job import current_job
from mapperlab.core.base.parallel.limits import memory_limit, memory_used, out_of_memory
from mapperlab.core.base.parallel.threads import Executor
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.jobs.job_files import JobFiles
from mapperlab.core.service.jobs.monitor import QUEUED, Monitor
from mapperlab.core.service.jobs.semaphore import FairSemaphore
from mapperlab.core.service.jobs.visitor import current_visitor
from mapperlab.core.service.storage.files import remove

# Memory is measured for the whole process, so a job this short is not stopped for it.
_QUICK_SECONDS = 0.5
_RELEASE_SECONDS = 0.25
# Only the page that made a job's id knows it, so the job has this one subscriber.
_PAGE = "page"


class Supervisor:
    """Setting `closing` stops every job."""

    def __init__(
        self,
        options: ServerOptions,
        files: JobFiles,
        executor: Executor,
        free_memory: Callable[[], None],
    ) -> None:
        self.options = options
        self.files = files
        self.closing = False
        self._executor = executor
        self._free_memory = free_memory
        self._memory_limit = memory_limit(options)
        self._queue = FairSemaphore(options.max_jobs, options.max_visitor_jobs)

    @contextmanager
    def run(self, job_id: str | None = None) -> Iterator[None]:
        """Run the block as a job. One with an id must be polled, or it is abandoned.

        Inside another job, the block is simply part of that job.
        """
        if current_job().check:
            yield
            return
        monitor = _RequestMonitor(self, job_id)
        try:
            with monitor.run(self._queue, self._executor, self._memory_limit):
                yield
        except MemoryError:
            self._free_memory()
            raise out_of_memory(self._memory_limit) from None
        finally:
            if job_id and monitor.published:
                remove(self.files.folder(job_id))

    def poll(self, job_id: str) -> dict[str, object]:
        """The job's `label` and `share`. Polling is what keeps it alive."""
        self.files.create(job_id)
        self.files.heartbeat(job_id, _PAGE)
        return self.files.status(job_id)

    def cancel(self, job_id: str) -> None:
        self.files.create(job_id)
        self.files.cancel(job_id, _PAGE)

    def check_memory(self) -> None:
        """Past the limit, wait while memory is falling: that of a stopped job returns slowly."""
        before = float("inf")
        while (used := memory_used()) > self._memory_limit:
            if used >= before:
                raise out_of_memory(self._memory_limit)
            before = used
            self._free_memory()
            gc.collect()
            time.sleep(_RELEASE_SECONDS)


class _RequestMonitor(Monitor):
    def __init__(self, supervisor: Supervisor, job_id: str | None) -> None:
        if job_id is not None:
            supervisor.files.folder(job_id)  # Refuses a malformed id.
        visitor_id, self._disconnected = current_visitor.get()
        super().__init__(visitor_id, supervisor.options.job_seconds, "--job-seconds")
        self.published = False
        self._supervisor = supervisor
        self._id = job_id

    def report(self, label: str, share: float) -> None:
        # The step that follows may be long and have no checkpoint, so its label is shown at once.
        is_new = label != self.label
        super().report(label, share)
        if is_new and self.published:
            self._publish()

    def inspect(self, elapsed: float) -> None:
        options, files = self._supervisor.options, self._supervisor.files
        if self._supervisor.closing:
            raise StoppedError("The server is being shut down. Try again when it is back.")
        if self._disconnected and self._disconnected():
            raise StoppedError("Stopped, because the connection closed.")
        if elapsed > _QUICK_SECONDS and self.label != QUEUED:
            self._supervisor.check_memory()
        if self._id:
            if files.has_cancelled(self._id, _PAGE):
                raise StoppedError("Cancelled.")
            if min(elapsed, files.heartbeat_age(self._id)) > options.abandon_seconds:
                raise StoppedError("Stopped, because the page no longer waited for it.")
            self._publish()

    def _publish(self) -> None:
        if self._id:
            self._supervisor.files.create(self._id)
            self._supervisor.files.write_status(self._id, label=self.label, share=self.share)
            self.published = True
