"""All the points within a radius of some centres."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, Space, limits
from mapperlab.core.geometry.kernels.compare import (
    Scratch,
    compare,
    near_box,
    new_scratch,
    point_at,
    visits_per_call,
)
from mapperlab.core.geometry.kernels.formulas import ExactMetric
from mapperlab.core.geometry.kernels.kd_tree import (
    KDForest,
    all_lanes,
    build_trees,
    leaf_nodes,
    push,
)
from mapperlab.core.geometry.kernels.lanes import LANES, first_lane
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, MAX_DEPTH, START

MAX_BALL_MEMBERS = 50_000_000
_PAIRS_PER_CALL = 1 << 18


def points_within(
    space: Space, tree: KDForest, centres: Indices, radius: float, already: int = 0
) -> Groups:
    """The tree's points in each closed ball. `already` members count toward the limit."""
    if not len(centres) or not len(tree.members):
        return Groups(np.zeros(len(centres) + 1, np.int64), np.empty(0, np.int32))
    sources = build_trees(space, centres)
    leaves, stack = leaf_nodes(sources), np.empty((MAX_DEPTH, 2), np.int64)
    task = (space.exact, space.approx, float(radius), sources, leaves, tree, new_scratch(), stack)
    capacity = min(len(centres) * len(tree.members), _PAIRS_PER_CALL) + LANES * LANES
    parts, started, top = [], 0, 0
    while top or started < len(leaves):
        checkpoint()
        out = np.empty(capacity, np.int64)
        started, top, found = _search(*task, visits_per_call(space.approx), started, top, out)
        parts.append(out[:found])
        already += found
        if already > MAX_BALL_MEMBERS:
            raise LimitError(
                f"The balls would hold more than {MAX_BALL_MEMBERS:,} rows in all. "
                "Lower ball_radius, or use fewer landmarks."
            )
    pairs = np.concatenate(parts)
    pairs.sort()  # The high half of a pair is its ball, and the low half its point.
    return Groups(pairs.searchsorted(np.arange(len(centres) + 1) << 32), pairs.astype(np.int32))


@bare_kernel
def _search(
    exact: ExactMetric,
    approx: ApproxMetric,
    radius: float,
    sources: KDForest,
    leaves: Counts,
    tree: KDForest,
    scratch: Scratch,
    stack: Counts,
    work: int,
    started: int,
    top: int,
    out: Counts,
) -> tuple[int, int, int]:
    """Take each leaf of centres down the tree, writing `centre << 32 | point` for each pair.

    Stops early when `out` is full or `work` leaves are done; the stack holds its place.
    """
    count = 0
    while work and count + LANES * LANES <= len(out) and (top or started < len(leaves)):
        if not top:
            top = push(stack, top, 0, all_lanes(sources.nodes, leaves[started]))
            started += 1
        top -= 1
        a, b, asking = leaves[started - 1], stack[top, 0], stack[top, 1]
        leaf, left = sources.nodes[a, LEAF], as_int64(tree.nodes[b, LEFT])
        if left >= 0:
            tile, limit = sources.tiles[leaf], limits(approx, radius, sources.slack[leaf])[2]
            for child in range(left, left + 2):
                near = near_box(approx, tile, tree.boxes[child], limit, scratch.totals)
                top = push(stack, top, child, near & asking) if near & asking else top
            continue
        work -= 1
        wanted = all_lanes(tree.nodes, b)
        found = compare(exact, approx, radius, sources, a, asking, tree, b, wanted, scratch, False)
        while found:
            lane, found = first_lane(found), found & (found - 1)
            centre = as_int64(sources.order[sources.nodes[a, START] + lane])
            hits = scratch.hits[lane]
            while hits:
                out[count] = centre << 32 | point_at(tree, b, first_lane(hits))
                count, hits = count + 1, hits & (hits - 1)
    return started, top, count
