"""Splitting points into distant clumps, so that each can be centred on its own.

Far from the centre, single precision cannot tell near points apart. They would still be compared
exactly, but the tree could rule out no pair of them.
"""

from collections.abc import Iterator

import numpy as np

from mapperlab.core.base.arrays import Counts
from mapperlab.core.base.groups import Groups
from mapperlab.core.geometry.kernels.approximation import Space
from mapperlab.core.geometry.kernels.kd_tree import KDForest, leaf_nodes
from mapperlab.core.geometry.metrics import CHEBYSHEV
from mapperlab.core.geometry.points.model import Points

# Comparing all the pairs in this many leaves takes a few milliseconds.
BLURRED_LEAVES = 48
_MOST_CLUMPS = 64


def is_blurred(space: Space, forest: KDForest, radius: float) -> bool:
    """Whether rounding errors exceed both the radius and the true size of many leaves."""
    if len(forest.slack) <= BLURRED_LEAVES or space.exact.metric > CHEBYSHEV:
        return False
    blurred = forest.slack > radius * space.approx.scale / (4 * space.approx.box_error)
    if not radius or np.count_nonzero(blurred) <= BLURRED_LEAVES:
        return False
    boxes = forest.boxes[leaf_nodes(forest)[blurred]]
    errors = space.approx.box_error * forest.slack[blurred]
    small = (boxes[:, 1] - boxes[:, 0]).max(axis=1) <= 4 * errors
    return bool(small.sum() > BLURRED_LEAVES)


def clumps(points: Points, cells: Groups, radius: float) -> Iterator[tuple[Points, Groups, Counts]]:
    """Sets of points more than the radius apart: each one's points, cells and entries.

    There are none if the only such set is all the points.
    """
    used, numbers = np.unique(cells.members, return_inverse=True)
    values = points.coordinates[used]
    column = values[:, np.ptp(values, axis=0).argmax()]
    ranked = np.sort(column)
    cuts = ranked[1:][np.diff(ranked) > max(radius, np.ptp(ranked) / _MOST_CLUMPS)]
    if not len(cuts) and len(used) == len(points):
        return
    clump_of = cuts.searchsorted(column, "right")
    for clump in range(len(cuts) + 1):
        kept = clump_of == clump
        entries = np.flatnonzero(kept[numbers])
        members = kept.cumsum(dtype=np.int32)[numbers[entries]] - 1
        yield (
            points.subset(used[kept]),
            Groups(entries.searchsorted(cells.offsets), members),
            entries,
        )
