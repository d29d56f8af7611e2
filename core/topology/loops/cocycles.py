"""Proof that a loop is still open among larger balls, without building their nerve.

A cocycle gives each edge 0 or 1 so that every filled triangle sums to 0. A cycle that sums to 1
under one cannot be filled. To extend a cocycle to larger balls is to split the balls round each
point into two sides, with the edges between the sides worth 1, so that no edge gets both values.
"""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import balls

# The table takes two bits for each pair of balls.
MOST_BALLS = 30_000
_POINTS_AT_ONCE = 1024


def extends(
    points: Points, centres: Indices, radius: float, edges: Indices, values: Counts
) -> bool:
    """True only if `values` on `edges` are part of a cocycle of the balls. False proves nothing."""
    among = np.unique(centres)
    if len(among) < len(centres) or len(centres) > MOST_BALLS:
        return False
    node_of = np.zeros(len(points), np.int32)
    node_of[centres] = np.arange(len(centres))
    # Bit `b` of `known[a, value]` says that the edge between `a` and `b` has that value.
    known = np.zeros((len(centres), 2, (len(centres) + 63) >> 6), np.int64)
    for a, b in (edges.T, edges.T[::-1]):
        np.bitwise_or.at(known, (a, values, b >> 6), np.int64(1) << (b & 63))
    sides = np.empty_like(known[0])
    for start in range(0, len(points), _POINTS_AT_ONCE):
        batch = np.arange(start, min(start + _POINTS_AT_ONCE, len(points)), dtype=np.int32)
        near = balls(points, batch, radius, among)
        if not _extend(near.offsets, node_of[near.members], known, sides):
            return False
    return True


@inlined
def _side(own: Counts, sides: Counts) -> int:
    """The side that a ball's known edges put it on, or -1 if none leads to either."""
    for word in range(own.shape[1]):
        if own[0, word] & sides[0, word] | own[1, word] & sides[1, word]:
            return 0
        if own[0, word] & sides[1, word] | own[1, word] & sides[0, word]:
            return 1
    return -1


@inlined
def _side_of(node: int, sides: Counts) -> int:
    return int(sides[1, node >> 6] >> (node & 63) & 1)


@bare_kernel
def _extend(offsets: Counts, nodes: Indices, known: Counts, sides: Counts) -> bool:
    for point in range(len(offsets) - 1):
        first, end = offsets[point], offsets[point + 1]
        for word in range(sides.shape[1]):
            sides[0, word] = sides[1, word] = 0
        placed, stuck = first, True
        while placed < end:
            before = placed
            for at in range(placed, end):
                node = nodes[at]
                side = _side(known[node], sides)
                if stuck:
                    # A guess, by way of any common neighbour. A wrong one only ends in a clash.
                    side, stuck = 0, False
                    for other in nodes[first:placed]:
                        between = _side(known[node], known[other])
                        if between >= 0:
                            side = between ^ _side_of(other, sides)
                            break
                if side >= 0:
                    sides[side, node >> 6] |= 1 << (node & 63)
                    nodes[at], nodes[placed] = nodes[placed], node
                    placed += 1
            stuck = placed == before
        clash = 0
        for node in nodes[first:end]:
            side = _side_of(node, sides)
            zeros, ones, own, opposite = (
                known[node, 0],
                known[node, 1],
                sides[side],
                sides[1 - side],
            )
            for word in range(len(own)):
                zeros[word] |= own[word]
                ones[word] |= opposite[word]
                clash |= zeros[word] & ones[word]
        if clash:
            return False
    return True
