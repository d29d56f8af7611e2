"""The shortest cycle for each loop."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.simplicial.homology import Homology
from mapperlab.core.topology.simplicial.overlaps import rows_as_groups, transposed

_NO_CYCLE = np.iinfo(np.int32).max


def shortest_cycles(graph: Graph, homology: Homology, count: int) -> list[Indices]:
    """Take, `count` times, a shortest cycle that in `homology` is no sum of those before it.

    Each lists its nodes in order.
    """
    ends = rows_as_groups(graph.edges)
    incidence = transposed(ends, graph.node_count)
    taken = homology.boundaries()
    # A node's shortest new cycle only lengthens as cycles are taken, so old lengths are bounds.
    bounds = np.zeros(graph.node_count, np.int64)
    work = np.full((4, graph.node_count), -1, np.int64)
    walk = np.empty((2, 2 * graph.node_count), np.int32)
    cycles: list[Indices] = []
    while len(cycles) < count:
        words = np.append(taken.fingerprints(), 0)[homology.classes]
        # Every new cycle has an edge whose word is not zero.
        roots = np.unique(graph.edges[words != 0, 0])
        best, walks = _NO_CYCLE - 1, list[Indices]()
        for root in roots[bounds[roots].argsort(kind="stable")].tolist():
            if bounds[root] > best:
                break
            bounds[root] = length = _search(*incidence, ends.members, words, root, work, walk)
            if length < best:
                best, walks = length, []
            if length == best:
                walks.append(walk[:, :length].copy())
        nodes, edges = np.stack(walks, axis=1)
        owners = np.arange(edges.size) // best
        independent = taken.add(homology.vectors(owners, edges.ravel(), len(edges)))
        cycles.extend(nodes[independent])
    return cycles


@bare_kernel
def _search(
    offsets: Counts,
    incident: Indices,
    ends: Indices,
    words: Counts,
    root: int,
    work: Counts,
    walk: Indices,
) -> int:
    """Write the nodes and edges of the shortest closed walk from `root` whose word is not zero."""
    queue, depth, word, came_by = 0, 1, 2, 3
    work[queue, 0], work[depth, root], work[word, root] = root, 0, 0
    visited, reached, length, closing = 0, 1, _NO_CYCLE, 0
    while visited < reached and 2 * work[depth, work[queue, visited]] + 1 < length:
        node = work[queue, visited]
        visited += 1
        for at in range(offsets[node], offsets[node + 1]):
            edge = incident[at]
            other = ends[2 * edge] + ends[2 * edge + 1] - node
            if work[depth, other] < 0:
                work[queue, reached] = other
                reached += 1
                work[depth, other] = work[depth, node] + 1
                work[word, other] = work[word, node] ^ words[edge]
                work[came_by, other] = edge
            elif work[word, other] != work[word, node] ^ words[edge]:
                through = work[depth, node] + work[depth, other] + 1
                if through < length:
                    length, closing = through, edge
    if length < _NO_CYCLE:
        walk[0, 0], walk[1, 0] = root, closing
        for side in range(2):
            node = ends[2 * closing + side]
            while node != root:
                at = length - work[depth, node] if side else work[depth, node]
                edge = work[came_by, node]
                walk[0, at], walk[1, at] = node, edge
                node = ends[2 * edge] + ends[2 * edge + 1] - node
    for at in range(reached):
        work[depth, work[queue, at]] = -1
    return length
