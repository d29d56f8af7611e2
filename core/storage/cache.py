"""The results of the pipeline's stages: live objects in memory, over bytes on disk."""

import hashlib
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from mapperlab.core.records import Record, from_bytes, to_bytes
from mapperlab.core.storage.files import remove_older
from mapperlab.core.storage.memory import Memory
from mapperlab.core.storage.options import MEGABYTE
from mapperlab.core.storage.shelf import Shelf
from mapperlab.core.storage.turns import ThreadTurns, process_turn

Value = TypeVar("Value")
# Longer than any job, after which nothing can still be computing from a deleted table.
_FORGOTTEN_SECONDS = 7 * 24 * 3600
_log = logging.getLogger(__name__)


@cache
def engine_version() -> str:
    """A hash of the engine's source, so that no release is served another's results."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def data_of(table_key: str) -> str:
    """A table's key is its id, then a dash and whatever tells its readings and subsets apart."""
    return table_key.partition("-")[0]


class StageCache:
    """With no directory, results are kept in memory only."""

    def __init__(
        self,
        directory: Path | None,
        disk_bytes: float = 1024 * MEGABYTE,
        memory_bytes: float = 1024 * MEGABYTE,
    ) -> None:
        self._memory = Memory(memory_bytes)
        self._shelf = Shelf(directory / "results", disk_bytes) if directory else None
        self._turns = (directory or Path()) / "turns"
        self._forgotten = (directory or Path()) / "forgotten"
        self._threads = ThreadTurns()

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
        shelf = self._shelf
        if shelf is None:
            return self.hold(table_key, name, key, compute)

        def fetch() -> Value:
            data, address = data_of(table_key), digest(table_key, name, key, engine_version())
            with process_turn(self._turns / address):
                if stored := shelf.get(data, address):
                    try:
                        return unpack(from_bytes(stored))
                    except Exception as error:  # Damage shows in many ways, and has one remedy.
                        _log.warning("Rebuilding a damaged %s in the cache: %r", name, error)
                value = compute()
                shelf.put(data, address, to_bytes(pack(value)))
                if (self._forgotten / data).exists():  # While it was computed.
                    self.forget(data)
                return value

        return self.hold(table_key, name, key, fetch)

    def hold(self, table_key: str, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """As `stage`, but in memory only, and so for any object."""
        entry = f"{data_of(table_key)}-{digest(table_key, name, key)}"
        with suppress(KeyError):
            return cast(Value, self._memory.get(entry))
        with self._threads.take(entry):
            with suppress(KeyError):
                return cast(Value, self._memory.get(entry))
            value = compute()
            self._memory.put(entry, value)
            return value

    def forget(self, data: str) -> None:
        """Drop the results of the table with this id, however it was read, and keep no new ones."""
        self._memory.drop(lambda entry: data_of(entry) == data)
        if self._shelf:
            with suppress(OSError):
                remove_older(self._forgotten, _FORGOTTEN_SECONDS)
                self._forgotten.mkdir(0o700, parents=True, exist_ok=True)
                (self._forgotten / data).touch()
            self._shelf.forget(data)

    def free_memory(self) -> None:
        self._memory.drop(lambda entry: True)
