"""Where a pipeline looks for a stage before computing it: a shared view, then the cache."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from numpy.typing import NDArray

from mapperlab.core.base.records import Record

# The settings that a stage depends on, as JSON.
Key: TypeAlias = dict[str, Any]
Value = TypeVar("Value")


class Pin(NamedTuple):
    """A stage's result as it was shared, to be shown again whatever the engine now computes."""

    stage: str
    key: Key
    record: Record


class Cache(Protocol):
    """What the stages need of a server's cache. `key` is JSON."""

    def stage(
        self,
        table_key: str,
        name: str,
        key: object,
        compute: Callable[[], Value],
        pack: Callable[[Value], Record],
        unpack: Callable[[Record], Value],
    ) -> Value: ...

    def hold(
        self, table_key: str, name: str, key: object, compute: Callable[[], Value]
    ) -> Value: ...


@dataclass(frozen=True)
class Stages:
    """With no cache, every stage is simply computed. `view` names the share that holds `pins`."""

    cache: Cache | None = None
    table_key: str = ""
    view: str | None = None
    pins: Sequence[Pin] = field(default=(), repr=False)

    def get(
        self,
        stage: str,
        key: Callable[[], Key],
        compute: Callable[[], Value],
        pack: Callable[[Value], Record],
        unpack: Callable[[Record], Value],
    ) -> Value:
        if self.cache is None:
            return compute()
        wanted = key()
        for pin in self.pins:
            if pin.stage == stage and _agrees(pin.key, json.loads(json.dumps(wanted))):
                return unpack(pin.record)
        # What is computed from a pin must not be served to a view without it.
        return self.cache.stage(self.table_key, stage, [wanted, self.view], compute, pack, unpack)

    def array(
        self, stage: str, key: Callable[[], Key], compute: Callable[[], NDArray[Any]]
    ) -> NDArray[Any]:
        return self.get(stage, key, compute, pack_array, lambda record: record["values"])

    def hold(self, stage: str, key: Key, compute: Callable[[], Value]) -> Value:
        """In memory only, for what is quicker to compute again than to read from disk."""
        if self.cache is None:
            return compute()
        return self.cache.hold(self.table_key, stage, [key, self.view], compute)


def pack_array(values: NDArray[Any]) -> Record:
    return {"values": values}


def _agrees(stored: Any, wanted: Any) -> bool:
    """Equal in all that `stored` mentions, so that a setting added later unpins nothing."""
    if isinstance(stored, dict) and isinstance(wanted, dict):
        return all(_agrees(value, wanted.get(name)) for name, value in stored.items())
    if isinstance(stored, list) and isinstance(wanted, list):
        return len(stored) == len(wanted) and all(map(_agrees, stored, wanted))
    return bool(stored == wanted)
