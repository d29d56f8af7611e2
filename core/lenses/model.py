"""What a lens is."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.space.memo import kept_with_points

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lens:
    """`compute` gives one value for each point, and reads only the `settings` named here.

    `estimate` says how the lens is estimated on these points, or gives None if it is exact.
    `choice` says what it chose for a setting that was left out.
    """

    title: str
    about: str
    compute: Callable[[Points, Settings], Floats]
    settings: tuple[str, ...] = ()
    estimate: Callable[[Points], str | None] = lambda _: None
    choice: Callable[[Points, Settings], str | None] = lambda *_: None


def latest_with_points(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the result for the latest further arguments, so that one fit serves both its axes."""
    slot_of = kept_with_points(lambda _: list[tuple[Hashable, Result]]())

    @wraps(function)
    def remembered(points: Points, *arguments: Hashable) -> Result:
        slot = slot_of(points)
        for known, result in slot:
            if known == arguments:
                return result
        result = function(points, *arguments)
        slot[:] = [(arguments, result)]
        return result

    return remembered


def above(limit: int, how: str) -> Callable[[Points], str | None]:
    """The `estimate` of a lens that is exact up to `limit` points."""
    return lambda points: f"above {limit:,} rows, {how}" if len(points) > limit else None


def all_points(points: Points) -> Indices:
    return np.arange(len(points), dtype=np.int32)


def sample(count: int, size: int, seed: int) -> Indices:
    """`size` of the numbers below `count`, or all of them, in ascending order."""
    drawn = np.random.default_rng(seed).choice(count, min(size, count), replace=False)
    return np.sort(drawn).astype(np.int32)


def unit_of(values: Floats) -> float:
    """A power of two near the largest value: dividing by it is exact, and makes squares safe."""
    return math.ldexp(1, math.frexp(max(values.max(), -values.min()) or 1)[1] - 1)


def can_square(sum_of_squares: float) -> bool:
    return bool(1e-200 < sum_of_squares < 1e200)
