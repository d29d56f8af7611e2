"""A breadth-first spanning forest of a graph."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.arrays import Counts, Indices
from mapperlab.core.nerve.overlaps import rows_as_groups, transposed
from mapperlab.core.space.jit import bare_kernel


class Forest(NamedTuple):
    """`order` lists the nodes as reached. A root's `parent_edge` is -1. `tree` numbers trees."""

    order: Indices
    parent_edge: Indices
    tree: Indices
    tree_count: int

    @property
    def positions(self) -> Indices:
        """Where each node stands in `order`."""
        positions = np.empty_like(self.order)
        positions[self.order] = np.arange(len(positions))
        return positions


def spanning_forest(node_count: int, edges: Indices) -> Forest:
    ends = rows_as_groups(edges)
    order, parent_edge, tree = np.full((3, node_count), -1, np.int32)
    count = _search(*transposed(ends, node_count), ends.members, order, parent_edge, tree)
    return Forest(order, parent_edge, tree, count)


@bare_kernel
def _search(
    offsets: Counts,
    incident: Indices,
    ends: Indices,
    order: Indices,
    parent_edge: Indices,
    tree: Indices,
) -> int:
    trees = reached = visited = 0
    for root in range(len(order)):
        if tree[root] >= 0:
            continue
        tree[root] = trees
        order[reached] = root
        reached += 1
        while visited < reached:
            node = order[visited]
            visited += 1
            for at in range(offsets[node], offsets[node + 1]):
                edge = incident[at]
                other = ends[2 * edge] + ends[2 * edge + 1] - node
                if tree[other] < 0:
                    tree[other] = trees
                    parent_edge[other] = edge
                    order[reached] = other
                    reached += 1
        trees += 1
    return trees
