"""Single linkage, cut at the first gap in a histogram of the merge heights."""

from itertools import pairwise
from math import inf, nextafter

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.approximation import space_of
from mapperlab.core.geometry.kernels.kd_tree import build_trees
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import pair_distances
from mapperlab.core.topology.clusters.boruvka import shortest_outgoing
from mapperlab.core.topology.clusters.dbscan import dbscan_labels
from mapperlab.core.topology.clusters.diameter import diameter
from mapperlab.core.topology.clusters.prim import Chains, most_for_prim, prim_chains
from mapperlab.core.topology.clusters.spanning import distinct_points, join_parts
from mapperlab.core.topology.simplicial.forest import spanning_forest


def single_cells(points: Points, cells: Groups, settings: GraphSettings) -> Indices:
    """For each entry, the number of its cluster within its cell."""
    labels, most = np.empty(len(cells.members), np.int32), most_for_prim(points)
    chains, bins = prim_chains(points, cells), settings.bins
    ascending = chains.heights.copy()
    for start, stop in pairwise(cells.offsets.tolist()):
        if stop - start <= most:
            ascending[start:stop].sort()
            continue
        cell, own = cells.members[start:stop], labels[start:stop]
        distinct, first_of = distinct_points(points, cell)
        own[distinct] = _labels_of_distinct(points, cell[distinct], bins)
        own[:] = own[first_of]
    _cut_chains(cells.offsets, most, chains, ascending, bins, labels)
    return labels


def _labels_of_distinct(points: Points, cell: Indices, bins: int) -> Indices:
    """No gap lies below `floor`, so DBSCAN makes those merges at once, and Borůvka the rest."""
    size, space = len(cell), space_of(points)
    if size < 3:
        return np.zeros(size, np.int32)
    tree, no_core = build_trees(space, cell), np.zeros(size)
    greatest = diameter(points, tree)
    alone = parts = np.arange(size, dtype=np.int32)
    # The first bin reaches beyond this, however short the shortest merge.
    floor = 0.999 * greatest / bins
    step = pair_distances(points, cell[tree.order[:-1]], cell[tree.order[1:]]).min()
    if step < floor and not (parts := _parts_below(points, cell, floor)).any():
        return parts
    few_parts = 2 * parts.max() < size - 1
    nearest = np.full(size, step if few_parts else inf)
    shortest_outgoing(space, tree, alone, no_core, nearest)
    histogram = nearest.min(), greatest, bins
    if not few_parts:
        # Each distance to a nearest neighbour is a merge height, and their median is no higher.
        ascending = np.append(np.sort(nearest), greatest)
        floor = _first_gap(ascending, float(np.median(ascending[:-2])), *histogram)
        parts = _parts_below(points, cell, floor)
    if 2 * parts.max() >= size - 1:
        edges, heights = join_parts(space, tree, alone, no_core)
        return _cut(edges, heights, _gap_among_all(np.sort(heights), greatest, bins))
    edges, heights = join_parts(space, tree, parts, no_core)
    return _cut(parts[edges], heights, _first_gap(np.sort(heights), floor, *histogram))[parts]


def _parts_below(points: Points, cell: Indices, height: float) -> Indices:
    if height == inf:
        return np.zeros(len(cell), np.int32)
    first_of = dbscan_labels(points, cell, nextafter(height, 0), 1)
    firsts_so_far: Indices = (first_of == np.arange(len(cell))).cumsum(dtype=np.int32)
    return firsts_so_far[first_of] - 1


def _cut(edges: Indices, heights: Floats, gap: float) -> Indices:
    if gap == inf:
        return np.zeros(len(edges) + 1, np.int32)
    return spanning_forest(len(edges) + 1, edges[heights < gap]).tree


@bare_kernel
def _first_gap(ascending: Floats, above: float, least: float, greatest: float, bins: int) -> float:
    """Where the first empty bin from `above` starts, if a height follows it; else infinity.

    The bins are `numpy.histogram`'s, from the least positive height to the diameter.
    """
    at, width = 0, (greatest - least) / bins
    # The first bin holds the least height, and the last the diameter.
    for number in range(1, bins - 1):
        low, high = number * width + least, (number + 1) * width + least
        while at < len(ascending) and ascending[at] < low:
            at += 1
        if at < len(ascending) and ascending[at] >= high > low >= above:
            return low
    return inf


@bare_kernel
def _gap_among_all(ascending: Floats, greatest: float, bins: int) -> float:
    """The cut, given all of a cell's heights."""
    first, last = 0, len(ascending) - 1
    while first <= last and ascending[first] == 0:
        first += 1
    if first > last:
        return inf
    median = (ascending[(first + last) // 2] + ascending[(first + last + 1) // 2]) / 2
    return _first_gap(ascending, median, ascending[first], greatest, bins)


@bare_kernel
def _cut_chains(
    offsets: Counts, most: int, chains: Chains, ascending: Floats, bins: int, labels: Indices
) -> None:
    for cell in range(len(offsets) - 1):
        start, stop = offsets[cell], offsets[cell + 1]
        if 0 < stop - start <= most:
            gap = _gap_among_all(ascending[start : stop - 1], chains.diameters[cell], bins)
            label = -1
            for step in range(start, stop):
                label += step == start or inf > gap <= chains.heights[step]
                labels[chains.order[step]] = label
