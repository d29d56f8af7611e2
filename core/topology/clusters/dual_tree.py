"""Dual-tree traversal: a kernel walks pairs of a tree's nodes, in stretches between checkpoints."""

from collections.abc import Callable

import numpy as np

from mapperlab.core.base.arrays import Counts
from mapperlab.core.base.kernel import inlined
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, Space
from mapperlab.core.geometry.kernels.compare import visits_per_call
from mapperlab.core.geometry.kernels.kd_tree import KDForest, push
from mapperlab.core.geometry.kernels.lanes import LANES, Singles, box_gap
from mapperlab.core.geometry.kernels.narrow import aligned
from mapperlab.core.geometry.kernels.split import MAX_DEPTH


def walk_pairs(walk: Callable[..., int], space: Space, tree: KDForest, *state: object) -> None:
    """`walk` takes pairs off a stack until it has done `work` pairs of leaves; it returns `top`."""
    totals, stack, top = aligned(LANES, LANES), np.zeros((4 * MAX_DEPTH, 2), np.int64), 1
    work = visits_per_call(space.approx)
    while top:
        checkpoint()
        top = walk(space.exact, space.approx, tree, *state, totals, stack, top, work)


@inlined
def push_halves(
    stack: Counts,
    top: int,
    left: int,
    a: int,
    b: int,
    approx: ApproxMetric,
    boxes: Singles,
    near_first: bool,
) -> int:
    """Replace a pair by those of the halves of `a`, `left` and the next node, in order of gap."""
    right = left + 1
    if a == b and near_first:
        return push(stack, push(stack, push(stack, top, left, right), right, right), left, left)
    if a == b:
        return push(stack, push(stack, push(stack, top, left, left), right, right), left, right)
    left_gap = box_gap(approx.box_norm, boxes[left], boxes[b])
    if (box_gap(approx.box_norm, boxes[right], boxes[b]) < left_gap) == near_first:
        return push(stack, push(stack, top, left, b), right, b)
    return push(stack, push(stack, top, right, b), left, b)
