"""The exact merges of a cell. In a large one, Borůvka's rounds on the spatial index find them."""

from math import inf

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.geometry.kernels.approximation import Space, space_of
from mapperlab.core.geometry.kernels.kd_tree import KDForest, build_trees
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.boruvka import shortest_outgoing
from mapperlab.core.topology.clusters.dbscan import dbscan_labels
from mapperlab.core.topology.clusters.prim import most_for_prim, prim_chains
from mapperlab.core.topology.simplicial.forest import spanning_forest


def merges(points: Points, cell: Indices, core: Floats) -> tuple[Indices, Floats]:
    """Single linkage's merges in no order: a position in `cell` from either side, and the height.

    A height is the distance or the `core` of either end, whichever is greatest. Equal points
    must have equal cores.
    """
    if len(cell) <= most_for_prim(points):
        order, heights, _ = prim_chains(points, Groups.of([cell]), core)
        return np.column_stack([order[:-1], order[1:]]), heights[1:]
    distinct, first_of = distinct_points(points, cell)
    space = space_of(points)
    parts = np.arange(len(distinct), dtype=np.int32)
    edges, heights = join_parts(space, build_trees(space, cell[distinct]), parts, core[distinct])
    repeats = np.flatnonzero(first_of != np.arange(len(cell))).astype(np.int32)
    edges = np.vstack([distinct[edges], np.column_stack([first_of[repeats], repeats])])
    return edges, np.concatenate([heights, core[repeats]])


def distinct_points(points: Points, cell: Indices) -> tuple[Indices, Indices]:
    """The position of the first of each set of equal points, and that position for every point.

    No bound tells equal points apart, so a search among them would compare every pair.
    """
    first_of = dbscan_labels(points, cell, 0.0, 1)
    return np.flatnonzero(first_of == np.arange(len(cell))).astype(np.int32), first_of


def join_parts(
    space: Space, tree: KDForest, parts: Indices, core: Floats
) -> tuple[Indices, Floats]:
    """The least edges that join the parts, numbered from 0, into which the tree's entries fall."""
    parts, core = parts[tree.order], core[tree.order]
    edges, heights = [np.empty((0, 2), np.int32)], [np.empty(0)]
    while len(sizes := np.bincount(parts)) > 1:
        lengths = np.full(len(sizes), inf)
        # The largest part need not search: the others' edges are enough to make progress.
        lengths[sizes.argmax()] = 0
        ends = shortest_outgoing(space, tree, parts, core, lengths)
        found = ends[:, 0] >= 0
        if not found.any():
            raise LimitError("Distances overflow double precision; set scale to standard.")
        # Edges that close a cycle are all equally long, so any of them may go.
        joined = spanning_forest(len(sizes), parts[ends[found]])
        kept = joined.parent_edge[joined.parent_edge >= 0]
        edges.append(ends[found][kept])
        heights.append(lengths[found][kept])
        parts = joined.tree[parts]
    return tree.order[np.concatenate(edges)], np.concatenate(heights)
