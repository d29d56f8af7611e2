"""Work in another process, which can be stopped whatever it is doing.

A process that has finished is kept for a while: starting one costs the imports and the kernels.
Processes are never forked, because polars and thread pools do not survive a fork.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE
from threading import Lock, Thread, Timer
from time import monotonic
from typing import IO, Any, cast

import psutil

from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.job import checkpoint, current_job
from mapperlab.core.base.parallel.limits import memory_used, out_of_memory
from mapperlab.core.base.parallel.threads import Result
from mapperlab.core.base.parallel.worker import relay, send

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.3
_IDLE_SECONDS = 300
_MOST_IDLE = 4
_LARGEST_IDLE_BYTES = 2**30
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
    process = _acquire(niceness)
    try:
        process.call((job.executor, generator, args))
        while True:
            kind, content = process.receive(_POLL_SECONDS)
            if kind == "end":
                return
            if kind == "value":
                yield content
            elif kind == "error":
                try:
                    raise content
                finally:  # The traceback refers to this frame, and the cycle would keep `args`.
                    del content
            elif kind == "closed":
                raise ProcessEndedError(
                    "The process doing this work ended early, most likely for lack of memory. "
                    "Try fewer rows or columns."
                )
            checkpoint(*(content if kind == "progress" else ()))
            if memory_used(process.pid) > job.memory_limit:
                process.kill()
                raise out_of_memory(job.memory_limit)
    finally:
        _release(process)


def start_python(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Run a module in a new interpreter, with pipes to its standard input and output."""
    python = sys.executable
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        # A virtual environment's python.exe only launches the real one, whose memory and priority
        # would be out of reach. `multiprocessing` bypasses it in the same way.
        python, variables["__PYVENV_LAUNCHER__"] = sys._base_executable, python
    # -P keeps a file in the current folder, such as the user's own app.py, from hiding a module.
    command = [python, "-P", "-m", module]
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | variables, **options)


class _Process:
    def __init__(self, niceness: int) -> None:
        self._child = start_python("mapperlab.core.base.parallel.worker")
        self.pid = self._child.pid
        self.niceness = niceness
        self.idle_timer: Timer | None = None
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
                self._messages.put(("error", error))
            self._child.kill()

    def receive(self, seconds: float) -> tuple[str, Any]:
        try:
            kind, content = self._messages.get(timeout=seconds)
        except Empty:
            return "timeout", None
        self._busy &= kind not in ("end", "error")
        return kind, content

    def interrupt(self) -> bool:
        """Ask a running call to stop, and return whether the process can take another."""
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


def _acquire(niceness: int) -> _Process:
    """Reuse the latest idle process, so that any others reach their time-out and end."""
    with _idle_lock:
        for process in reversed(_idle):
            if process.niceness == niceness and process.alive:
                _idle.remove(process)
                if process.idle_timer:
                    process.idle_timer.cancel()
                return process
    return _Process(niceness)


def _release(process: _Process) -> None:
    # A large process is ended, because it would seldom hand memory back to the system.
    if not process.interrupt() or memory_used(process.pid) >= _LARGEST_IDLE_BYTES:
        process.kill()
        return
    with _idle_lock:
        _idle.append(process)
        process.idle_timer = Timer(_IDLE_SECONDS, _end_if_idle, (process,))
        process.idle_timer.daemon = True
        process.idle_timer.start()
        oldest = _idle[:-_MOST_IDLE]
    for each in oldest:
        _end_if_idle(each)


def _end_if_idle(process: _Process) -> None:
    with _idle_lock:
        if process in _idle:
            _idle.remove(process)
            process.kill()
