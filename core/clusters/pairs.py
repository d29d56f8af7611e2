"""Running a kernel that walks the pairs of a tree's nodes, in stretches that can be stopped."""

from collections.abc import Callable

import numpy as np

from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.space.embedding import Space
from mapperlab.core.space.forest import Forest
from mapperlab.core.space.lanes import LANES
from mapperlab.core.space.narrow import aligned
from mapperlab.core.space.split import MAX_DEPTH

# Leaf pairs times columns between two checkpoints: a few hundredths of a second.
WORK_PER_CALL = 4_000_000


def walk_pairs(walk: Callable[..., int], space: Space, tree: Forest, *state: object) -> None:
    """`walk` takes pairs off a stack until it has done `work` pairs of leaves; it returns `top`."""
    totals, stack, top = aligned(LANES, LANES), np.zeros((4 * MAX_DEPTH, 2), np.int64), 1
    work = WORK_PER_CALL // (space.gauge.columns + 16) + 1
    while top:
        checkpoint()
        top = walk(space.ruler, space.gauge, tree, *state, totals, stack, top, work)
