"""A worker process: it runs one call after another, and sends back what each yields.

Messages are pickles, on pipes that only this process and its parent hold.
"""

import os
import pickle
import signal
import traceback
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import IO, Any

from mapperlab.core.base.errors import MapperLabError, StoppedError
from mapperlab.core.base.parallel.job import Job, running

_REPORT_SECONDS = 0.05


def send(pipe: IO[bytes], kind: str, content: object = None) -> None:
    pickle.dump((kind, content), pipe, protocol=5)
    pipe.flush()


def relay(pipe: IO[bytes], deliver: Callable[[tuple[str, Any]], None]) -> None:
    """Hand on each message, and "closed" when the other process has gone."""
    try:
        with pipe:
            while True:
                deliver(pickle.load(pipe))
    except Exception as error:
        deliver(("closed", error))


def take_standard_input() -> IO[bytes]:
    """Standard input as a private file, with the null device left in its place.

    On Windows, a library such as OpenBLAS cannot load while a thread waits on descriptor 0.
    """
    taken = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken


class _Worker:
    def __init__(self, answers: IO[bytes]) -> None:
        self._answers = answers
        self._calls: SimpleQueue[Any] = SimpleQueue()
        self._sending = Lock()
        self._stopped = False
        self._label = ""
        self._next_report = 0.0

    def receive(self, message: tuple[str, Any]) -> None:
        kind, content = message
        if kind == "closed":
            if not isinstance(content, EOFError):
                traceback.print_exception(content)
            os._exit(0)  # Even in the middle of a call: work never outlives its server.
        self._stopped = kind == "stop"
        if kind == "call":
            self._calls.put(content)

    def run_next(self) -> None:
        executor, function, args = self._calls.get()
        try:
            with running(Job(executor, self._check, self._report)):
                for value in function(*args):
                    self._send("value", value)
                    self._check()
        except Exception as error:
            self._send("error", _picklable(error))
        else:
            self._send("end")

    def _check(self) -> None:
        if self._stopped:
            raise StoppedError("Cancelled.")

    def _report(self, label: str, share: float) -> None:
        if label != self._label or monotonic() > self._next_report:
            self._label, self._next_report = label, monotonic() + _REPORT_SECONDS
            self._send("progress", (label, float(share)))

    def _send(self, kind: str, content: object = None) -> None:
        with self._sending:
            send(self._answers, kind, content)


def _picklable(error: Exception) -> Exception:
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    if not isinstance(error, MapperLabError):
        copy.add_note("".join(traceback.format_exception(error)))
    return copy


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    worker = _Worker(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # What a library prints must not land among the answers.
    Thread(target=relay, args=(take_standard_input(), worker.receive), daemon=True).start()
    while True:
        worker.run_next()


if __name__ == "__main__":
    main()
