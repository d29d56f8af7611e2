"""The slower path, for a metric that no kernel knows: every pair is measured once and stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.geometry.points.model import Points

# The distances among this many rows take 3.2 GB.
MAX_STORED_ROWS = 20_000
_ROWS_PER_TASK = 128


def with_all_distances(points: Points) -> Points:
    metric = points.metric
    assert metric.pairwise
    if len(points) > MAX_STORED_ROWS:
        raise LimitError(
            f"The {metric.name} metric measures every pair of rows, which is limited to"
            f" {MAX_STORED_ROWS:,} rows; the table has {len(points):,}. Use a sample of the rows,"
            " or another metric."
        )
    distances = all_pairs(metric.pairwise, points.coordinates, "Measuring distances")
    if not (distances.min() >= 0 and np.isfinite(distances.max())):
        raise SettingError(f"The {metric.name} metric gave a negative, infinite or blank distance.")
    return replace(points, distances=distances)


def all_pairs(
    measure: Callable[[Any, Any], Floats], items: Any, label: str | None = None
) -> Floats:
    """The symmetric matrix of `measure` between runs of `items`. Each pair is measured one way."""
    matrix = np.zeros((len(items), len(items)))
    starts = range(0, len(items), _ROWS_PER_TASK)
    blocks = map_tasks(_to_later_items, (measure, items), starts, label)
    for start, block in zip(starts, blocks, strict=True):
        matrix[start : start + len(block), start:] = block
        matrix[start:, start : start + len(block)] += block.T
    return matrix


def _to_later_items(shared: tuple[Callable[[Any, Any], Floats], Any], start: int) -> Floats:
    measure, items = shared
    return np.triu(measure(items[start : start + _ROWS_PER_TASK], items[start:]), 1)
