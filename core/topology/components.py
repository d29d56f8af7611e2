"""The components of a graph, by their rows."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.topology.graph import Graph

_SPECK_SHARE = 0.005
_SPECK_ROWS = 5, 100


def component_rows(graph: Graph) -> Counts:
    """The rows in each tree of `graph.forest`.

    A row that `min_weight` leaves in two components counts for the later one.
    """
    tree_of_row = np.zeros(graph.row_count, np.int32)
    tree_of_row[graph.memberships.members] = (graph.forest.tree + 1).repeat(graph.memberships.sizes)
    return np.bincount(tree_of_row, minlength=graph.components + 1)[1:]


def fewest_rows(rows: Counts) -> int:
    """Of components with these `rows`, one with fewer than this is a speck. The largest is none."""
    usual = int(np.clip(_SPECK_SHARE * rows.sum(), *_SPECK_ROWS))
    return min(usual, int(rows.max(initial=0)))


def rows_of(graph: Graph, nodes: Indices) -> Indices:
    offsets, members = graph.memberships
    sizes = offsets[nodes + 1] - offsets[nodes]
    entries = np.repeat(offsets[nodes] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    rows = np.sort(members[entries])
    return rows[np.diff(rows, prepend=-1) > 0]
