"""Cached objects in memory. The least recently used are evicted when they exceed a budget."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from threading import Lock
from typing import Any, NamedTuple

# Small and large objects are counted apart, so that many small graphs cannot evict a table.
_LARGE_BYTES = 2**18
_MOST_OF_EACH_SIZE = 512
_DEPTH = 4
_LONGEST_WALK = 32
_BYTES_OF_AN_ITEM = 80


class _Part(NamedTuple):
    identity: int
    size: int


class _Entry(NamedTuple):
    value: Any
    parts: frozenset[_Part]
    is_large: bool


class MemoryCache:
    """An array that several objects share, such as their table, is counted once."""

    def __init__(self, budget_bytes: float) -> None:
        self._budget_bytes = budget_bytes
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._holders = Counter[_Part]()
        self._size = 0
        self._counts = Counter[bool]()
        self._lock = Lock()

    def get(self, key: str) -> Any:
        """Raises `KeyError` on a miss."""
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key].value

    def put(self, key: str, value: object) -> None:
        """The newest object is kept even if it alone is past the budget."""
        parts = frozenset(_parts(value, _DEPTH))
        large = sum(part.size for part in parts) >= _LARGE_BYTES
        with self._lock:
            if key in self._entries:
                self._remove(key)
            self._size += sum(part.size for part in parts if part not in self._holders)
            self._entries[key] = _Entry(value, parts, large)
            self._holders.update(parts)
            self._counts[large] += 1
            if self._counts[large] > _MOST_OF_EACH_SIZE:
                alike = (k for k, entry in self._entries.items() if entry.is_large == large)
                self._remove(next(alike))
            while self._size > self._budget_bytes and len(self._entries) > 1:
                self._remove(next(iter(self._entries)))

    def drop(self, unwanted: Callable[[str], bool]) -> None:
        with self._lock:
            for key in list(filter(unwanted, self._entries)):
                self._remove(key)

    def _remove(self, key: str) -> None:
        entry = self._entries.pop(key)
        self._counts[entry.is_large] -= 1
        for part in entry.parts:
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self._size -= part.size


def _parts(value: object, depth: int) -> Iterator[_Part]:
    """The arrays inside an object, with their sizes. A long list's size is only estimated."""
    if hasattr(value, "nbytes"):
        yield _Part(id(value), int(value.nbytes))
        return
    inner = getattr(value, "__dict__", value)
    items = list(inner.values()) if isinstance(inner, dict) else inner
    if not depth or not isinstance(items, list | tuple):
        return
    if len(items) > _LONGEST_WALK:
        yield _Part(id(value), len(items) * _BYTES_OF_AN_ITEM)
    else:
        for item in items:
            yield from _parts(item, depth - 1)
