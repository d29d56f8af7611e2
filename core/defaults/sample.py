"""Choices are made on a sample, so that they cost the same on any large table."""

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import distance_block


def sample(count: int, size: int) -> Indices:
    """At most `size` of `count` numbers, ascending. The draw is fixed: no seed moves a default."""
    if count <= size:
        return np.arange(count, dtype=np.int32)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False)).astype(np.int32)


def sample_distances(points: Points, size: int) -> Floats:
    """The distances among a sample of the points."""
    chosen = sample(len(points), size)
    return distance_block(points, chosen, chosen)


def extent(points: Points) -> float:
    """The distance from the point farthest from the first to the point farthest from that one.

    It is at least half the diameter. Where all points coincide any radius will do, and it is 1.
    """
    everyone = np.arange(len(points), dtype=np.int32)
    far = int(distance_block(points, everyone[:1], everyone).argmax())
    return float(distance_block(points, everyone[far : far + 1], everyone).max()) or 1.0
