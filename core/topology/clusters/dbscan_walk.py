"""DBSCAN's one walk over the pairs of nodes of each tree.

A pair of points is skipped only if it is too far apart, or if both are already core points of
one cluster. Any other pair is seen once, so a point that never becomes core has all its
neighbours counted.
"""

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.disjoint_set import find, unite
from mapperlab.core.base.kernel import as_int64, bare_kernel, inlined
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, limits
from mapperlab.core.geometry.kernels.compare import Scratch, compare, measure, point_at
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes, push
from mapperlab.core.geometry.kernels.lanes import (
    SQUARES,
    Singles,
    at_most,
    box_gap,
    first_lane,
    lane_count,
    tally,
)
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP
from mapperlab.core.topology.clusters.dbscan_state import (
    ANCHOR,
    BORDER,
    CORE,
    COUNT,
    RECOUNT,
    REPEATED,
    SETTLED,
    DbscanState,
    attach,
    count,
    join,
    join_within,
    open_leaf,
    pooled,
    settle,
)

# Settled lanes on each side that make it worth trying a few pairs first.
_DENSE = 8
# A few points of a leaf are tried before all its pairs: from this many columns, or if it is small.
_WIDE, _MOST_PROBES = 48, 12


@inlined
def _anchor(nodes: Indices, state: DbscanState, node: int) -> int:
    """A point of the cluster that holds all of a node, as far as is known, or -1."""
    whole = nodes[node, LEFT] >= 0 or state.status[node, SETTLED] == all_lanes(nodes, node)
    return int(state.status[node, ANCHOR]) if whole else -1


@inlined
def _same_cluster(parents: Indices, a: int, b: int) -> bool:
    return a >= 0 and b >= 0 and find(parents, a) == find(parents, b)


@inlined
def _repeated_point(exact: ExactMetric, forest: KDForest, node: int) -> int:
    """A point of the leaf if all its points are equal, or -1. One distance then serves them all."""
    tile, size = forest.tiles[forest.nodes[node, LEAF]], lane_count(all_lanes(forest.nodes, node))
    if tile[0, 0] != tile[0, size - 1]:
        return -1
    first = as_int64(point_at(forest, node, as_int64(0)))
    model = exact.values[first]
    for lane in range(1, size):
        row = exact.values[point_at(forest, node, lane)]
        unequal = 0
        for column in range(len(row)):
            unequal += row[column] != model[column]
        if unequal:
            return -1
    return first


@inlined
def _widest_side(approx: ApproxMetric, box: Singles) -> float:
    """As a total, which is a square under the Euclidean norm."""
    side = 0.0
    for column in range(approx.box_columns):
        side = max(side, box[1, column] - box[0, column])
    return side * side if approx.box_norm == SQUARES else side


@inlined
def _sure_cluster(
    approx: ApproxMetric,
    radius: float,
    forest: KDForest,
    state: DbscanState,
    scratch: Scratch,
    node: int,
) -> int:
    """Lanes of a leaf that a few of its points already show to be core points of one cluster."""
    leaf, lanes = forest.nodes[node, LEAF], all_lanes(forest.nodes, node)
    tile, sure = forest.tiles[leaf], limits(approx, radius, 2 * forest.slack[leaf])[0]
    if approx.columns < _WIDE and _widest_side(approx, forest.boxes[node]) > 2 * sure:
        return 0
    counts, core, linked = state.marks[forest.nodes[node, START] :], 0, 0
    for lane in range(lane_count(lanes)):
        counts[lane] = 1
    for first in range(0, min(_MOST_PROBES, lane_count(lanes)), 4):
        probes = 15 << first & lanes
        measure(approx.norm, tile, probes, tile, approx.first, approx.columns, scratch.totals)
        for lane in range(first, first + lane_count(probes)):
            near = at_most(scratch.totals, lane, sure) & lanes
            core |= tally(counts, near & ~(1 << lane), state.min_samples)
            if lane_count(near) >= state.min_samples and (not linked or linked >> lane & 1):
                core, linked = core | 1 << lane, linked | near
        # Another round pays only if most points are near, and many are still in doubt.
        if 2 * lane_count(linked) < lane_count(lanes) or lane_count(lanes & ~(core & linked)) <= 6:
            break
    return core & linked


@inlined
def _complete_hits(cluster: int, others: int, hits: Counts) -> None:
    """Give each lane of a sure cluster the neighbours of the whole cluster."""
    near = cluster
    while cluster and others:
        lane, others = first_lane(others), others & (others - 1)
        near |= int(hits[lane] & cluster != 0) << lane
    while cluster:
        hits[first_lane(cluster)], cluster = near, cluster & (cluster - 1)


@inlined
def _use(
    forest: KDForest,
    state: DbscanState,
    stage: int,
    a: int,
    found: int,
    b: int,
    hits: Counts,
    postponed: int,
) -> int:
    """Learn from the neighbours of the lanes `found`. Returns the count of postponed pairs."""
    if found and (stage == RECOUNT or (stage == COUNT and a != b)):
        count(forest, state, a, found, b, hits)
    if found and a == b and stage == RECOUNT:
        join_within(forest, state, a, found, hits)
    found = pooled(state, a, found, hits)
    while found:
        lane, found = first_lane(found), found & (found - 1)
        lanes = hits[lane] & ~(int(a == b) << lane)
        if stage == BORDER:
            attach(forest, state, a, lane, b, lanes)
            continue
        lanes = join(forest, state, a, lane, b, lanes)
        if lanes and postponed < len(state.postponed):
            record = state.postponed[postponed]
            record[0], record[1], record[2], record[3] = a, lane, b, lanes
        postponed += lanes != 0
    return postponed


@inlined
def _visit(
    exact: ExactMetric,
    approx: ApproxMetric,
    radius: float,
    forest: KDForest,
    state: DbscanState,
    scratch: Scratch,
    stage: int,
    a: int,
    b: int,
    postponed: int,
) -> int:
    """Compare two leaves in three steps: a probe, then `a` with `b`, then what is left of `b`."""
    nodes, status = forest.nodes, state.status
    opening, met = a == b and stage == COUNT, False
    back = back_wanted = sure = 0
    for step in range(3):
        asking, wanted = all_lanes(nodes, a), all_lanes(nodes, b)
        if step == 0:
            # Dense leaves are usually joined by the first few pairs, which spares the rest.
            asking, wanted = status[a, SETTLED], status[b, SETTLED]
            if a == b or min(lane_count(asking), lane_count(wanted)) < _DENSE:
                continue
        anchor = status[a, ANCHOR] if step < 2 and a != b else -1
        one = _same_cluster(state.parents, anchor, status[b, ANCHOR])
        if step == 0 and one:
            continue
        if step == 1 and one:
            # Only strays, the points outside the cluster that the leaves share, matter.
            strays, others = asking & ~status[a, SETTLED], wanted & ~status[b, SETTLED]
            if lane_count(strays) + lane_count(others) < lane_count(asking):
                asking, back, back_wanted = strays, others, status[a, SETTLED]
        if step == 2:
            a, b, asking, wanted = b, a, back, back_wanted
        if opening and step == 1:
            sure = _sure_cluster(approx, radius, forest, state, scratch, a)
            asking ^= sure
        if not asking | sure:
            continue
        found = asking and compare(
            exact, approx, radius, forest, a, asking, forest, b, wanted, scratch, step == 0
        )
        if step == 0:
            if found:
                unite(state.parents, status[a, ANCHOR], status[b, ANCHOR])
            continue
        met |= found != 0
        if opening:
            _complete_hits(sure, asking, scratch.hits)
            open_leaf(forest, state, a, asking | sure, scratch.hits)
            sure = 0
            found &= ~status[a, CORE]
            status[a, REPEATED] = _repeated_point(exact, forest, a)
        postponed = _use(forest, state, stage, a, found, b, scratch.hits, postponed)
    if met and not opening:
        for node in (a, b):
            settle(forest, state, node)
    return postponed


@bare_kernel
def walk_trees(
    exact: ExactMetric,
    approx: ApproxMetric,
    radius: float,
    forest: KDForest,
    state: DbscanState,
    scratch: Scratch,
    stack: Counts,
    work: int,
    stage: int,
    top: int,
    postponed: int,
) -> tuple[int, int]:
    """Take pairs of nodes off the stack until it is empty or `work` pairs of leaves are done."""
    nodes, boxes, status = forest.nodes, forest.boxes, state.status
    limit = limits(approx, radius, 0.0)[2]
    while top and work:
        top -= 1
        a, b = stack[top, 0], stack[top, 1]
        if a == b and nodes[a, LEFT] >= 0:
            left = as_int64(nodes[a, LEFT])
            top = push(stack, top, left, left + 1)
            top = push(stack, push(stack, top, left + 1, left + 1), left, left)
            continue
        for node in (a, b):
            left = as_int64(nodes[node, LEFT])
            if left >= 0 and status[node, ANCHOR] < 0:
                anchor = _anchor(nodes, state, left)
                if _same_cluster(state.parents, anchor, _anchor(nodes, state, left + 1)):
                    status[node, ANCHOR] = anchor
        if _same_cluster(state.parents, _anchor(nodes, state, a), _anchor(nodes, state, b)):
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        if nodes[a, LEFT] >= 0:  # Unlike `push_halves`, this drops a half that is out of reach.
            near, far = as_int64(nodes[a, LEFT]), nodes[a, LEFT] + 1
            near_gap = box_gap(approx.box_norm, boxes[near], boxes[b])
            far_gap = box_gap(approx.box_norm, boxes[far], boxes[b])
            if far_gap < near_gap:
                near, far, near_gap, far_gap = far, near, far_gap, near_gap
            top = push(stack, top, far, b) if far_gap <= limit else top
            top = push(stack, top, near, b) if near_gap <= limit else top
            continue

        work -= 1
        point_a, point_b = status[a, REPEATED], status[b, REPEATED]
        if point_a < 0 or point_b < 0 or distance(exact, point_a, point_b) <= radius:
            postponed = _visit(
                exact, approx, radius, forest, state, scratch, stage, a, b, postponed
            )
    return top, postponed
