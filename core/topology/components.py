"""The components of a graph, by their rows."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.kernel import bare_kernel, read_only
from mapperlab.core.topology.graph import Graph

# Sorting a row costs as much as passing over this many rows of a mask.
_SORTING_COST = 16
_SPECK_SHARE = 0.005
_SPECK_ROWS = 5, 100


def component_rows(graph: Graph) -> Counts:
    """The rows in each tree of `graph.forest`.

    A row that `min_weight` leaves in two components counts for the later one.
    """
    seen, counts = np.zeros(graph.row_count, np.bool_), np.zeros(graph.components, np.int64)
    offsets, members = graph.memberships
    _count_rows(offsets, read_only(members), graph.forest.tree, seen, counts)
    return counts


@bare_kernel
def _count_rows(
    offsets: Counts, members: Indices, tree: Indices, seen: Mask, counts: Counts
) -> None:
    for node in range(len(tree) - 1, -1, -1):
        new = 0
        for row in members[offsets[node] : offsets[node + 1]]:
            new += not seen[np.uint32(row)]
            seen[np.uint32(row)] = True
        counts[tree[node]] += new


def fewest_rows(rows: Counts) -> int:
    """Of components with these `rows`, one with fewer than this is a speck. The largest is none."""
    usual = int(np.clip(_SPECK_SHARE * rows.sum(), *_SPECK_ROWS))
    return min(usual, int(rows.max(initial=0)))


def rows_of(graph: Graph, nodes: Indices) -> Indices:
    """The rows of these nodes, each once, in ascending order."""
    offsets, members = graph.memberships
    nodes = np.asarray(nodes, np.int32)
    found = np.empty((offsets[nodes + 1] - offsets[nodes]).sum(), np.int32)
    _concatenate(offsets, read_only(members), read_only(nodes), found)
    if len(found) * _SORTING_COST < graph.row_count:
        found.sort()
        return np.concatenate([found[:1], found[1:][found[1:] != found[:-1]]])
    seen = np.zeros(graph.row_count, np.bool_)
    seen[found] = True
    return seen.nonzero()[0].astype(np.int32)


@bare_kernel
def _concatenate(offsets: Counts, members: Indices, nodes: Indices, out: Indices) -> None:
    at = 0
    for node in nodes:
        for row in members[offsets[node] : offsets[node + 1]]:
            out[at], at = row, at + 1
