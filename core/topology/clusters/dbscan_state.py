"""What DBSCAN knows about its points, and how a pair of neighbours adds to that.

A place is a position in the forest's `order`, so the lanes of a leaf have consecutive places.
"""

from typing import NamedTuple

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.disjoint_set import find, unite
from mapperlab.core.base.kernel import inlined
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes
from mapperlab.core.geometry.kernels.lanes import (
    first_lane,
    lane_count,
    tally_mask_sizes,
    tally_times_hit,
    union_of,
)
from mapperlab.core.geometry.kernels.split import START

# What a pair of neighbours is used for: counting, counting again at a larger radius, joining core
# points, or placing a border point.
COUNT, RECOUNT, JOIN, BORDER = range(4)
NOISE = 2**31 - 1
# For each node: the place of a core point, or -1. Above the leaves it is set only once all the
# node's points are in that point's cluster. For a leaf: its core lanes, and those in that cluster.
# REPEATED is one of a leaf's points if they are all equal, or -1.
ANCHOR, CORE, SETTLED, REPEATED = range(4)


class DbscanState(NamedTuple):
    """`parents` is a union-find over places, in which a root holds minus its size.

    `marks` first counts each place's neighbours, up to `min_samples`, and later is its label.
    A leaf's worth of padding follows it.
    `postponed` lists (leaf node, lane, other leaf node, lanes) that met before all were core.
    """

    min_samples: int
    parents: Indices
    marks: Indices
    status: Counts
    postponed: Indices


@inlined
def _reached(seed: int, hits: Counts, through: int, among: int) -> int:
    """The lanes `among` that a chain of neighbours, `through` these lanes, joins to the seed."""
    cluster = frontier = 1 << seed
    while frontier:
        frontier = union_of(hits, frontier & through) & among & ~cluster
        cluster |= frontier
    return cluster


@inlined
def open_leaf(forest: KDForest, state: DbscanState, node: int, lanes: int, hits: Counts) -> None:
    """Start a leaf from the neighbours that its points have within it."""
    start, core, left = forest.nodes[node, START], 0, lanes
    while left:
        lane, left = first_lane(left), left & (left - 1)
        state.parents[start + lane] = -1
        state.marks[start + lane] = count = lane_count(hits[lane])
        core |= int(count >= state.min_samples) << lane
    anchor, settled, left = -1, 0, core
    while left:
        seed = first_lane(left)
        cluster = others = _reached(seed, hits, core, core)
        while others:
            state.parents[start + first_lane(others)], others = start + seed, others & (others - 1)
        state.parents[start + seed] = -lane_count(cluster)
        if lane_count(cluster) > lane_count(settled):
            anchor, settled = start + seed, cluster
        left &= ~cluster
    state.status[node, ANCHOR], state.status[node, CORE] = anchor, core
    state.status[node, SETTLED] = settled


@inlined
def count(forest: KDForest, state: DbscanState, a: int, found: int, b: int, hits: Counts) -> None:
    """Count the neighbours in leaf `b` of the lanes `found` in leaf `a`, on both sides."""
    nodes, marks, status, enough = forest.nodes, state.marks, state.status, state.min_samples
    lanes = found & ~status[a, CORE]
    if lanes:
        status[a, CORE] |= tally_mask_sizes(marks[nodes[a, START] :], hits, lanes, enough)
    if a != b and status[b, CORE] != all_lanes(nodes, b):
        core = tally_times_hit(marks[nodes[b, START] :], hits, found, enough)
        status[b, CORE] |= core & all_lanes(nodes, b)


@inlined
def pooled(state: DbscanState, node: int, found: int, hits: Counts) -> int:
    """Settled lanes are one cluster, so one of them takes the neighbours of all."""
    settled = found & state.status[node, SETTLED]
    others = settled & (settled - 1)
    if others:
        hits[first_lane(settled)] = union_of(hits, settled)
    return int(found ^ others)


@inlined
def join_within(forest: KDForest, state: DbscanState, node: int, found: int, hits: Counts) -> None:
    """Join the lanes `found` to their neighbours in their own leaf, where both are core."""
    start, core = forest.nodes[node, START], state.status[node, CORE]
    left = found & core
    while left:
        seed = first_lane(left)
        cluster = _reached(seed, hits, found, core)
        left &= ~cluster
        while cluster:
            unite(state.parents, start + seed, start + first_lane(cluster))
            cluster &= cluster - 1
    settle(forest, state, node)


@inlined
def join(forest: KDForest, state: DbscanState, a: int, lane: int, b: int, lanes: int) -> int:
    """Join a point to its neighbours where both are core. Returns the other neighbours."""
    parents, status = state.parents, state.status
    if not status[a, CORE] >> lane & 1:
        return lanes
    left = lanes & status[b, CORE]
    while left:
        other = first_lane(left)
        unite(parents, forest.nodes[a, START] + lane, forest.nodes[b, START] + other)
        left &= ~status[b, SETTLED] if status[b, SETTLED] >> other & 1 else left - 1
    return int(lanes & ~status[b, CORE])


@inlined
def attach(forest: KDForest, state: DbscanState, a: int, lane: int, b: int, lanes: int) -> None:
    """Offer each point that is not core the label of each neighbour that is."""
    marks, status, place = state.marks, state.status, forest.nodes[a, START] + lane
    is_core = status[a, CORE] >> lane & 1
    left = lanes & (~status[b, CORE] if is_core else status[b, CORE])
    while left:
        other, left = forest.nodes[b, START] + first_lane(left), left & (left - 1)
        marks[other if is_core else place] = min(marks[place], marks[other])


@inlined
def settle(forest: KDForest, state: DbscanState, node: int) -> None:
    """Bring a leaf's settled lanes up to date, and anchor it in its largest cluster."""
    parents, status = state.parents, state.status[node]
    left = status[CORE] & ~status[SETTLED]
    root = find(parents, status[ANCHOR]) if left and status[ANCHOR] >= 0 else -1
    while left:
        lane, left = first_lane(left), left & (left - 1)
        other = find(parents, forest.nodes[node, START] + lane)
        if other == root:
            status[SETTLED] |= 1 << lane
        elif root < 0 or parents[other] < parents[root]:
            root = status[ANCHOR] = other
            status[SETTLED] = 1 << lane
