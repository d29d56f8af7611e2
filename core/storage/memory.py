"""Live objects, the least recently used of which go when their weight passes a budget."""

from collections import Counter, OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import Any

# Light objects are counted apart, or a crowd's small graphs would push out an idle visitor's table.
_HEAVY_BYTES = 2**18
_MOST_OF_A_CLASS = 512
_DEPTH = 4
_LONGEST_WALK = 32
_BYTES_OF_AN_ITEM = 80


class Memory:
    def __init__(self, budget_bytes: float) -> None:
        self._budget_bytes = budget_bytes
        self._entries: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._weight = 0
        self._counts = Counter[bool]()
        self._lock = Lock()

    def get(self, key: str) -> Any:
        """Raises `KeyError` on a miss."""
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: object) -> None:
        """The newest object is kept even if it alone is past the budget."""
        weight = _weigh(value, _DEPTH)
        heavy = weight >= _HEAVY_BYTES
        with self._lock:
            if key in self._entries:
                self._remove(key)
            self._entries[key] = value, weight
            self._weight += weight
            self._counts[heavy] += 1
            if self._counts[heavy] > _MOST_OF_A_CLASS:
                alike = (k for k, (_, w) in self._entries.items() if (w >= _HEAVY_BYTES) == heavy)
                self._remove(next(alike))
            while self._weight > self._budget_bytes and len(self._entries) > 1:
                self._remove(next(iter(self._entries)))

    def drop(self, unwanted: Callable[[str], bool]) -> None:
        with self._lock:
            for key in list(filter(unwanted, self._entries)):
                self._remove(key)

    def _remove(self, key: str) -> None:
        weight = self._entries.pop(key)[1]
        self._weight -= weight
        self._counts[weight >= _HEAVY_BYTES] -= 1


def _weigh(value: object, depth: int) -> int:
    """Roughly, in bytes. The arrays are what counts, and long lists are not looked into."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    parts = getattr(value, "__dict__", value)
    parts = list(parts.values()) if isinstance(parts, dict) else parts
    if not depth or not isinstance(parts, list | tuple):
        return 0
    if len(parts) > _LONGEST_WALK:
        return len(parts) * _BYTES_OF_AN_ITEM
    return sum(_weigh(part, depth - 1) for part in parts)
