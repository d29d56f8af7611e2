"""Long work that no request waits for: sweeps and resamples, in a process of low priority."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from threading import Thread
from time import monotonic
from typing import Literal, TypeAlias

from filelock import FileLock, Timeout

from mapperlab.core.errors import MapperLabError, StoppedError
from mapperlab.core.jobs.board import Board
from mapperlab.core.jobs.job import Job, running
from mapperlab.core.jobs.limits import memory_limit, out_of_time
from mapperlab.core.jobs.processes import stream_from_process
from mapperlab.core.jobs.slots import Slots
from mapperlab.core.jobs.supervisor import QUEUED, CancelledError
from mapperlab.core.jobs.threads import Executor
from mapperlab.core.jobs.visitor import current_visitor
from mapperlab.core.records import Record, from_bytes, to_bytes
from mapperlab.core.storage.cache import data_of, digest, engine_version
from mapperlab.core.storage.options import ServerOptions
from mapperlab.core.storage.store import refusing_when_full

State: TypeAlias = Literal["running", "done", "stopped", "failed"]
Work: TypeAlias = Callable[..., Iterable[Record]]

_LOOK_SECONDS = 0.1
# A running job posts ten times a second. After this much silence, its server has died.
_SILENT_SECONDS = 20
_NO_ROOM = "The server's disk has no room for the result. Tell whoever runs the server."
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
    def __init__(self, options: ServerOptions, board: Board, executor: Executor) -> None:
        self._options = options
        self._board = board
        self._executor = executor
        self._slots = Slots(options.max_background_jobs, max(1, options.max_background_jobs // 2))

    def start(self, table_key: str, name: str, key: object, work: Work, *args: object) -> str:
        """Run the module-level generator `work(*args)`, and return at once with the job's id.

        The first three arguments identify the result, as they do a stage. If the same job is
        running or has lately finished, in any process, that one's id is returned.
        """
        job_id = f"{_family(table_key)}-{digest(table_key, name, key, engine_version())}"
        visitor = current_visitor.get().id
        self._board.rejoin(job_id, visitor)
        self._launch(job_id, visitor, work, args)
        return job_id

    def read(self, job_id: str) -> Progress:
        """Asking is what keeps the job alive."""
        visitor = current_visitor.get().id
        self._board.watch(job_id, visitor)
        status = {"state": "running"} | self._board.status(job_id)
        if status["state"] == "running":
            if self._board.has_left(job_id, visitor):
                status |= {"state": "stopped", "message": "Cancelled."}
            elif self._board.status_age(job_id) > _SILENT_SECONDS:
                status |= {"state": "stopped", "message": "This work is no longer running."}
        stored = status.get("version") and self._board.read(job_id, "record")
        return Progress(**status, record=from_bytes(stored) if stored else None)  # type: ignore[arg-type]

    def cancel(self, job_id: str) -> None:
        """The work itself goes on while another visitor waits for it."""
        self._board.leave(job_id, current_visitor.get().id)

    def forget(self, data: str) -> None:
        self._board.remove_all(_family(data))

    def _launch(self, job_id: str, visitor: str, work: Work, args: tuple[object, ...]) -> None:
        """Unless another thread or process has claimed the job."""
        claim = FileLock(self._board.folder(job_id) / "claim", thread_local=False)
        with suppress(Timeout), refusing_when_full():
            claim.acquire(blocking=False)
            if self._board.status(job_id).get("state") == "done":
                claim.release()
            else:
                run = _Run(self._options, self._board, job_id)
                run.post("running")
                arguments = (run, claim, visitor, work, args)
                Thread(target=self._supervise, args=arguments, daemon=True).start()

    def _supervise(
        self, run: "_Run", claim: FileLock, visitor: str, work: Work, args: tuple[object, ...]
    ) -> None:
        abandoned = False
        try:
            while not (abandoned or self._attempt(run, visitor, work, args)):
                abandoned = not run.is_wanted()
            if abandoned:
                run.post("stopped", "Stopped, because no page waited for it.")
            else:
                run.report("", 1.0)
                run.post("done")
        except MapperLabError as error:
            run.post("stopped" if isinstance(error, StoppedError) else "failed", str(error))
        except Exception:
            _log.exception("A background job failed")
            run.post("failed", "This failed on a fault in MapperLab. The server's log has more.")
        finally:
            claim.release()
        # Whoever asked for it again while it wound down found it claimed, and started nothing.
        if abandoned and run.is_wanted():
            self._launch(run.id, visitor, work, args)

    def _attempt(self, run: "_Run", visitor: str, work: Work, args: tuple[object, ...]) -> bool:
        """False if it was given up because nobody waited."""
        job = Job(self._executor, run.check, run.report, memory_limit(self._options))
        niceness = self._options.background_niceness
        with suppress(CancelledError), self._slots.hold(visitor, run.wait), running(job):
            run.report("Starting", 0.0)
            with closing(stream_from_process(work, args, niceness)) as records:
                for record in records:
                    run.publish(record)
            return True
        return False


def _family(table_key: str) -> str:
    return digest(data_of(table_key))[:16]


class _Run:
    def __init__(self, options: ServerOptions, board: Board, job_id: str) -> None:
        self._options = options
        self._board = board
        self.id = job_id
        self._deadline = monotonic() + options.background_seconds
        self._next_look = 0.0
        self._label, self._share, self._version = "Starting", 0.0, 0
        self._unposted: Record | None = None

    def wait(self) -> None:
        self.report(QUEUED, 0.0)
        self.check()

    def report(self, label: str, share: float) -> None:
        self._label, self._share = label, share

    def publish(self, record: Record) -> None:
        self._unposted = record

    def is_wanted(self) -> bool:
        return self._board.unwatched_seconds(self.id) <= self._options.abandon_seconds

    def check(self) -> None:
        if monotonic() >= self._next_look:
            self._next_look = monotonic() + _LOOK_SECONDS
            if monotonic() > self._deadline:
                raise out_of_time(self._options.background_seconds, "--background-seconds")
            if not self.is_wanted():
                raise CancelledError
            self.post("running")

    def post(self, state: State, message: str = "") -> None:
        if self._unposted is not None:
            if self._board.write(self.id, "record", to_bytes(self._unposted)):
                self._unposted, self._version = None, self._version + 1
            elif state == "done":  # Or else an earlier, partial record would pass for the result.
                state, message = "failed", _NO_ROOM
        progress = {"label": self._label, "share": self._share, "version": self._version}
        self._board.post_status(self.id, state=state, message=message, **progress)
