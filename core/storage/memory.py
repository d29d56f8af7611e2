"""Live objects, the least recently used of which go when their weight passes a budget."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import Any

# Bounds the number of small objects, whose arrays are the least of what they hold.
_MOST_ENTRIES = 512
_DEPTH = 4
_LONGEST_WALK = 32
_BYTES_OF_AN_ITEM = 80


class Memory:
    def __init__(self, budget_bytes: float) -> None:
        self._budget_bytes = budget_bytes
        self._entries: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._weight = 0
        self._lock = Lock()

    def get(self, key: str) -> Any:
        """Raises `KeyError` on a miss."""
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: object) -> None:
        weight = _weigh(value, _DEPTH)
        with self._lock:
            self._weight += weight - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, weight
            while len(self._entries) > 1 and (
                self._weight > self._budget_bytes or len(self._entries) > _MOST_ENTRIES
            ):
                self._weight -= self._entries.popitem(last=False)[1][1]

    def drop(self, unwanted: Callable[[str], bool]) -> None:
        with self._lock:
            for key in list(filter(unwanted, self._entries)):
                self._weight -= self._entries.pop(key)[1]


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
