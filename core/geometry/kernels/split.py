"""The shape of a k-d tree: which points go to which leaf."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.geometry.kernels.lanes import LANES, Singles
from mapperlab.core.geometry.kernels.narrow import CACHED_VALUES

# A node holds `order[START:STOP]`. Its children are LEFT and LEFT + 1, or else it is leaf number
# LEAF and LEFT is -1. LEAST is the least entry that it holds.
START, STOP, LEFT, LEAF, LEAST = range(5)
# Deeper nodes are halved whatever they hold, which bounds the stacks that walk a tree.
_DEEPEST_SPLIT = 90
MAX_DEPTH = _DEEPEST_SPLIT + 32
_SPLIT_SAMPLE = 12
# Below this size a cut is moved to fill the leaves: comparing two costs the same, full or not.
_PACKED_BELOW = 16 * LANES
_BISECTIONS = 12


class Partition(NamedTuple):
    """The entry at place `i` is `order[i]`, and its sketch is `sketches[:, at[i]]`."""

    order: Indices
    nodes: Indices
    sketches: Singles
    at: Indices


def split(sketches: Singles, offsets: Counts) -> tuple[Partition, int]:
    """A tree for each run of entries, and the number of leaves."""
    size = offsets[-1]
    order, at, spare = (np.empty(size + extra, np.int32) for extra in (0, 0, 1))
    # Room for the worst case. Pages that are never written cost nothing.
    nodes = np.empty((2 * size + len(offsets), 5), np.int32)
    stack, values = np.empty((MAX_DEPTH, 2), np.int64), np.empty(_PACKED_BELOW, np.float32)
    near = np.empty_like(sketches)
    task = (Partition(order, nodes, near, at), sketches, offsets, spare, stack, values)
    node_count, leaf_count = _split(*task, CACHED_VALUES // len(sketches) + LANES)
    return Partition(order, nodes[:node_count], near, at), leaf_count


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
def _packed(column: Singles, middle: np.float32, entries: Indices, values: Singles) -> np.float32:
    """A value near the middle that leaves the two sides needing no more leaves than the whole."""
    size, low, high, lower = len(entries), middle, middle, 0
    for i in range(size):
        values[i] = value = column[np.uint32(entries[i])]
        low, high = low if low < value else value, high if high > value else value
        lower += value < middle
    leaves = -(-size // LANES)
    most = LANES * min(max((lower + LANES // 2) // LANES, 1), leaves - 1)
    fewest, cut = most - (LANES * leaves - size), middle
    for _ in range(_BISECTIONS):
        if fewest <= lower <= most:
            return cut
        low, high = (cut, high) if lower < fewest else (low, cut)
        cut, lower = np.float32(0.5) * (low + high), 0
        for i in range(size):
            lower += values[i] < cut
    return middle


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


@inlined
def _bring_together(partition: Partition, scattered: Singles, start: int, stop: int) -> None:
    """Copy a node's sketches side by side, so that its whole subtree is built in the cache."""
    at, order = partition.at[start:stop], partition.order[start:stop]
    for column in range(len(scattered)):
        source, target = scattered[column], partition.sketches[column, start:]
        for i in range(len(at)):
            target[i] = source[np.uint32(at[i])]
    for i in range(len(at)):
        order[i], at[i] = at[i], start + i


@bare_kernel
def _split(
    partition: Partition,
    scattered: Singles,
    offsets: Counts,
    spare: Indices,
    stack: Counts,
    values: Singles,
    cached: int,
) -> tuple[int, int]:
    order, nodes, near, at = partition
    for entry in range(len(at)):
        at[entry] = entry
    node_count, leaf_count, together_until = len(offsets) - 1, 0, 0
    for root in range(len(offsets) - 1):
        nodes[root, START], nodes[root, STOP] = offsets[root], offsets[root + 1]
        stack[0, 0], stack[0, 1], top = root, 0, 1
        while top:
            top -= 1
            node, depth = stack[top, 0], stack[top, 1]
            start, stop = nodes[node, START], nodes[node, STOP]
            if stop - start <= cached and stop > together_until:
                _bring_together(partition, scattered, start, stop)
                together_until = stop
            entries, sketches = at[start:stop], near if stop <= together_until else scattered
            if len(entries):
                nodes[node, LEAST] = order[entries[0]] if stop <= together_until else entries[0]
            if len(entries) <= LANES:
                nodes[node, LEFT], nodes[node, LEAF] = -1, leaf_count
                leaf_count += 1
                continue
            column, middle = _widest_column(sketches, entries)
            if len(entries) < _PACKED_BELOW:
                middle = _packed(sketches[column], middle, entries, values)
            lower = _partition(sketches[column], middle, entries, spare) * (depth < _DEEPEST_SPLIT)
            cut = start + (lower if 0 < lower < len(entries) else len(entries) // 2)
            nodes[node, LEFT] = left = node_count
            nodes[left, START], nodes[left, STOP] = start, cut
            nodes[left + 1, START], nodes[left + 1, STOP] = cut, stop
            stack[top, 0], stack[top + 1, 0] = left + 1, left
            stack[top, 1] = stack[top + 1, 1] = depth + 1
            node_count, top = node_count + 2, top + 2
    for place in range(len(at)):
        spare[place] = order[np.uint32(at[place])]
    for place in range(len(at)):
        order[place] = spare[place]
    return node_count, leaf_count
