"""The shortest edge out of each part of a cell, in one walk over the pairs of its tree's nodes.

A place is a position in the forest's `order`, so the lanes of a leaf have consecutive places.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.geometry.kernels.compare import measure, near_box, point_at
from mapperlab.core.geometry.kernels.embedding import Gauge, Space, limits
from mapperlab.core.geometry.kernels.formulas import Ruler, distance
from mapperlab.core.geometry.kernels.kd_tree import Forest, all_lanes
from mapperlab.core.geometry.kernels.lanes import (
    LANES,
    Singles,
    at_most,
    box_gap,
    first_lane,
    lane_count,
)
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP
from mapperlab.core.topology.clusters.pairs import push_halves, walk_pairs


class Exits(NamedTuple):
    """`parts` (with a leaf of padding) and `core` go by place, `lengths` and `ends` by part.

    A node has its one part or -1 in `node_parts`, and in `node_lengths` a bound on its lengths.
    """

    parts: Indices
    core: Floats
    lengths: Floats
    ends: Indices
    node_parts: Indices
    node_lengths: Floats


def shorten_exits(
    space: Space, forest: Forest, parts: Indices, core: Floats, lengths: Floats
) -> Indices:
    """Lower each part's entry in `lengths` to its shortest edge out. Returns those edges' places.

    An edge is as long as the distance or the `core` of either end, whichever is greatest.
    A part with no edge shorter than its entry has -1 for both ends.
    """
    node_count = len(forest.nodes)
    exits = Exits(
        np.concatenate([parts, np.zeros(LANES, np.int32)]),
        core,
        lengths,
        np.full((len(lengths), 2), -1, np.int32),
        np.empty(node_count, np.int32),
        np.full(node_count, inf),
    )
    _mark_whole_nodes(forest.nodes, exits.parts, exits.node_parts)
    walk_pairs(_walk, space, forest, exits, np.empty((4, LANES), np.float32))
    return exits.ends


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
def _longest(exits: Exits, node: int) -> float:
    part = exits.node_parts[node]
    return float(exits.lengths[part] if part >= 0 else exits.node_lengths[node])


@inlined
def _asking(
    gauge: Gauge, forest: Forest, exits: Exits, a: int, b: int, reach: Singles, totals: Singles
) -> int:
    """The lanes of leaf `a` that `b` may help; `reach[0]` gets the totals that would help them."""
    leaf, start = forest.nodes[a, LEAF], forest.nodes[a, START]
    slack = forest.slack[leaf] + forest.slack[forest.nodes[b, LEAF]]
    longest, only_part = 0.0, exits.node_parts[b]
    for lane in range(LANES):
        reach[0, lane] = reach[1, lane] = -1
    for lane in range(forest.nodes[a, STOP] - start):
        part = exits.parts[np.uint32(start + lane)]
        length = exits.lengths[np.uint32(part)]
        if length > exits.core[np.uint32(start + lane)]:
            longest = length if length > longest else longest
            if part != only_part:
                _, reach[0, lane], reach[1, lane] = limits(gauge, length, slack)
    exits.node_lengths[a] = longest
    return near_box(gauge, forest.tiles[leaf], forest.boxes[b], reach[1], totals)


@inlined
def _offer(exits: Exits, place: int, other: int, length: float) -> bool:
    part = exits.parts[place]
    if length >= exits.lengths[part]:
        return False
    exits.lengths[part], exits.ends[part, 0], exits.ends[part, 1] = length, place, other
    return True


@bare_kernel
def _walk(
    ruler: Ruler,
    gauge: Gauge,
    forest: Forest,
    exits: Exits,
    reach: Singles,
    totals: Singles,
    stack: Counts,
    top: int,
    work: int,
) -> int:
    nodes, boxes, parts, core = forest.nodes, forest.boxes, exits.parts, exits.core
    while top and work:
        top -= 1
        a, b = stack[top, 0], stack[top, 1]
        if exits.node_parts[a] == exits.node_parts[b] >= 0:
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        for node in (a, b):
            left = nodes[node, LEFT]
            if left >= 0:
                exits.node_lengths[node] = max(_longest(exits, left), _longest(exits, left + 1))
        longest = max(_longest(exits, a), _longest(exits, b))
        if box_gap(gauge.box_norm, boxes[a], boxes[b]) > limits(gauge, longest, 0.0)[2]:
            continue
        if nodes[a, LEFT] >= 0:
            top = push_halves(stack, top, nodes[a, LEFT], a, b, gauge, boxes, near_first=True)
            continue

        work -= 1
        asking = _asking(gauge, forest, exits, a, b, reach, totals)
        back = _asking(gauge, forest, exits, b, a, reach[2:], totals) if a != b else 0
        # When most lanes ask, one table of totals serves both leaves.
        both_ways = lane_count(asking) + lane_count(back) > lane_count(all_lanes(nodes, a))
        if both_ways:
            asking, back = all_lanes(nodes, a), 0
        for side in range(2):
            own, theirs = reach[2 * side], reach[2]
            leaf_a, leaf_b = nodes[a, LEAF], nodes[b, LEAF]
            source, target = forest.tiles[leaf_a], forest.tiles[leaf_b]
            slack = forest.slack[leaf_a] + forest.slack[leaf_b]
            measure(gauge.norm, source, asking, target, gauge.first, gauge.columns, totals)
            while asking:
                lane, asking = first_lane(asking), asking & (asking - 1)
                place = nodes[a, START] + lane
                helped = at_most(totals, lane, theirs) if both_ways else 0
                hits = (at_most(totals, lane, own[lane]) | helped) & all_lanes(nodes, b)
                if hits:
                    hits &= ~_lanes_in(parts, nodes[b, START], parts[place])
                while hits:
                    length = exits.lengths[parts[place]]
                    limit = limits(gauge, length if length > core[place] else 0.0, slack)[1]
                    hits &= at_most(totals, lane, limit) | helped
                    if not hits:
                        break
                    other_lane, hits = first_lane(hits), hits & (hits - 1)
                    other = nodes[b, START] + other_lane
                    length = distance(
                        ruler, point_at(forest, a, lane), point_at(forest, b, other_lane)
                    )
                    length = max(length, core[place], core[other])
                    _offer(exits, place, other, length)
                    if _offer(exits, other, place, length) and both_ways:
                        theirs[other_lane] = limits(gauge, length, slack)[1]
            a, b, asking = b, a, back
    return top
