"""Bytes in diskcache. Any fault is a miss: a damaged or deleted cache is started afresh."""

import io
import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import MODE_PICKLE

from mapperlab.core.storage.files import remove

_log = logging.getLogger(__name__)
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_BUSY_SECONDS = 2


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Whoever can write to the cache must not be able to run code through it."""

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> Any:
        return None if mode == MODE_PICKLE else super().fetch(mode, filename, value, read)


class Shelf:
    def __init__(self, directory: Path, size_bytes: float) -> None:
        self._directory = directory
        self._size_bytes = int(size_bytes)
        self._cache: diskcache.Cache | None = None

    def get(self, key: str) -> bytes | None:
        value = self._attempt(lambda cache: cache.get(key))
        return value if isinstance(value, bytes) else None

    def put(self, key: str, value: bytes, tag: str) -> None:
        if len(value) <= self._size_bytes:
            # As a stream, which goes to a file of its own in large blocks. Plain bytes are written
            # line by line, or into SQLite, which keeps the content of deleted rows.
            self._attempt(lambda cache: cache.set(key, io.BytesIO(value), read=True, tag=tag))

    def forget(self, tag: str) -> None:
        self._attempt(lambda cache: cache.evict(tag, retry=True))

    def _attempt(self, action: Callable[[diskcache.Cache], object]) -> object:
        for _ in range(2):
            try:
                return action(self._open())
            except diskcache.Timeout:
                break
            except (sqlite3.Error, OSError) as error:
                _log.warning("Reopening the cache: %s", error)
                self._cache = None
                if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                    remove(self._directory)
        return None

    def _open(self) -> diskcache.Cache:
        cache = self._cache
        # An open connection would go on writing to a database that has been deleted.
        if cache is None or not (self._directory / diskcache.core.DBNAME).exists():
            with suppress(FileExistsError):
                self._directory.mkdir(mode=0o700, parents=True)
            cache = self._cache = diskcache.Cache(
                str(self._directory),
                timeout=_BUSY_SECONDS,
                disk=_BytesOnly,
                size_limit=self._size_bytes,
                tag_index=True,
                sqlite_synchronous=0,
                sqlite_mmap_size=0,
                sqlite_cache_size=256,
            )
        return cache
