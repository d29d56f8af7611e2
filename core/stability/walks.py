"""Walks along a graph's edges."""

import numpy as np

from mapperlab.core.arrays import Indices
from mapperlab.core.graph import Graph
from mapperlab.core.groups import Groups
from mapperlab.core.nerve.overlaps import rows_as_groups, transposed
from mapperlab.core.space.jit import bare_kernel

UNREACHED = -1


class Walker:
    """Breadth-first searches that cost what they reach, not the size of the graph.

    After a search, `steps` and `came_by` (an edge) describe the nodes that it returned.
    """

    def __init__(self, graph: Graph) -> None:
        ends = rows_as_groups(graph.edges)
        self._ends = np.array(ends.members, np.int32)
        self._incident = transposed(ends, graph.node_count)
        self.steps, self.came_by, self._queue, self._level = np.full(
            (4, graph.node_count), UNREACHED, np.int32
        )
        self._reached = 0

    def search(
        self,
        sources: Indices | list[int],
        most_steps: int | None = None,
        above: tuple[Indices, int] | None = None,
    ) -> Indices:
        """The nodes reached, nearest first. `above` keeps to nodes whose height passes a floor."""
        self.steps[self._queue[: self._reached]] = UNREACHED
        self._queue[: len(sources)] = sources
        heights, floor = above or (self._level, UNREACHED - 1)
        limit = len(self.steps) if most_steps is None else most_steps
        self._reached = _search(
            self._incident, self._ends, heights, int(floor), int(limit),
            len(sources), self._queue, self.steps, self.came_by,
        )  # fmt: skip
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


@bare_kernel
def _search(
    incident: Groups,
    ends: Indices,
    heights: Indices,
    floor: int,
    limit: int,
    reached: int,
    queue: Indices,
    steps: Indices,
    came_by: Indices,
) -> int:
    for at in range(reached):
        steps[queue[at]] = 0
    visited = 0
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
