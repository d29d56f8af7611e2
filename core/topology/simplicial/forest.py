"""Breadth-first search in a graph that is given by its edges."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel
from mapperlab.core.topology.simplicial.overlaps import rows_as_groups, transposed

UNREACHED = -1


class SpanningForest(NamedTuple):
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


class BreadthFirst:
    """Searches that cost what they reach, not the size of the graph.

    After a search, `steps` and `came_by` (an edge) describe the nodes that it returned.
    """

    def __init__(self, node_count: int, edges: Indices) -> None:
        ends = rows_as_groups(edges)
        self._ends, self._incident = ends.members, transposed(ends, node_count)
        self._state = np.full((4, node_count), UNREACHED, np.int32)
        self._queue, self.steps, self.came_by, self._spare = self._state
        self._reached = 0

    def search(
        self,
        sources: Indices | list[int],
        most_steps: int | None = None,
        above: tuple[Indices, int] | None = None,
    ) -> Indices:
        """The nodes reached, nearest first. `above` keeps to nodes whose height passes a floor."""
        self.steps[self._queue[: self._reached]] = UNREACHED
        self._queue[: len(sources)], self.steps[sources] = sources, 0
        heights, floor = above or (self._spare, UNREACHED - 1)
        limit = len(self.steps) if most_steps is None else most_steps
        graph = self._incident, self._ends, self._state
        self._reached = _search(*graph, 0, len(sources), heights, int(floor), int(limit))
        return self._queue[: self._reached].copy()

    def way_back(self, node: int) -> tuple[list[int], list[int]]:
        """The nodes and edges from a reached node up to, but without, its source."""
        nodes, edges = [], []
        for _ in range(self.steps[node]):
            edge = int(self.came_by[node])
            nodes.append(node)
            edges.append(edge)
            node = int(self._ends[2 * edge] + self._ends[2 * edge + 1]) - node
        return nodes, edges


def spanning_forest(node_count: int, edges: Indices) -> SpanningForest:
    """A breadth-first tree for each component, from its lowest node."""
    ends, state = rows_as_groups(edges), np.full((4, node_count), UNREACHED, np.int32)
    count = _span(transposed(ends, node_count), ends.members, state)
    return SpanningForest(state[0], state[2], state[3], count)


@bare_kernel
def _span(incident: Groups, ends: Indices, state: Indices) -> int:
    queue, steps, tree = state[0], state[1], state[3]
    trees = reached = 0
    for root in range(len(queue)):
        if steps[root] == UNREACHED:
            first, queue[reached], steps[root] = reached, root, 0
            reached = _search(
                incident, ends, state, first, first + 1, tree, as_int64(-2), len(queue)
            )
            for at in range(first, reached):
                tree[queue[at]] = trees
            trees += 1
    return trees


@bare_kernel
def _search(
    incident: Groups,
    ends: Indices,
    state: Indices,
    visited: int,
    reached: int,
    heights: Indices,
    floor: int,
    limit: int,
) -> int:
    """Go on from the nodes in `queue[visited:reached]`. Returns the new length of the queue."""
    queue, steps, came_by = state[0], state[1], state[2]
    while visited < reached and steps[queue[visited]] < limit:
        node = queue[visited]
        visited += 1
        for at in range(incident.offsets[node], incident.offsets[node + 1]):
            edge = incident.members[at]
            other = ends[2 * edge] + ends[2 * edge + 1] - node
            if steps[other] == UNREACHED and heights[other] > floor:
                steps[other], came_by[other], queue[reached] = steps[node] + 1, edge, other
                reached += 1
    return reached
