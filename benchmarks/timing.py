"""The least time that some work takes."""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

Result = TypeVar("Result")

_REPEAT_FOR_SECONDS, _MOST_REPEATS = 0.3, 200


def best_time(work: Callable[[], Result]) -> tuple[float, Result]:
    """The seconds of the best of a few runs, or of the only one if it is slow; and the result."""
    times: list[float] = []
    while len(times) < _MOST_REPEATS and sum(times) < _REPEAT_FOR_SECONDS:
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return min(times), result
