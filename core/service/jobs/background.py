"""Long work that no request waits for: sweeps and resamples, in a process of low priority."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from threading import Thread
from typing import Literal, TypeAlias

from filelock import FileLock, Timeout

from mapperlab.core.base.errors import MapperLabError, StoppedError
from mapperlab.core.base.parallel.limits import memory_limit
from mapperlab.core.base.parallel.processes import stream_from_process
from mapperlab.core.base.parallel.threads import Executor
from mapperlab.core.base.records import Record, from_bytes, to_bytes
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.jobs.job_files import JobFiles
from mapperlab.core.service.jobs.monitor import Monitor
from mapperlab.core.service.jobs.semaphore import FairSemaphore
from mapperlab.core.service.jobs.visitor import current_visitor
from mapperlab.core.service.storage.cache import data_of, digest, engine_version
from mapperlab.core.service.storage.files import age
from mapperlab.core.service.storage.store import StoreFullError, refusing_when_full

State: TypeAlias = Literal["running", "done", "stopped", "failed"]
Work: TypeAlias = Callable[..., Iterable[Record]]

# A running job publishes ten times a second. After this much silence, its server has died.
_SILENT_SECONDS = 20
_NO_ROOM = "The server's disk has no room for the result. Tell whoever runs the server."
_FAULT = "This failed on a fault in MapperLab. The server's log has more."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """`record` is the newest that the work has yielded; `version` counts them.

    `message` says why the work stopped or failed.
    """

    state: State
    label: str = ""
    share: float = 0.0
    message: str = ""
    version: int = 0
    record: Record | None = None


class Background:
    def __init__(self, options: ServerOptions, files: JobFiles, executor: Executor) -> None:
        self._options = options
        self.files = files
        self._executor = executor
        self._memory_limit = memory_limit(options)
        most = options.max_background_jobs
        self._queue = FairSemaphore(most, max(1, most // 2))

    def start(self, table_key: str, name: str, key: object, work: Work, *args: object) -> str:
        """Run the module-level generator `work(*args)`, and return at once with the job's id.

        The first three arguments identify the result, as they do a stage. If the same job is
        running or has lately finished, in any process, that one's id is returned.
        """
        job_id = id_of_job(table_key, name, key)
        visitor = current_visitor.get().id
        self.files.subscribe(job_id, visitor)
        self._launch(job_id, visitor, work, args)
        return job_id

    def read(self, job_id: str) -> Progress:
        """Reading is what keeps the job alive."""
        visitor = current_visitor.get().id
        self.files.heartbeat(job_id, visitor)
        status = {"state": "running"} | self.files.status(job_id)
        if status["state"] == "running":
            if self.files.has_cancelled(job_id, visitor):
                status |= {"state": "stopped", "message": "Cancelled."}
            elif age(self.files.folder(job_id) / "status") > _SILENT_SECONDS:
                status |= {"state": "stopped", "message": "This work is no longer running."}
        stored = status.get("version") and self.files.read(job_id, "record")
        return Progress(**status, record=from_bytes(stored) if stored else None)  # type: ignore[arg-type]

    def cancel(self, job_id: str) -> None:
        """The work itself goes on while another visitor waits for it."""
        self.files.cancel(job_id, current_visitor.get().id)

    def forget(self, data: str) -> None:
        self.files.remove_all(_id_prefix(data))

    def _launch(self, job_id: str, visitor: str, work: Work, args: tuple[object, ...]) -> None:
        """Start the job, unless it is done or another thread or process holds its lock."""
        # The lock is outside the job's folder, which Windows could not remove with a file open.
        lock = FileLock(self.files.folder(job_id).with_suffix(".lock"), thread_local=False)
        with suppress(Timeout), refusing_when_full():
            lock.acquire(blocking=False)
            monitor = _BackgroundMonitor(self._options, self.files, job_id, visitor)
            if self.files.status(job_id).get("state") == "done":
                lock.release()
            elif monitor.publish("running"):
                Thread(target=self._run, args=(monitor, lock, work, args), daemon=True).start()
            else:
                lock.release()
                raise StoreFullError(_NO_ROOM)

    def _run(
        self, monitor: "_BackgroundMonitor", lock: FileLock, work: Work, args: tuple[object, ...]
    ) -> None:
        abandoned = False
        records = stream_from_process(work, args, self._options.background_niceness)
        try:
            with monitor.run(self._queue, self._executor, self._memory_limit), closing(records):
                monitor.report("Starting", 0.0)
                for record in records:
                    monitor.unpublished = record
            monitor.report("", 1.0)
            monitor.publish("done")
        except MapperLabError as error:
            abandoned = isinstance(error, _AbandonedError)
            if not (abandoned and monitor.is_wanted()):
                state: State = "stopped" if isinstance(error, StoppedError) else "failed"
                monitor.publish(state, str(error))
        except Exception:
            _log.exception("A background job failed")
            monitor.publish("failed", _FAULT)
        finally:
            lock.release()
        # Whoever asked for the job while it was stopping found it locked, and started nothing.
        if abandoned and monitor.is_wanted():
            self._launch(monitor.id, monitor.visitor_id, work, args)


def id_of_job(table_key: str, name: str, key: object) -> str:
    return f"{_id_prefix(table_key)}-{digest(table_key, name, key, engine_version())}"


def _id_prefix(table_key: str) -> str:
    """All the jobs of a table share it, so that they can be removed with the table."""
    return digest(data_of(table_key))[:16]


class _AbandonedError(StoppedError):
    """No page waits for the job any more."""


class _BackgroundMonitor(Monitor):
    def __init__(self, options: ServerOptions, files: JobFiles, job_id: str, visitor: str) -> None:
        super().__init__(visitor, options.background_seconds, "--background-seconds")
        self.id = job_id
        self.label = "Starting"
        self.unpublished: Record | None = None
        self._abandon_seconds = options.abandon_seconds
        self._files = files
        self._version = 0

    def is_wanted(self) -> bool:
        return self._files.heartbeat_age(self.id) <= self._abandon_seconds

    def inspect(self, elapsed: float) -> None:
        if not self.is_wanted():
            raise _AbandonedError("Stopped, because no page waited for it.")
        self.publish("running")

    def publish(self, state: State, message: str = "") -> bool:
        if self.unpublished is not None:
            if self._files.write(self.id, "record", to_bytes(self.unpublished)):
                self.unpublished, self._version = None, self._version + 1
            elif state == "done":  # An earlier, partial record must not pass for the result.
                state, message = "failed", _NO_ROOM
        progress = {"label": self.label, "share": self.share, "version": self._version}
        return self._files.write_status(self.id, state=state, message=message, **progress)
