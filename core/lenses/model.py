"""What a lens is."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lens:
    """`compute` gives one value for each point, and reads only the `settings` named here.

    `estimate` says how the lens is estimated on these points, or gives None if it is exact.
    """

    title: str
    about: str
    compute: Callable[[Points, Settings], Floats]
    settings: tuple[str, ...] = ()
    estimate: Callable[[Points], str | None] = lambda _: None


def once_for_each_points(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the latest result while its points live, so that an embedding serves all its axes."""
    latest: WeakKeyDictionary[Points, tuple[Hashable, Result]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(points: Points, *arguments: Hashable) -> Result:
        known = latest.get(points)
        if known is None or known[0] != arguments:
            known = latest[points] = (arguments, function(points, *arguments))
        return known[1]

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
