"""The widest hole and the longest fork among linked points, found without a graph.

Take away the points near a root, and follow the rest outwards. They start as separate strands.
Two that stay apart and then meet have gone round a hole; three that stay apart leave a fork.
"""

from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.kernel import bare_kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# In steps, how much is taken away around a root.
_INNER_RADII = np.array([1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0])


def hole_and_fork(
    links: "csr_array", roots: Indices, hole: float = 0, fork: float = 0, within: float = np.inf
) -> tuple[float, float]:
    """For how many steps two strands stay apart before they meet, and three stay apart at all.

    Neither is less than the `hole` and the `fork` that are known already. The strands part
    `within` so many steps of one of the `roots`.
    """
    from scipy.sparse.csgraph import dijkstra

    count = links.shape[0]
    starts, ends = links.indptr.astype(np.int32), links.indices.astype(np.int32)
    parents, tops = np.empty(count, np.int32), np.empty(count)
    radii = _INNER_RADII[within >= _INNER_RADII]
    for heights in dijkstra(links, indices=roots):
        order = heights.argsort().astype(np.int32)[: np.isfinite(heights).sum()]
        for inner in radii[heights[order[-1]] - radii > min(hole, fork)]:
            shell = order[heights[order].searchsorted(inner) :]
            met, third = _follow_strands(starts, ends, heights, shell, parents, tops)
            hole, fork = max(hole, met - inner), max(fork, third - inner)
    return float(hole), float(fork)


@bare_kernel
def _follow_strands(
    starts: Indices, ends: Indices, heights: Floats, shell: Indices, parents: Indices, tops: Floats
) -> tuple[float, float]:
    """The height at which strands last meet, and that which the third longest reaches alone.

    `tops` is the height that a strand has reached, and negative where no strand has come yet.
    """
    for point in range(len(parents)):
        parents[point], tops[point] = -1, -1.0
    met = first = second = third = 0.0
    for point in shell:
        own, top = np.int64(-1), 0.0
        for at in range(starts[point], starts[point + 1]):
            if tops[ends[at]] < 0:
                continue
            other = np.int64(find(parents, np.int64(ends[at])))  # type: ignore[arg-type]
            if own < 0:
                own, top = other, tops[other]
            elif other != own:
                ended, top = min(top, tops[other]), max(top, tops[other])
                met, parents[other] = max(met, ended), own
                third = max(third, min(second, ended))
                second = max(second, min(first, ended))
                first = max(first, ended)
        tops[point] = heights[point]
        if own >= 0:
            parents[point], tops[own] = own, heights[point]
    for point in shell:
        if parents[point] < 0:
            third = max(third, min(second, tops[point]))
            second = max(second, min(first, tops[point]))
            first = max(first, tops[point])
    return met, third
