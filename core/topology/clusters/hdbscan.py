"""HDBSCAN* on single linkage's merges, with clusters chosen by excess of mass."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import NEIGHBOURS_AT_ONCE, nearest
from mapperlab.core.topology.clusters.spanning import merges

FEWEST_ROWS = 5


def hdbscan_labels(points: Points, cell: Indices, settings: GraphSettings) -> Indices:
    """A cell that is best left whole is one cluster with all its points."""
    min_samples = settings.min_samples or FEWEST_ROWS
    fewest = max(min_samples, FEWEST_ROWS)
    if len(cell) < 2 * fewest:
        return np.zeros(len(cell), np.int32)
    core, step = np.empty(len(cell)), NEIGHBOURS_AT_ONCE // min_samples + 1
    for at in range(0, len(cell), step):
        core[at : at + step] = nearest(points, cell[at : at + step], min_samples, cell)[0][:, -1]
    edges, heights = merges(points, cell, core)
    order = heights.argsort()
    # Nodes of the dendrogram: the points, then the merges from low to high.
    levels = np.concatenate([np.full(len(cell), -1.0), heights[order]])
    roots, parents, sizes, large_children, clusters = np.zeros((5, len(levels)), np.int32)
    roots[:], sizes[: len(cell)] = -1, 1
    _merge(edges[order], levels, fewest, roots, parents, sizes, large_children)
    above, chosen = np.zeros((2, len(cell)), np.int32)
    births, mass, mass_below = np.zeros((3, len(cell)))
    count = _condense(levels, fewest, parents, sizes, large_children, clusters, above, births, mass)
    _choose(above[:count], mass, mass_below, chosen)
    return chosen[clusters[: len(cell)]]


@bare_kernel
def _merge(
    edges: Indices,
    levels: Floats,
    fewest: int,
    roots: Indices,
    parents: Indices,
    sizes: Indices,
    large_children: Indices,
) -> None:
    """Merges at one height count as one, so that neither ties nor the order of rows matter."""
    for at in range(len(edges)):
        merge = len(edges) + 1 + at
        for end in range(2):
            child = find(roots, edges[at, end])
            roots[child] = parents[child] = merge
            sizes[merge] += sizes[child]
    parents[-1] = len(parents) - 1
    for node in range(len(parents) - 2, -1, -1):
        parent = parents[node]
        if levels[parents[parent]] == levels[parent]:
            parent = parents[node] = parents[parent]
        if levels[node] == levels[parent]:
            sizes[node] = 0
        large_children[parent] += sizes[node] >= fewest


@bare_kernel
def _condense(
    levels: Floats,
    fewest: int,
    parents: Indices,
    sizes: Indices,
    large_children: Indices,
    clusters: Indices,
    above: Indices,
    births: Floats,
    mass: Floats,
) -> int:
    """Follow the clusters down from the whole cell, cluster 0. Returns how many there are."""
    count = 1
    for node in range(len(parents) - 2, -1, -1):
        parent = parents[node]
        clusters[node] = cluster = clusters[parent]
        splits = sizes[node] >= fewest and large_children[parent] > 1
        if splits or 0 < sizes[node] < fewest <= sizes[parent]:
            mass[cluster] += sizes[node] * (1 / levels[parent] - births[cluster])
        if splits:
            clusters[node], above[count], births[count] = count, cluster, 1 / levels[parent]
            count += 1
    return count


@bare_kernel
def _choose(above: Indices, mass: Floats, mass_below: Floats, chosen: Indices) -> None:
    """The chosen cluster that holds each cluster, or -1."""
    for cluster in range(len(above) - 1, -1, -1):
        chosen[cluster] = cluster if mass[cluster] >= mass_below[cluster] else -1
        mass_below[above[cluster]] += max(mass[cluster], mass_below[cluster])
    for cluster in range(1, len(above)):
        if chosen[above[cluster]] >= 0:
            chosen[cluster] = chosen[above[cluster]]
