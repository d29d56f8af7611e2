"""The spatial index: a k-d tree over the sketches of each group of points."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined, read_only
from mapperlab.core.geometry.kernels.approximation import (
    SINGLE_ERROR,
    ApproxMetric,
    Space,
    space_of,
)
from mapperlab.core.geometry.kernels.lanes import (
    BOX_COLUMNS,
    LANES,
    LARGEST,
    SQUARES,
    Singles,
    clear,
    measure_lanes,
)
from mapperlab.core.geometry.kernels.narrow import (
    CLAMP,
    ScaledRows,
    aligned,
    narrow_columns,
    narrow_tile,
)
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP, split
from mapperlab.core.geometry.points.model import Points, kept_with_points

# glibc returns each tree's freed memory to the system, and the next tree must fault it in again.
# Once a block of 16 MB has been freed, glibc keeps up to twice that (mallopt(3), M_MMAP_THRESHOLD).
np.empty(16 * 2**20, np.uint8)


class KDForest(NamedTuple):
    """Node `g` is the root for group `g`. An entry is a position in `members`.

    Lane `i` of a leaf holds entry `order[START + i]`. `slack` bounds how far rounding has moved
    a leaf's points, and boxes are widened by it, so they hold the true sketches.
    """

    members: Indices
    order: Indices
    nodes: Indices
    boxes: Singles
    tiles: Singles
    slack: Floats


def build_trees(space: Space, members: Indices, offsets: Counts | None = None) -> KDForest:
    """One tree for each group `members[offsets[g]:offsets[g + 1]]`, or one for all the members."""
    members = read_only(np.asarray(members, np.int32))
    approx = space.approx
    runs = np.array([0, len(members)] if offsets is None else offsets, np.int64)
    (order, nodes, sketches, at), leaf_count = split(narrow_columns(space.sketch, members), runs)
    forest = KDForest(
        members,
        order,
        nodes,
        aligned(len(nodes), 2, BOX_COLUMNS),
        aligned(leaf_count, approx.columns, LANES),
        np.zeros(leaf_count),
    )
    origin = np.zeros((approx.columns + 1, LANES), np.float32)
    _fill(forest, approx, sketches, at, space.detail, np.empty(3 * LANES, np.int64), origin)
    return forest


@kept_with_points
def whole_tree(points: Points) -> KDForest:
    return build_trees(space_of(points), points.numbers)


def leaf_nodes(forest: KDForest) -> Counts:
    """The node of each leaf, in the order of their entries."""
    leaves = np.flatnonzero(forest.nodes[:, LEFT] < 0)
    return leaves.take(forest.nodes[:, LEAF].take(leaves).argsort())


@inlined
def all_lanes(nodes: Indices, leaf_node: int) -> int:
    return (1 << int(nodes[leaf_node, STOP] - nodes[leaf_node, START])) - 1


@inlined
def push(stack: Counts, top: int, first: int, second: int) -> int:
    stack[top, 0], stack[top, 1] = first, second
    return top + 1


@inlined
def _slack(approx: ApproxMetric, tile: Singles, origin: Singles) -> float:
    """Rounding moves a point by a share of its distance from the centre."""
    if approx.norm > LARGEST:
        return 0.0
    clear(origin, 0)
    measure_lanes(approx.norm, origin[1:], tile, approx.first, approx.columns, origin, 0)
    farthest = 0.0
    for lane in range(LANES):
        farthest = origin[0, lane] if origin[0, lane] > farthest else farthest
    farthest = sqrt(farthest) if approx.norm == SQUARES else farthest
    return approx.slack + SINGLE_ERROR * farthest if farthest < CLAMP / 2 else inf


@bare_kernel
def _fill(
    forest: KDForest,
    approx: ApproxMetric,
    sketches: Singles,
    at: Indices,
    detail: ScaledRows,
    rows: Counts,
    origin: Singles,
) -> None:
    """Write the tiles and boxes, children before their parents."""
    members, order, nodes, boxes, tiles, slack = forest
    for node in range(len(nodes)):
        if nodes[node, LEFT] >= 0:
            continue
        start, stop, leaf = nodes[node, START], nodes[node, STOP], nodes[node, LEAF]
        tile, box = tiles[leaf], boxes[node]
        if start == stop:
            continue
        for column in range(BOX_COLUMNS):
            box[0, column] = box[1, column] = 0
        for column in range(len(sketches)):
            low, high = np.float32(inf), np.float32(-inf)
            for lane in range(LANES):
                place = np.uint32(at[np.uint64(min(start + lane, stop - 1))])
                tile[column, lane] = value = sketches[column, place]
                low, high = low if low < value else value, high if high > value else value
            box[0, column], box[1, column] = low, high
        if len(tile) > len(sketches):
            for lane in range(LANES):
                rows[lane] = members[order[min(start + lane, stop - 1)]]
                rows[LANES + lane] = members[order[min(stop + lane, len(order) - 1)]]
            narrow_tile(detail, rows, tile[len(sketches) :], 0)
        slack[leaf] = _slack(approx, tile, origin)
        for column in range(len(sketches)):
            box[0, column] -= slack[leaf] * approx.box_error
            box[1, column] += slack[leaf] * approx.box_error
    for node in range(len(nodes) - 1, -1, -1):
        left = nodes[node, LEFT]
        for column in range(BOX_COLUMNS if left >= 0 else 0):
            boxes[node, 0, column] = min(boxes[left, 0, column], boxes[left + 1, 0, column])
            boxes[node, 1, column] = max(boxes[left, 1, column], boxes[left + 1, 1, column])
