"""Choices are made on a sample, so that they cost the same on any large table."""

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.repeats import distinct_rows
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block

SAMPLE_ROWS = 3000
_SAMPLE_CELLS = 400_000
_FEWEST_SAMPLE_ROWS = 1000


def sample_size(points: Points) -> int:
    """Fewer rows where each distance costs more."""
    return min(max(_SAMPLE_CELLS // points.distance_cost, _FEWEST_SAMPLE_ROWS), SAMPLE_ROWS)


def distinct_sample(points: Points, lens: Floats, size: int) -> tuple[Points, Floats]:
    """A sample as a table of its own. Repeats are left out: they would pass for density."""
    chosen = sample(len(points), size)
    drawn = points if len(chosen) == len(points) else points.subset(chosen)
    values = drawn.coordinates if drawn.distances is None else drawn.distances
    kept = distinct_rows(np.column_stack([values, lens[chosen]]))
    if len(kept) < len(drawn):
        drawn = drawn.subset(kept)
    return drawn.as_whole_table(), lens[chosen[kept]]


def extent(points: Points) -> float:
    """The distance from the point farthest from the first to the point farthest from that one.

    It is at least half the diameter. Where all points coincide any radius will do, and it is 1.
    """
    everyone = points.numbers
    far = int(distance_block(points, everyone[:1], everyone).argmax())
    return float(distance_block(points, everyone[far : far + 1], everyone).max()) or 1.0
