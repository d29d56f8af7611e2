"""The spatial index: a k-d tree over the sketches of each group of points."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from mapperlab.core.arrays import Counts, Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.embedding import SINGLE_ERROR, Gauge, Space, space_of
from mapperlab.core.space.jit import bare_kernel, inlined, read_only
from mapperlab.core.space.lanes import BOX_COLUMNS, LANES, LARGEST, SQUARES, Singles, measure_lanes
from mapperlab.core.space.memo import kept_with_points
from mapperlab.core.space.narrow import CLAMP, Source, narrow_columns, narrow_tile
from mapperlab.core.space.narrow import aligned as aligned

# A node holds `order[START:STOP]`. Its children are LEFT and LEFT + 1, or else it is leaf number
# LEAF and LEFT is -1. LEAST is the least entry that it holds.
START, STOP, LEFT, LEAF, LEAST = range(5)
# Deeper nodes are halved whatever they hold, which bounds the stacks that walk a tree.
_DEEPEST_SPLIT = 90
MAX_DEPTH = _DEEPEST_SPLIT + 32
_SPLIT_SAMPLE = 12


class Forest(NamedTuple):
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


def plant(space: Space, members: Indices, offsets: Counts | None = None) -> Forest:
    """One tree for each group `members[offsets[g]:offsets[g + 1]]`, or one for all the members."""
    members = read_only(np.asarray(members, np.int32))
    offsets = np.array([0, len(members)] if offsets is None else offsets, np.int64)
    gauge = space.gauge
    sketches = narrow_columns(space.sketch, members)
    order, spare = np.empty(len(members), np.int32), np.empty(len(members) + 1, np.int32)
    # Room for the worst case. Pages that are never written cost nothing.
    nodes = np.empty((2 * len(members) + len(offsets), 5), np.int32)
    stack = np.empty((MAX_DEPTH, 2), np.int64)
    node_count, leaf_count = _split(sketches, offsets, order, spare, stack, nodes)
    forest = Forest(
        members,
        order,
        nodes[:node_count],
        aligned(node_count, 2, BOX_COLUMNS),
        aligned(leaf_count, gauge.columns, LANES),
        np.empty(leaf_count),
    )
    origin = np.zeros((gauge.columns + 1, LANES), np.float32)
    _fill(forest, gauge, sketches, space.detail, np.empty(3 * LANES, np.int64), origin)
    return forest


@kept_with_points
def whole_tree(points: Points) -> Forest:
    return plant(space_of(points), np.arange(len(points), dtype=np.int32))


def leaf_nodes(forest: Forest) -> Counts:
    """The node of each leaf, in the order of their entries."""
    leaves = np.flatnonzero(forest.nodes[:, LEFT] < 0)
    return leaves[forest.nodes[leaves, LEAF].argsort()]


@inlined
def all_lanes(nodes: Indices, leaf_node: int) -> int:
    return (1 << int(nodes[leaf_node, STOP] - nodes[leaf_node, START])) - 1


@inlined
def push(stack: Counts, top: int, first: int, second: int) -> int:
    stack[top, 0], stack[top, 1] = first, second
    return top + 1


@inlined
def _widest_column(sketches: Singles, entries: Indices) -> tuple[int, np.float32]:
    """The column that varies most over a sample of the entries, and its mean there."""
    step = len(entries) // _SPLIT_SAMPLE
    widest, middle, greatest = 0, 0.0, -1.0
    for column in range(len(sketches)):
        base = np.float64(sketches[column, entries[0]])
        total = squares = 0.0
        for i in range(1, _SPLIT_SAMPLE):
            value = sketches[column, np.uint32(entries[i * step])] - base
            total += value
            squares += value * value
        mean = total * (1 / _SPLIT_SAMPLE)
        if squares - total * mean > greatest:
            widest, middle, greatest = column, base + mean, squares - total * mean
    return widest, np.float32(middle)


@inlined
def _partition(values: Singles, middle: np.float32, entries: Indices, spare: Indices) -> int:
    """Move the entries below the middle to the front, in order and without a branch."""
    lower = 0
    for i in range(len(entries)):
        entry = entries[i]
        entries[np.uint64(lower)] = spare[np.uint64(i - lower)] = entry
        lower += values[np.uint32(entry)] < middle
    upper = entries[lower:]
    for i in range(len(upper)):
        upper[i] = spare[i]
    return lower


@bare_kernel
def _split(
    sketches: Singles,
    offsets: Counts,
    order: Indices,
    spare: Indices,
    stack: Counts,
    nodes: Indices,
) -> tuple[int, int]:
    for entry in range(len(order)):
        order[entry] = entry
    node_count, leaf_count = len(offsets) - 1, 0
    for root in range(len(offsets) - 1):
        nodes[root, START], nodes[root, STOP] = offsets[root], offsets[root + 1]
        stack[0, 0], stack[0, 1], top = root, 0, 1
        while top:
            top -= 1
            node, depth = stack[top, 0], stack[top, 1]
            start, stop = nodes[node, START], nodes[node, STOP]
            entries = order[start:stop]
            nodes[node, LEAST] = entries[0] if len(entries) else -1
            if len(entries) <= LANES:
                nodes[node, LEFT], nodes[node, LEAF] = -1, leaf_count
                leaf_count += 1
                continue
            column, middle = _widest_column(sketches, entries)
            lower = _partition(sketches[column], middle, entries, spare) * (depth < _DEEPEST_SPLIT)
            cut = start + (lower if 0 < lower < len(entries) else len(entries) // 2)
            nodes[node, LEFT] = left = node_count
            nodes[left, START], nodes[left, STOP] = start, cut
            nodes[left + 1, START], nodes[left + 1, STOP] = cut, stop
            stack[top, 0], stack[top + 1, 0] = left + 1, left
            stack[top, 1] = stack[top + 1, 1] = depth + 1
            node_count, top = node_count + 2, top + 2
    return node_count, leaf_count


@inlined
def _slack(gauge: Gauge, tile: Singles, origin: Singles) -> float:
    """Rounding moves a point by a share of its distance from the centre."""
    if gauge.norm > LARGEST:
        return 0.0
    measure_lanes(gauge.norm, origin[1:], tile, gauge.first, gauge.columns, origin, 0)
    farthest = 0.0
    for lane in range(LANES):
        farthest = origin[0, lane] if origin[0, lane] > farthest else farthest
    farthest = sqrt(farthest) if gauge.norm == SQUARES else farthest
    return gauge.slack + SINGLE_ERROR * farthest if farthest < CLAMP / 2 else inf


@bare_kernel
def _fill(
    forest: Forest,
    gauge: Gauge,
    sketches: Singles,
    detail: Source,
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
                entry = np.uint32(order[np.uint64(min(start + lane, stop - 1))])
                tile[column, lane] = value = sketches[column, entry]
                low, high = low if low < value else value, high if high > value else value
            box[0, column], box[1, column] = low, high
        if len(tile) > len(sketches):
            for lane in range(LANES):
                rows[lane] = members[order[min(start + lane, stop - 1)]]
                rows[LANES + lane] = members[order[min(stop + lane, len(order) - 1)]]
            narrow_tile(detail, rows, tile[len(sketches) :], 0)
        slack[leaf] = _slack(gauge, tile, origin)
        for column in range(len(sketches)):
            box[0, column] -= slack[leaf] * gauge.box_error
            box[1, column] += slack[leaf] * gauge.box_error
    for node in range(len(nodes) - 1, -1, -1):
        left = nodes[node, LEFT]
        for column in range(BOX_COLUMNS if left >= 0 else 0):
            boxes[node, 0, column] = min(boxes[left, 0, column], boxes[left + 1, 0, column])
            boxes[node, 1, column] = max(boxes[left, 1, column], boxes[left + 1, 1, column])
