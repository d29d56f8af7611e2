"""One thread of one process at a time for each key, so that equal work is done once."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.storage.files import remove

_POLL_SECONDS = 0.01


class ThreadTurns:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._guard = Lock()

    @contextmanager
    def take(self, key: str) -> Iterator[None]:
        with self._guard:
            lock = self._locks.setdefault(key, Lock())
        _wait(lambda: lock.acquire(timeout=_POLL_SECONDS))
        try:
            yield
        finally:
            lock.release()


@contextmanager
def process_turn(path: Path) -> Iterator[None]:
    """Without the lock, the worst outcome is that two processes do the same work.

    It is a bare `flock`, because a slider takes several and `filelock` costs as much as its graph.
    """
    with ExitStack() as held:
        if sys.platform != "win32":
            with suppress(OSError):
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                descriptor = os.open(path, os.O_CREAT | os.O_WRONLY, 0o600)
                held.callback(os.close, descriptor)
                _wait(lambda: _try(descriptor))
                held.callback(remove, path)
        yield


def _try(descriptor: int) -> bool:
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        time.sleep(_POLL_SECONDS)
        return False
    return True


def _wait(acquire: Callable[[], bool]) -> None:
    """A job that waits here can still be cancelled."""
    while not acquire():
        checkpoint("Waiting for the same result in another request")
