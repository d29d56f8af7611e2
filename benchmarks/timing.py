"""The time and the memory that some work takes."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, nan
from pathlib import Path
from time import perf_counter
from typing import TypeVar

Result = TypeVar("Result")

_REPEAT_FOR_SECONDS, _MOST_REPEATS = 0.3, 200
_PROCESS = Path("/proc/self")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def best_time(work: Callable[[], Result], repeats: int | None = None) -> tuple[float, Result]:
    """The seconds of the best run, and the result. By default slow work runs only once."""
    most, budget = (repeats, inf) if repeats else (_MOST_REPEATS, _REPEAT_FOR_SECONDS)
    times: list[float] = []
    while len(times) < most and sum(times) < budget:
        seconds, result = timed(work)
        times.append(seconds)
    return min(times), result


def peak_megabytes() -> float:
    """Only Linux lets a process read and reset its peak."""
    status = _PROCESS / "status"
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else nan


def reset_peak() -> float:
    """Lower the peak to the memory now in use, and give that."""
    with suppress(OSError):
        (_PROCESS / "clear_refs").write_text("5")
    return peak_megabytes()
