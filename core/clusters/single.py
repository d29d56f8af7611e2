"""Single linkage, cut at the first gap in a histogram of the merge heights."""

from math import inf

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.clusters.dbscan import dbscan_labels
from mapperlab.core.clusters.diameter import diameter
from mapperlab.core.clusters.exits import shorten_exits
from mapperlab.core.clusters.prim import prim_tree, suits_prim
from mapperlab.core.clusters.spanning import distinct_points, join_parts
from mapperlab.core.nerve.forest import spanning_forest
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.space.distances import pair_distances
from mapperlab.core.space.embedding import Space, space_of
from mapperlab.core.space.forest import Forest, plant
from mapperlab.core.space.jit import bare_kernel


def single_labels(points: Points, cell: Indices, settings: Settings) -> Indices:
    if len(cell) < 3:
        return np.zeros(len(cell), np.int32)
    if suits_prim(points, cell):
        edges, heights, greatest = prim_tree(points, cell, np.zeros(len(cell)))
        return _cut(len(cell), edges, heights, gap_height(heights, greatest, settings.bins))
    distinct, first_of = distinct_points(points, cell)
    labels = np.empty(len(cell), np.int32)
    labels[distinct] = _labels_of_distinct(points, cell[distinct], settings.bins)
    return labels[first_of]


def gap_height(heights: Floats, greatest: float, bins: int) -> float:
    """The lower edge of the first empty bin above the median positive height, or infinity."""
    return _first_gap(np.sort(heights), greatest, bins)


def _labels_of_distinct(points: Points, cell: Indices, bins: int) -> Indices:
    space = space_of(points)
    tree = plant(space, cell)
    greatest = diameter(points, tree)
    # Merges this low are in the first bin, however short the shortest. Only their number matters,
    # and DBSCAN finds them far faster than a spanning tree would.
    first_of = dbscan_labels(points, cell, 0.999 * greatest / bins, 1)
    parts = (first_of == np.arange(len(cell))).cumsum(dtype=np.int32)[first_of] - 1
    if not parts.any():
        return parts
    if 2 * int(parts.max()) == len(cell) - 1:
        # Unless they are exactly half: then the median depends on the highest of them.
        parts = np.arange(len(cell), dtype=np.int32)
    edges, heights = join_parts(space, tree, parts, np.zeros(len(cell)))
    low_count = len(cell) - 1 - len(heights)
    lows = np.full(low_count, _least_distance(points, space, tree) if low_count else 0.0)
    cut = gap_height(np.concatenate([lows, heights]), greatest, bins)
    return _cut(len(heights) + 1, parts[edges], heights, cut)[parts]


def _least_distance(points: Points, space: Space, tree: Forest) -> float:
    in_order = tree.members[tree.order]
    lengths = np.full(len(in_order), pair_distances(points, in_order[:-1], in_order[1:]).min())
    places = np.arange(len(in_order), dtype=np.int32)
    shorten_exits(space, tree, places, np.zeros(len(in_order)), lengths)
    return float(lengths.min())


def _cut(count: int, edges: Indices, heights: Floats, cut: float) -> Indices:
    kept = heights < cut
    return np.zeros(count, np.int32) if kept.all() else spanning_forest(count, edges[kept]).tree


@bare_kernel
def _first_gap(ascending: Floats, greatest: float, bins: int) -> float:
    """Bins are those of `numpy.histogram`. The last holds the diameter, so it is never empty."""
    at = 0
    while at < len(ascending) and ascending[at] <= 0:
        at += 1
    if at == len(ascending):
        return inf
    middle = at + len(ascending) - 1
    median = (ascending[middle // 2] + ascending[(middle + 1) // 2]) / 2
    least, width = ascending[at], (greatest - ascending[at]) / bins
    for number in range(1, bins - 1):
        low, high = number * width + least, (number + 1) * width + least
        while at < len(ascending) and ascending[at] < low:
            at += 1
        if at < len(ascending) and low >= median and ascending[at] >= high > low:
            return float(low)
    return inf
