"""One thread of one process at a time for each key, so that equal work is done once."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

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
    """If the lock file cannot be made, the worst outcome is that two processes do the same work."""
    with ExitStack() as held:
        with suppress(OSError):
            lock = FileLock(path)
            _wait(lambda: _try(lock))
            held.callback(lock.release)
            held.callback(remove, path)
        yield


def _try(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        time.sleep(_POLL_SECONDS)
        return False
    return True


def _wait(acquire: Callable[[], bool]) -> None:
    """A job that waits here can still be cancelled."""
    while not acquire():
        checkpoint("Waiting for the same result in another request")
