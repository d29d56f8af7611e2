"""Single linkage, cut at the first gap in a histogram of the merge heights."""

from math import inf, nextafter
from typing import NamedTuple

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
from mapperlab.core.space.embedding import space_of
from mapperlab.core.space.forest import plant
from mapperlab.core.space.jit import bare_kernel


class Histogram(NamedTuple):
    """Bins as `numpy.histogram` makes them, from the least positive height to the diameter."""

    least: float
    greatest: float
    bins: int

    def first_gap(self, heights: Floats, above: float) -> float:
        """Where the first empty bin from `above` starts, if a height follows it; else infinity."""
        return _first_gap(np.sort(heights), above, *self)


def single_labels(points: Points, cell: Indices, settings: Settings) -> Indices:
    if len(cell) < 3:
        return np.zeros(len(cell), np.int32)
    if suits_prim(points, cell):
        return _cut_whole_tree(*prim_tree(points, cell, np.zeros(len(cell))), settings.bins)
    distinct, first_of = distinct_points(points, cell)
    labels = np.empty(len(cell), np.int32)
    labels[distinct] = _labels_of_distinct(points, cell[distinct], settings.bins)
    return labels[first_of]


def _labels_of_distinct(points: Points, cell: Indices, bins: int) -> Indices:
    """DBSCAN makes the merges below a `floor` that no gap can precede; the tree makes the rest."""
    size, space = len(cell), space_of(points)
    if size < 3:
        return np.zeros(size, np.int32)
    tree, no_core = plant(space, cell), np.zeros(size)
    greatest = diameter(points, tree)
    alone = parts = np.arange(size, dtype=np.int32)
    # The first bin reaches beyond this, however short the shortest merge.
    floor = 0.999 * greatest / bins
    step = pair_distances(points, cell[tree.order[:-1]], cell[tree.order[1:]]).min()
    if step < floor and not (parts := _parts_below(points, cell, floor)).any():
        return parts
    few_parts = 2 * parts.max() < size - 1
    nearest = np.full(size, step if few_parts else inf)
    shorten_exits(space, tree, alone, no_core, nearest)
    histogram = Histogram(nearest.min(), greatest, bins)
    if not few_parts:
        # Each distance to a nearest neighbour is a merge height, and their median is no higher.
        floor = histogram.first_gap(np.append(nearest, greatest), _median(np.sort(nearest)[:-1]))
        parts = _parts_below(points, cell, floor)
    if 2 * parts.max() >= size - 1:
        return _cut_whole_tree(*join_parts(space, tree, alone, no_core), greatest, bins)
    edges, heights = join_parts(space, tree, parts, no_core)
    return _cut(parts[edges], heights, histogram.first_gap(heights, floor))[parts]


def _parts_below(points: Points, cell: Indices, height: float) -> Indices:
    if height == inf:
        return np.zeros(len(cell), np.int32)
    first_of = dbscan_labels(points, cell, nextafter(height, 0), 1)
    firsts_so_far: Indices = (first_of == np.arange(len(cell))).cumsum(dtype=np.int32)
    return firsts_so_far[first_of] - 1


def _cut_whole_tree(edges: Indices, heights: Floats, greatest: float, bins: int) -> Indices:
    positive = np.sort(heights[heights > 0])
    if not len(positive):
        return _cut(edges, heights, inf)
    gap = Histogram(positive[0], greatest, bins).first_gap(positive, _median(positive))
    return _cut(edges, heights, gap)


def _median(ascending: Floats) -> float:
    return float(ascending[(len(ascending) - 1) // 2] + ascending[len(ascending) // 2]) / 2


def _cut(edges: Indices, heights: Floats, gap: float) -> Indices:
    if gap == inf:
        return np.zeros(len(edges) + 1, np.int32)
    return spanning_forest(len(edges) + 1, edges[heights < gap]).tree


@bare_kernel
def _first_gap(ascending: Floats, above: float, least: float, greatest: float, bins: int) -> float:
    at, width = 0, (greatest - least) / bins
    # The first bin holds the least height, and the last the diameter.
    for number in range(1, bins - 1):
        low, high = number * width + least, (number + 1) * width + least
        while at < len(ascending) and ascending[at] < low:
            at += 1
        if at < len(ascending) and ascending[at] >= high > low >= above:
            return low
    return inf
