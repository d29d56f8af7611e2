"""The nearest neighbours of every point, in runs that fit in memory."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import NEIGHBOURS_AT_ONCE, nearest, premeasured

Result = TypeVar("Result")

MOST_NEIGHBOURS = 1000
_MOST_QUERIES = 1 << 17


def check_neighbour_count(count: int, points: Points) -> None:
    if count >= len(points):
        raise SettingError(
            f"neighbors must be below the number of usable rows, {len(points):,}; got {count:,}."
        )
    if count > MOST_NEIGHBOURS:
        raise LimitError(f"neighbors must be at most {MOST_NEIGHBOURS:,}; got {count:,}.")


def over_neighbours(
    summary: Callable[[Floats, Indices], Result],
    points: Points,
    count: int,
    label: str,
    among: Indices | None = None,
) -> list[Result]:
    """`summary` of the distances to, and numbers of, the `count` nearest: a run of points each."""
    everyone, step = points.numbers, min(NEIGHBOURS_AT_ONCE // count, _MOST_QUERIES)
    points, results = premeasured(points), []
    for start in range(0, len(points), step):
        checkpoint(label, start / len(points))
        results.append(summary(*nearest(points, everyone[start : start + step], count, among)))
    return results


def neighbours_of_all(points: Points, count: int) -> tuple[Floats, Indices]:
    """Each point itself, then its `count` nearest others, even among equal points."""
    everyone = points.numbers
    distances, numbers = nearest(premeasured(points), everyone, count + 1)
    others = numbers != everyone[:, np.newaxis]
    others[others.all(axis=1), -1] = False
    return distances, np.column_stack([everyone, numbers[others].reshape(len(points), count)])
