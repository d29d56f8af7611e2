"""A lock for each key, among threads and among processes, so that equal work is done once."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.service.storage.files import remove

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_POLL_SECONDS = 0.01


class ThreadLocks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._guard = Lock()

    @contextmanager
    def hold(self, key: str) -> Iterator[None]:
        with self._guard:
            lock = self._locks.setdefault(key, Lock())
        _wait(lambda: lock.acquire(timeout=_POLL_SECONDS))
        try:
            yield
        finally:
            lock.release()


@contextmanager
def process_lock(path: Path) -> Iterator[None]:
    """If the file cannot be made, the block runs anyway: at worst, work is done twice.

    A slider's step takes several locks, which with `filelock` would cost as much as its graph.
    """
    with ExitStack() as cleanup:
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            descriptor = os.open(path, os.O_CREAT | os.O_WRONLY, 0o600)
            cleanup.callback(remove, path)
            cleanup.callback(os.close, descriptor)
            _wait(lambda: _try_lock(descriptor))
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        time.sleep(_POLL_SECONDS)
        return False
    return True


def _wait(acquire: Callable[[], bool]) -> None:
    """A job that waits here can still be cancelled."""
    while not acquire():
        checkpoint("Waiting for the same result in another request")
