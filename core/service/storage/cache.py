"""The results of the pipeline's stages: cached as objects in memory and as bytes on disk."""

import hashlib
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from mapperlab.core.base.records import Record, from_bytes, to_bytes
from mapperlab.core.service.storage.disk_cache import DiskCache
from mapperlab.core.service.storage.files import remove_older
from mapperlab.core.service.storage.locks import ThreadLocks, process_lock
from mapperlab.core.service.storage.memory_cache import MemoryCache

Value = TypeVar("Value")
# How long a deleted table is remembered: longer than any job can still be computing from it.
_TOMBSTONE_SECONDS = 7 * 24 * 3600
_log = logging.getLogger(__name__)


@cache
def engine_version() -> str:
    """A hash of the engine's source, so that no release is served another's results."""
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def data_of(table_key: str) -> str:
    """A table's key is its id, then a dash and whatever tells its readings and subsets apart."""
    return table_key.partition("-")[0]


class StageCache:
    def __init__(self, directory: Path, disk_bytes: float, memory_bytes: float) -> None:
        self._memory = MemoryCache(memory_bytes)
        self._disk = DiskCache(directory / "results", disk_bytes)
        self._locks = directory / "locks"
        self._tombstones = directory / "deleted"
        self._threads = ThreadLocks()

    def stage(
        self,
        table_key: str,
        name: str,
        key: object,
        compute: Callable[[], Value],
        pack: Callable[[Value], Record],
        unpack: Callable[[Record], Value],
    ) -> Value:
        """The stage `name` of a table. `key` is JSON: all else that the result depends on.

        Callers share the result, and must not change it.
        """

        def fetch() -> Value:
            data, address = data_of(table_key), digest(table_key, name, key, engine_version())
            with process_lock(self._locks / address):
                if stored := self._disk.get(data, address):
                    try:
                        return unpack(from_bytes(stored))
                    except Exception as error:  # Reading damaged bytes can raise anything.
                        _log.warning("Rebuilding a damaged %s in the cache: %r", name, error)
                value = compute()
                self._disk.put(data, address, to_bytes(pack(value)))
                if (self._tombstones / data).exists():  # The table was deleted meanwhile.
                    self.forget(data)
                return value

        return self.hold(table_key, name, key, fetch)

    def hold(self, table_key: str, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """As `stage`, but in memory only, and so for any object."""
        entry = f"{data_of(table_key)}-{digest(table_key, name, key)}"
        with suppress(KeyError):
            return cast(Value, self._memory.get(entry))
        with self._threads.hold(entry):
            with suppress(KeyError):
                return cast(Value, self._memory.get(entry))
            value = compute()
            self._memory.put(entry, value)
            return value

    def forget(self, data: str) -> None:
        """Drop the results of the table with this id, however it was read, and keep no new ones."""
        self._memory.drop(lambda entry: data_of(entry) == data)
        with suppress(OSError):
            remove_older(self._tombstones, _TOMBSTONE_SECONDS)
            self._tombstones.mkdir(0o700, parents=True, exist_ok=True)
            (self._tombstones / data).touch()
        self._disk.forget(data)

    def free_memory(self) -> None:
        self._memory.drop(lambda entry: True)
