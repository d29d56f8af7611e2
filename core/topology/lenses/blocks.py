"""Summaries of all distances, taken a block at a time so that no matrix is ever stored."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.geometry.kernels.kd_tree import whole_tree
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block, pair_distances

Result = TypeVar("Result")

_BLOCK_CELLS = 1 << 18
_FEWEST_ROWS = 32
_PAIRS_SAMPLED = 200_000
# Six standard errors of a sample's median, as a share of the sample.
_MARGIN = 3 / _PAIRS_SAMPLED**0.5


def over_blocks(
    summary: Callable[[Floats], Result], points: Points, rows: Indices, columns: Indices, label: str
) -> list[Result]:
    """`summary` of the distances from each run of `rows` to all `columns`. It may change them."""
    step = max(_BLOCK_CELLS // len(columns), _FEWEST_ROWS)
    runs = [rows[start : start + step] for start in range(0, len(rows), step)]
    return map_tasks(_summarise, (summary, points, columns), runs, label)


def _summarise(shared: tuple[Callable[[Floats], Any], Points, Indices], rows: Indices) -> Any:
    summary, points, columns = shared
    return summary(distance_block(points, rows, columns))


def even_sample(points: Points, size: int, seed: int) -> Indices:
    """One random point from each of `size` equal regions: a mean over it errs far less."""
    if len(points) <= size:
        return points.numbers
    # The index lists the points region by region.
    places = (np.arange(size) + np.random.default_rng(seed).random(size)) * (len(points) / size)
    return np.unique(whole_tree(points).order[places.astype(np.int64)]).astype(np.int32)


def sampled_distances(points: Points, seed: int) -> Floats:
    """The distances of random pairs of two different points."""
    random, count = np.random.default_rng(seed), len(points)
    first = random.integers(count, size=min(_PAIRS_SAMPLED, count**2))
    second = (first + random.integers(1, count, size=len(first))) % count
    return pair_distances(points, first.astype(np.int32), second.astype(np.int32))


def median_distance(points: Points) -> float:
    """The exact median over all pairs. A sample brackets it; one pass counts what lies between."""
    count = len(points)
    middle = np.array([count * (count - 1) // 2 - 1, count * (count - 1) // 2]) // 2
    brackets = [(0.0, np.inf)]
    if count**2 > _PAIRS_SAMPLED:
        low, high = np.quantile(sampled_distances(points, 0), [0.5 - _MARGIN, 0.5 + _MARGIN])
        brackets.insert(0, (low, high))
    step = max(_BLOCK_CELLS // count, _FEWEST_ROWS)
    runs = [range(start, min(start + step, count)) for start in range(0, count, step)]
    for bracket in brackets:
        parts = map_tasks(partial(_between, *bracket), points, runs, "Finding the median distance")
        below, values, repeats = zip(*parts, strict=True)
        distances = np.concatenate(values)
        order = distances.argsort()
        ranks = middle - sum(below)
        ends = np.concatenate(repeats)[order].cumsum()
        if len(ends) and ranks[0] >= 0 and ranks[1] < ends[-1]:
            break
    return float(distances[order[ends.searchsorted(ranks, "right")]].mean())


def _between(low: float, high: float, points: Points, run: range) -> tuple[int, Floats, Counts]:
    """Of the pairs whose first point is in `run`: how many lie below, and those between."""
    later = points.numbers[run.start :]
    block = distance_block(points, later[: len(run)], later)
    block[np.tril_indices(len(run))] = np.nan
    below = block < low
    values, repeats = np.unique(block[(block <= high) ^ below], return_counts=True)
    return int(np.count_nonzero(below)), values, repeats
