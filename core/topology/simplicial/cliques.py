"""The cliques of a graph, one size at a time."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.topology.simplicial.overlaps import offsets_of


def larger_cliques(cliques: Indices, edges: Indices, node_count: int, limit: int) -> Indices | None:
    """The cliques with one more node, or None if there are more than `limit`.

    `cliques` holds all of one size. Here, in `edges` and in the result, each row ascends and
    the rows are in dictionary order.
    """
    above = offsets_of(np.bincount(edges[:, 0], minlength=node_count)), edges[:, 1].copy()
    width = cliques.shape[1] + 1
    marks = np.zeros((2, node_count + 1), np.int32)
    count = _extend(cliques, *above, marks, limit, np.empty((0, width), np.int32))
    if count > limit:
        return None
    larger = np.empty((count, width), np.int32)
    _extend(cliques, *above, np.zeros_like(marks), limit, larger)
    return larger


@bare_kernel
def _extend(
    cliques: Indices, offsets: Counts, above: Indices, marks: Indices, limit: int, larger: Indices
) -> int:
    """Join two cliques that differ only in their last nodes, if an edge joins those.

    Where `larger` is empty, only count.
    """
    last = cliques.shape[1] - 1
    count = run_end = 0
    for clique in range(len(cliques)):
        if clique == run_end:
            differs = 0
            while run_end < len(cliques) and not differs:
                for column in range(last):
                    differs |= cliques[run_end, column] ^ cliques[clique, column]
                run_end += not differs
            for sibling in range(clique, run_end):
                marks[0, cliques[sibling, last]] = run_end
        found = 0
        for at in range(offsets[cliques[clique, last]], offsets[cliques[clique, last] + 1]):
            node = np.uint32(above[np.uint64(at)])
            marks[1, np.uint64(found)] = node
            found += marks[0, node] == run_end
        if len(larger):
            for at in range(found):
                for column in range(last + 1):
                    larger[count + at, column] = cliques[clique, column]
                larger[count + at, last + 1] = marks[1, at]
        count += found
        if count > limit:
            break
    return count
