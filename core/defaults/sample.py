"""Choices are made on a sample, so that they cost the same on any large table."""

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import distance_block

SAMPLE_ROWS = 3000
_SAMPLE_CELLS = 400_000
_FEWEST_SAMPLE_ROWS = 1000


def sample(count: int, size: int) -> Indices:
    """At most `size` of `count` numbers, ascending. The draw is fixed: no seed moves a default."""
    if count <= size:
        return np.arange(count, dtype=np.int32)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False)).astype(np.int32)


def sample_size(points: Points) -> int:
    """Fewer rows where each distance costs more."""
    columns = 1 if points.metric == "precomputed" else points.coordinates.shape[1]
    return min(max(_SAMPLE_CELLS // columns, _FEWEST_SAMPLE_ROWS), SAMPLE_ROWS)


def distinct_sample(points: Points, lens: Floats, size: int) -> tuple[Points, Floats]:
    """A sample as a table of its own. Repeats are left out: they would pass for density."""
    chosen = sample(len(points), size)
    drawn = points if len(chosen) == len(points) else points.subset(chosen)
    firsts: dict[bytes, int] = {}
    for number, row in enumerate(np.hstack([drawn.coordinates, lens[chosen]])):
        firsts.setdefault(row.tobytes(), number)
    kept = np.fromiter(firsts.values(), np.int32)
    if len(kept) < len(drawn):
        drawn = drawn.subset(kept)
    rows = np.arange(len(kept), dtype=np.int32)
    return Points(drawn.coordinates, rows, len(rows), points.metric), lens[chosen[kept]]


def extent(points: Points) -> float:
    """The distance from the point farthest from the first to the point farthest from that one.

    It is at least half the diameter. Where all points coincide any radius will do, and it is 1.
    """
    everyone = np.arange(len(points), dtype=np.int32)
    far = int(distance_block(points, everyone[:1], everyone).argmax())
    return float(distance_block(points, everyone[far : far + 1], everyone).max()) or 1.0
