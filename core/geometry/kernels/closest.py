"""The k nearest points of a tree, for a leaf of queries at a time."""

from math import inf
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.kernel import as_int64, bare_kernel, inlined
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, limits
from mapperlab.core.geometry.kernels.compare import (
    Scratch,
    measure,
    near_box,
    new_scratch,
    point_at,
)
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes, push
from mapperlab.core.geometry.kernels.lanes import (
    LANES,
    Singles,
    at_most,
    first_lane,
    lane_count,
    measure_box,
)
from mapperlab.core.geometry.kernels.split import LEAF, LEAST, LEFT, MAX_DEPTH, START, STOP

# A flag beside the lanes on the stack: they are still descending to the node nearest to them.
_DESCENDING = 1 << LANES


class Search(NamedTuple):
    """The tree's members ascend, so that a node's least entry is its lowest point number."""

    exact: ExactMetric
    approx: ApproxMetric
    queries: KDForest
    tree: KDForest
    k: int


def closest(search: Search, leaves: Counts) -> tuple[Floats, Indices]:
    """Distances and point numbers for the queries of consecutive leaves, in the leaves' order."""
    nodes = search.queries.nodes
    shape = (nodes[leaves[-1], STOP] - nodes[leaves[0], START], search.k)
    lengths, numbers = np.full(shape, inf), np.full(shape, 2**31 - 1, np.int32)
    buffers = new_scratch(), np.empty(LANES, np.float32), np.empty((3 * MAX_DEPTH, 2), np.int64)
    _search(search, leaves, *buffers, lengths, numbers)
    return lengths, numbers


@inlined
def _after(length: float, number: int, other_length: float, other_number: int) -> bool:
    return (length > other_length) | ((length == other_length) & (number > other_number))


@inlined
def _replace_worst(lengths: Floats, numbers: Indices, size: int, length: float, point: int) -> None:
    """The first `size` entries are a heap, with the worst neighbour on top."""
    at = 0
    while 2 * at + 1 < size:
        child, other = 2 * at + 1, min(2 * at + 2, size - 1)
        child += _after(lengths[other], numbers[other], lengths[child], numbers[child])
        if not _after(lengths[child], numbers[child], length, point):
            break
        lengths[at], numbers[at], at = lengths[child], numbers[child], child
    lengths[at], numbers[at] = length, point


@inlined
def _nearer_left(search: Search, tile: Singles, left: int, totals: Singles) -> int:
    """The lanes that should start in the left child: it is nearer, or alone has k points."""
    approx, nodes, boxes = search.approx, search.tree.nodes, search.tree.boxes
    if nodes[left + 1, STOP] - nodes[left + 1, START] < search.k:
        return -1
    if nodes[left, STOP] - nodes[left, START] < search.k:
        return 0
    measure_box(approx.box_norm, tile, boxes[left + 1], approx.box_columns, totals[1])
    return near_box(approx, tile, boxes[left], totals[1], totals)


@bare_kernel
def _search(
    search: Search,
    leaves: Counts,
    scratch: Scratch,
    reach: Singles,
    stack: Counts,
    all_lengths: Floats,
    all_numbers: Indices,
) -> None:
    """Each query first searches its `home`, the deepest node near it that has k points.

    That bounds the distance to its kth neighbour, so the search of the rest can prune early.
    """
    exact, approx, queries, tree, k = search
    nodes, totals, homes = tree.nodes, scratch.totals, scratch.hits
    for a in leaves:
        first = queries.nodes[a, START] - queries.nodes[leaves[0], START]
        lengths, numbers = all_lengths[first:], all_numbers[first:]
        tile, slack = queries.tiles[queries.nodes[a, LEAF]], queries.slack[queries.nodes[a, LEAF]]
        lanes = all_lanes(queries.nodes, a)
        for lane in range(LANES):
            reach[lane] = inf
        top = push(stack, push(stack, 0, 0, lanes), 0, lanes | _DESCENDING)
        while top:
            top -= 1
            b, asking = stack[top, 0], stack[top, 1] & lanes
            left = as_int64(nodes[b, LEFT])
            descending = stack[top, 1] & _DESCENDING
            if descending and left >= 0 and nodes[b, STOP] - nodes[b, START] >= 2 * k:
                lefts = asking & _nearer_left(search, tile, left, totals)
                rights = asking ^ lefts
                top = push(stack, top, left, lefts | _DESCENDING) if lefts else top
                top = push(stack, top, left + 1, rights | _DESCENDING) if rights else top
                continue
            asking &= near_box(approx, tile, tree.boxes[b], reach, totals)
            rest = asking
            while rest:
                lane, rest = first_lane(rest), rest & (rest - 1)
                if descending:
                    homes[lane] = b
                # At distance zero, only a lower number can displace a neighbour.
                elif homes[lane] == b or (
                    lengths[lane, 0] == 0 and numbers[lane, 0] < tree.members[nodes[b, LEAST]]
                ):
                    asking ^= 1 << lane
            if asking and left >= 0:
                top = push(stack, push(stack, top, left + 1, asking), left, asking)
                continue
            if not asking:
                continue
            leaf = nodes[b, LEAF]
            target = tree.tiles[leaf]
            measure(approx.norm, tile, asking, target, approx.first, approx.columns, totals)
            while asking:
                lane, asking = first_lane(asking), asking & (asking - 1)
                point, rest = point_at(queries, a, lane), all_lanes(nodes, b)
                while True:
                    _, limit, _ = limits(approx, lengths[lane, 0], slack + tree.slack[leaf])
                    rest &= at_most(totals, lane, limit)
                    if not rest:
                        break
                    other, rest = point_at(tree, b, first_lane(rest)), rest & (rest - 1)
                    length = distance(exact, point, other)
                    if _after(lengths[lane, 0], numbers[lane, 0], length, other):
                        _replace_worst(lengths[lane], numbers[lane], k, length, other)
                reach[lane] = limits(approx, lengths[lane, 0], slack)[2]
        for lane in range(lane_count(lanes)):
            for size in range(k - 1, 0, -1):
                length, other = lengths[lane, size], numbers[lane, size]
                lengths[lane, size], numbers[lane, size] = lengths[lane, 0], numbers[lane, 0]
                _replace_worst(lengths[lane], numbers[lane], size, length, as_int64(other))
