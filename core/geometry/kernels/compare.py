"""Which points of one leaf are within a radius of which points of another, exactly."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts
from mapperlab.core.base.kernel import inlined
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, limits
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest
from mapperlab.core.geometry.kernels.lanes import (
    LANES,
    UNEQUAL_SHARE,
    Singles,
    at_most,
    clear,
    first_lane,
    lane_count,
    measure_box,
    measure_lanes,
)
from mapperlab.core.geometry.kernels.narrow import aligned
from mapperlab.core.geometry.kernels.split import LEAF, START

# With fewer columns than this, trying the sketches first costs more than it saves.
_SKETCH_FIRST = 64
# So many columns of two tiles stay in the fastest cache.
_STAGE = 96
# Pairs of leaves times columns between two checkpoints: a few hundredths of a second.
WORK_PER_CALL = 4_000_000
_LAST_LANE = 1 << (LANES - 1)


class Scratch(NamedTuple):
    """One thread's scratch space, with a row for each query lane."""

    totals: Singles
    hits: Counts


def new_scratch() -> Scratch:
    return Scratch(aligned(LANES, LANES), np.empty(LANES, np.int64))


def visits_per_call(approx: ApproxMetric) -> int:
    return WORK_PER_CALL // (approx.columns + 16) + 1


@inlined
def point_at(forest: KDForest, node: int, lane: int) -> int:
    return int(forest.members[forest.order[forest.nodes[node, START] + lane]])


@inlined
def measure(
    norm: int,
    source: Singles,
    asking: int,
    target: Singles,
    start: int,
    stop: int,
    out: Singles,
    resume: bool = False,
) -> None:
    """Write `out[lane]` for each lane in the bit mask `asking`, or add to it."""
    while asking:
        # When fewer than four are left, the last lane is measured in their place.
        second = asking & (asking - 1)
        third = second & (second - 1)
        fourth = third & (third - 1)
        a, b = first_lane(asking), first_lane(second | _LAST_LANE)
        c, d = first_lane(third | _LAST_LANE), first_lane(fourth | _LAST_LANE)
        if not resume:
            clear(out, a), clear(out, b), clear(out, c), clear(out, d)
        measure_lanes(norm, source, target, start, stop, out, a, b, c, d)
        asking = fourth & (fourth - 1)


@inlined
def _without_four(lanes: int) -> int:
    for _ in range(4):
        lanes &= lanes - 1
    return lanes


@inlined
def near_box(
    approx: ApproxMetric, tile: Singles, box: Singles, limit: object, totals: Singles
) -> int:
    """The lanes whose sketches come within a limit, or each within its own, of a box."""
    measure_box(approx.box_norm, tile, box, approx.box_columns, totals)
    return int(at_most(totals, 0, limit))


@inlined
def compare(
    exact: ExactMetric,
    approx: ApproxMetric,
    radius: float,
    sources: KDForest,
    a: int,
    asking: int,
    targets: KDForest,
    b: int,
    wanted: int,
    scratch: Scratch,
    few: bool,
) -> int:
    """Compare the `asking` lanes of leaf node `a` with the `wanted` lanes of leaf node `b`.

    Returns the lanes of `a` that have a neighbour; `scratch.hits[lane]` is the mask of those.
    With `few`, only the first four lanes that come near `b` are tried.
    """
    totals, hits = scratch
    leaf_a, leaf_b = sources.nodes[a, LEAF], targets.nodes[b, LEAF]
    source, target = sources.tiles[leaf_a], targets.tiles[leaf_b]
    slack = sources.slack[leaf_a] + targets.slack[leaf_b]
    sure, possible, in_sketch = limits(approx, radius, slack)
    asking &= near_box(approx, source, targets.boxes[b], in_sketch, totals)
    if not asking:
        return 0
    if few:
        asking ^= _without_four(asking)
    # First the sketch, then the whole point in stages. Totals only grow, so after each stage
    # the lanes that are already too far are dropped. A share of the union can shrink.
    sketching = approx.columns >= _SKETCH_FIRST and lane_count(asking) > 4
    stage, done = approx.columns if approx.norm == UNEQUAL_SHARE else _STAGE, approx.first
    while asking and done < approx.columns:
        norm, start, stop, limit = approx.norm, done, min(done + stage, approx.columns), possible
        if sketching:
            norm, start, stop, limit = approx.box_norm, 0, approx.box_columns, in_sketch
        measure(norm, source, asking, target, start, stop, totals, start > approx.first)
        sketching, done = False, done if sketching else stop
        left, asking = asking, 0
        while left:
            lane, left = first_lane(left), left & (left - 1)
            hits[lane] = at_most(totals, lane, limit) & wanted
            asking |= int(hits[lane] != 0) << lane
    left = asking
    while left:
        lane, left = first_lane(left), left & (left - 1)
        doubtful = hits[lane] & ~at_most(totals, lane, sure)
        while doubtful:
            other, doubtful = first_lane(doubtful), doubtful & (doubtful - 1)
            if distance(exact, point_at(sources, a, lane), point_at(targets, b, other)) > radius:
                hits[lane] ^= 1 << other
                asking ^= int(hits[lane] == 0) << lane
    return asking
