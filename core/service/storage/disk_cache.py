"""Cached bytes on disk. Any fault is a miss, and a damaged or deleted cache starts afresh."""

import gc
import logging
import secrets
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import DBNAME, MODE_BINARY, MODE_PICKLE

from mapperlab.core.service.storage.files import overwrite, remove

_log = logging.getLogger(__name__)
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_BUSY_SECONDS = 2


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Never loads a pickle, so whoever can write to the cache cannot run code through it.

    Every value is a file in its table's folder. SQLite would keep the content of deleted rows,
    whereas removing the folder erases everything, even files that a crash left unlisted.
    """

    def store(self, value: bytes, read: bool, key: str) -> tuple[int, int, str, None]:
        name = f"{key}-{secrets.token_hex(8)}.val"
        path = Path(self._directory, name)
        path.parent.mkdir(exist_ok=True)
        overwrite(path, value)
        return len(value), MODE_BINARY, name, None

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> Any:
        return None if mode == MODE_PICKLE else super().fetch(mode, filename, value, read)


class DiskCache:
    def __init__(self, directory: Path, size_bytes: float) -> None:
        self._directory = directory
        self._size_bytes = int(size_bytes)
        self._cache: diskcache.Cache | None = None

    def get(self, data: str, key: str) -> bytes | None:
        value = self._attempt(lambda cache: cache.get(f"{data}/{key}"))
        return value if isinstance(value, bytes) else None

    def put(self, data: str, key: str, value: bytes) -> None:
        if len(value) <= self._size_bytes:
            self._attempt(lambda cache: cache.set(f"{data}/{key}", value, tag=data))

    def forget(self, data: str) -> None:
        self._attempt(lambda cache: cache.evict(data, retry=True))
        remove(self._directory / data)

    def _attempt(self, action: Callable[[diskcache.Cache], object]) -> object:
        for _ in range(2):
            try:
                return action(self._open())
            except diskcache.Timeout:
                break
            except (sqlite3.Error, OSError) as error:
                # As text: a log record that held the error would keep the database open.
                _log.warning("Reopening the cache: %s", str(getattr(error, "strerror", error)))
                self._cache = None
                is_damaged = getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)
            if is_damaged:
                gc.collect()  # This closes the database, without which Windows cannot remove it.
                remove(self._directory)
        return None

    def _open(self) -> diskcache.Cache:
        cache = self._cache
        # An open connection would go on writing to a database that has been deleted.
        is_new = not (self._directory / DBNAME).exists()
        if cache is None or is_new:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            if is_new:  # No database lists these values, so none would ever evict them.
                for folder in self._directory.glob("*/"):
                    remove(folder)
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
