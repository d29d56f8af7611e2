"""Work in another process, which can be stopped whatever it is doing.

A process that has finished is kept for a while: starting one costs the imports and the kernels.
They are started afresh, never forked, which polars and thread pools do not survive.
"""

import logging
import os
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread, Timer
from time import monotonic
from typing import IO, Any, cast

import psutil

from mapperlab.core.errors import MapperLabError, StoppedError
from mapperlab.core.jobs.job import checkpoint, current_job
from mapperlab.core.jobs.limits import memory_used, out_of_memory
from mapperlab.core.jobs.threads import Result
from mapperlab.core.jobs.worker import relay, send

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.3
_IDLE_SECONDS = 300
_MOST_IDLE = 4
_LARGEST_IDLE_BYTES = 2**30
_log = logging.getLogger(__name__)
_idle: list["_Process"] = []
_idle_lock = Lock()


class ProcessEndedError(StoppedError):
    """The process crashed, or the system killed it."""


def run_stoppable(function: Callable[..., Result], *args: object) -> Result:
    """`function(*args)`, for a call with no checkpoints. It must be a module-level function."""
    return run_in_process(function, args) if current_job().check else function(*args)


def run_in_process(
    function: Callable[..., Result], args: tuple[object, ...], niceness: int = 0
) -> Result:
    (result,) = stream_from_process(_once, (function, *args), niceness)
    return cast(Result, result)


def _once(function: Callable[..., object], *args: object) -> Iterator[object]:
    yield function(*args)


def stream_from_process(
    generator: Callable[..., Iterable[Any]], args: tuple[object, ...], niceness: int = 0
) -> Generator[Any]:
    """What `generator(*args)` yields. Its progress is the current job's, and it stops with it."""
    job = current_job()
    process = _take(niceness)
    try:
        process.call((job.executor, generator, args))
        while True:
            kind, content = process.receive(_POLL_SECONDS)
            if kind == "end":
                return
            if kind == "value":
                yield content
            elif kind == "error":
                if not isinstance(content, MapperLabError):
                    content.add_note(content.worker_traceback)
                raise content
            elif kind == "closed":
                raise ProcessEndedError(
                    "The process doing this work ended early, most likely for lack of memory. "
                    "Try fewer rows or columns."
                )
            checkpoint(*(content if kind == "progress" else ()))
            if kind == "silence" and memory_used(process.pid) > job.memory_limit:
                process.kill()
                raise out_of_memory(job.memory_limit)
    finally:
        _give_back(process)


class _Process:
    def __init__(self, niceness: int) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "mapperlab.core.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self.pid = self._child.pid
        self.niceness = niceness
        self.retirement: Timer | None = None
        self._busy = False
        self._calls = cast(IO[bytes], self._child.stdin)
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._sender: Thread | None = None
        Thread(target=relay, args=(self._child.stdout, self._messages.put), daemon=True).start()
        if niceness:  # Before it starts any thread, so that they all inherit it.
            with suppress(psutil.Error):
                level = getattr(psutil, "IDLE_PRIORITY_CLASS", niceness)
                psutil.Process(self.pid).nice(level)

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def call(self, content: object) -> None:
        """Returns at once: a process of low priority may be slow to read a large table."""
        self._busy = True
        self._sender = Thread(target=self._send, args=("call", content), daemon=True)
        self._sender.start()

    def _send(self, kind: str, content: object = None) -> None:
        try:
            send(self._calls, kind, content)
        except Exception as error:
            if not isinstance(error, OSError):
                _log.exception("Could not hand work to a process")
            self._child.kill()

    def receive(self, seconds: float) -> tuple[str, Any]:
        try:
            kind, content = self._messages.get(timeout=seconds)
        except Empty:
            return "silence", None
        self._busy &= kind not in ("end", "error")
        return kind, content

    def settle(self) -> bool:
        """Ask a call that is still running to stop. Whether the process is fit for another."""
        if self._busy and self.alive and not (self._sender and self._sender.is_alive()):
            self._send("stop")
            deadline = monotonic() + _GRACE_SECONDS
            while self._busy and monotonic() < deadline:
                self.receive(_POLL_SECONDS)
        return self.alive and not self._busy

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            self._calls.close()


def _take(niceness: int) -> _Process:
    """The one last used, so that those of a burst grow old and retire."""
    with _idle_lock:
        for process in reversed(_idle):
            if process.niceness == niceness and process.alive:
                _idle.remove(process)
                if process.retirement:
                    process.retirement.cancel()
                return process
    return _Process(niceness)


def _give_back(process: _Process) -> None:
    # A large one is let go, because a process seldom hands memory back to the system.
    if not process.settle() or memory_used(process.pid) >= _LARGEST_IDLE_BYTES:
        process.kill()
        return
    with _idle_lock:
        _idle.append(process)
        process.retirement = Timer(_IDLE_SECONDS, _retire, (process,))
        process.retirement.daemon = True
        process.retirement.start()
        oldest = _idle[:-_MOST_IDLE]
    for each in oldest:
        _retire(each)


def _retire(process: _Process) -> None:
    with _idle_lock:
        if process in _idle:
            _idle.remove(process)
            process.kill()
