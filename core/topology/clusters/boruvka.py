"""The shortest edge out of each part of a cell, in one walk over the pairs of its tree's nodes.

A place is a position in the forest's `order`, so the lanes of a leaf have consecutive places.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, Space, limits
from mapperlab.core.geometry.kernels.compare import measure, near_box, point_at
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes
from mapperlab.core.geometry.kernels.lanes import (
    LANES,
    Singles,
    at_most,
    box_gap,
    first_lane,
    lane_count,
)
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP
from mapperlab.core.topology.clusters.dual_tree import push_halves, walk_pairs


class OutgoingEdges(NamedTuple):
    """The shortest edge found so far out of each part, a component of the growing spanning tree.

    `parts` (with a leaf of padding) and `core` are indexed by place, `lengths` and `ends` by part.
    A node has its one part or -1 in `node_parts`, and in `node_lengths` a bound on its lengths.
    """

    parts: Indices
    core: Floats
    lengths: Floats
    ends: Indices
    node_parts: Indices
    node_lengths: Floats


def shortest_outgoing(
    space: Space, forest: KDForest, parts: Indices, core: Floats, lengths: Floats
) -> Indices:
    """Lower each part's entry in `lengths` to its shortest edge out. Returns those edges' places.

    An edge is as long as the distance or the `core` of either end, whichever is greatest.
    A part with no edge shorter than its entry has -1 for both ends.
    """
    node_count = len(forest.nodes)
    outgoing = OutgoingEdges(
        np.concatenate([parts, np.zeros(LANES, np.int32)]),
        core,
        lengths,
        np.full((len(lengths), 2), -1, np.int32),
        np.empty(node_count, np.int32),
        np.full(node_count, inf),
    )
    _mark_whole_nodes(forest.nodes, outgoing.parts, outgoing.node_parts)
    walk_pairs(_walk, space, forest, outgoing, np.empty((4, LANES), np.float32))
    return outgoing.ends


@bare_kernel
def _mark_whole_nodes(nodes: Indices, parts: Indices, node_parts: Indices) -> None:
    for node in range(len(nodes) - 1, -1, -1):
        part, left = parts[nodes[node, START]], nodes[node, LEFT]
        if left >= 0:
            whole = node_parts[left] == part and node_parts[left + 1] == part
        else:
            whole = not all_lanes(nodes, node) & ~_lanes_in(parts, nodes[node, START], part)
        node_parts[node] = part if whole else -1


@inlined
def _lanes_in(parts: Indices, start: int, part: int) -> int:
    lanes = np.uint32(0)
    for lane in range(LANES):
        lanes = np.uint32(lanes | (parts[np.uint64(start + lane)] == part) << lane)
    return int(np.int64(lanes))


@inlined
def _longest(outgoing: OutgoingEdges, node: int) -> float:
    part = outgoing.node_parts[node]
    return float(outgoing.lengths[part] if part >= 0 else outgoing.node_lengths[node])


@inlined
def _asking(
    approx: ApproxMetric,
    forest: KDForest,
    outgoing: OutgoingEdges,
    a: int,
    b: int,
    reach: Singles,
    totals: Singles,
) -> int:
    """The lanes of leaf `a` that may have a shorter edge into `b`. `reach` gets their limits."""
    leaf, start = forest.nodes[a, LEAF], forest.nodes[a, START]
    slack = forest.slack[leaf] + forest.slack[forest.nodes[b, LEAF]]
    longest, only_part = 0.0, outgoing.node_parts[b]
    for lane in range(LANES):
        reach[0, lane] = reach[1, lane] = -1
    for lane in range(forest.nodes[a, STOP] - start):
        part = outgoing.parts[np.uint32(start + lane)]
        length = outgoing.lengths[np.uint32(part)]
        if length > outgoing.core[np.uint32(start + lane)]:
            longest = length if length > longest else longest
            if part != only_part:
                _, reach[0, lane], reach[1, lane] = limits(approx, length, slack)
    outgoing.node_lengths[a] = longest
    return near_box(approx, forest.tiles[leaf], forest.boxes[b], reach[1], totals)


@inlined
def _offer(outgoing: OutgoingEdges, place: int, other: int, length: float) -> bool:
    part = outgoing.parts[place]
    if length >= outgoing.lengths[part]:
        return False
    outgoing.lengths[part], outgoing.ends[part, 0], outgoing.ends[part, 1] = length, place, other
    return True


@bare_kernel
def _walk(
    exact: ExactMetric,
    approx: ApproxMetric,
    forest: KDForest,
    outgoing: OutgoingEdges,
    reach: Singles,
    totals: Singles,
    stack: Counts,
    top: int,
    work: int,
) -> int:
    nodes, boxes, parts, core = forest.nodes, forest.boxes, outgoing.parts, outgoing.core
    while top and work:
        top -= 1
        a, b = stack[top, 0], stack[top, 1]
        if outgoing.node_parts[a] == outgoing.node_parts[b] >= 0:
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        for node in (a, b):
            left = nodes[node, LEFT]
            if left >= 0:
                of_halves = max(_longest(outgoing, left), _longest(outgoing, left + 1))
                outgoing.node_lengths[node] = of_halves
        longest = max(_longest(outgoing, a), _longest(outgoing, b))
        if box_gap(approx.box_norm, boxes[a], boxes[b]) > limits(approx, longest, 0.0)[2]:
            continue
        if nodes[a, LEFT] >= 0:
            top = push_halves(stack, top, nodes[a, LEFT], a, b, approx, boxes, near_first=True)
            continue

        work -= 1
        asking = _asking(approx, forest, outgoing, a, b, reach, totals)
        back = _asking(approx, forest, outgoing, b, a, reach[2:], totals) if a != b else 0
        # When most lanes ask, one table of totals serves both leaves.
        both_ways = lane_count(asking) + lane_count(back) > lane_count(all_lanes(nodes, a))
        if both_ways:
            asking, back = all_lanes(nodes, a), 0
        for side in range(2):
            own, theirs = reach[2 * side], reach[2]
            leaf_a, leaf_b = nodes[a, LEAF], nodes[b, LEAF]
            source, target = forest.tiles[leaf_a], forest.tiles[leaf_b]
            slack = forest.slack[leaf_a] + forest.slack[leaf_b]
            measure(approx.norm, source, asking, target, approx.first, approx.columns, totals)
            while asking:
                lane, asking = first_lane(asking), asking & (asking - 1)
                place = nodes[a, START] + lane
                helped = at_most(totals, lane, theirs) if both_ways else 0
                hits = (at_most(totals, lane, own[lane]) | helped) & all_lanes(nodes, b)
                if hits:
                    hits &= ~_lanes_in(parts, nodes[b, START], parts[place])
                while hits:
                    length = outgoing.lengths[parts[place]]
                    limit = limits(approx, length if length > core[place] else 0.0, slack)[1]
                    hits &= at_most(totals, lane, limit) | helped
                    if not hits:
                        break
                    other_lane, hits = first_lane(hits), hits & (hits - 1)
                    other = nodes[b, START] + other_lane
                    length = distance(
                        exact, point_at(forest, a, lane), point_at(forest, b, other_lane)
                    )
                    length = max(length, core[place], core[other])
                    _offer(outgoing, place, other, length)
                    if _offer(outgoing, other, place, length) and both_ways:
                        theirs[other_lane] = limits(approx, length, slack)[1]
            a, b, asking = b, a, back
    return top
