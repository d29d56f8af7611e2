"""Files that are either whole or absent, whenever the process or the machine stops."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

Result = TypeVar("Result")
_RETRIES = 100 if os.name == "nt" else 0
_RETRY_SECONDS = 0.02


def _retrying(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, and to read one being replaced."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(_RETRY_SECONDS)
    return action()


def read_bytes(path: Path) -> bytes:
    """For a file that another process may `overwrite` at any moment."""
    return _retrying(path.read_bytes)


@contextmanager
def durable_file(path: Path) -> Iterator[BinaryIO]:
    """A new, private file whose content is on the disk once the block ends."""
    with open(path, "xb", opener=partial(os.open, mode=0o600)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def sync_directory(directory: Path) -> None:
    if os.name == "posix":  # Windows cannot open a directory.
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def move_durably(source: Path, target: Path) -> None:
    _retrying(lambda: source.replace(target))
    sync_directory(target.parent)


def overwrite(path: Path, content: bytes) -> None:
    """Readers see the old content or the new. It is not flushed, so a power cut may lose it."""
    draft = path.with_name(f"{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(content)
        _retrying(lambda: draft.replace(path))
    except OSError:
        remove(draft)  # A partial file would keep a full disk full.
        raise


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def age(path: Path) -> float:
    """Seconds since the last change; infinite for what is not there."""
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return float("inf")


def remove_older(directory: Path, seconds: float) -> None:
    for path in directory.glob("*"):
        if seconds < age(path) < float("inf"):
            remove(path)
