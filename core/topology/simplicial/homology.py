"""The first homology, modulo 2, of a graph in which some triangles are filled.

With a spanning forest set to zero, each edge stands for a cycle and each triangle says that its
three edges sum to zero. Nearly all triangles say only "this edge equals that one", which a
union-find records as they are met. The few others are left to Gaussian elimination.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.simplicial.forest import SpanningForest
from mapperlab.core.topology.simplicial.overlaps import (
    enlarged,
    offsets_of,
    rows_as_groups,
    transposed,
)
from mapperlab.core.topology.simplicial.span import Span

_FIRST_CAPACITY = 4096
_NODES_BETWEEN_CHECKPOINTS = 512
_WITNESS_WORDS = 1 << 18


class Homology(NamedTuple):
    """A cycle bounds if the sum of its edges' `classes` lies in the span of `relations`.

    Classes count from 0; an edge that stands for zero has -1.
    """

    classes: Indices
    class_count: int
    relations: Groups

    def boundaries(self, most_steps: float = inf) -> Span:
        span = Span(self.class_count, most_steps)
        span.add(self.relations)
        return span

    def vectors(self, cycles: Counts, edges: Indices, count: int) -> Groups:
        """Vector `i` is the sum of the classes of `edges[cycles == i]`."""
        classes = self.classes[edges]
        keys, repeats = np.unique((cycles << 32 | classes)[classes >= 0], return_counts=True)
        keys = keys[repeats % 2 == 1]
        sizes = np.bincount(keys >> 32, minlength=count)
        return Groups(offsets_of(sizes), (keys & 0xFFFFFFFF).astype(np.int32))


def first_homology(edges: Indices, forest: SpanningForest, simplices: Groups | None) -> Homology:
    """A triangle of edges is filled if one of `simplices` holds it; given None, every one is."""
    # Meeting the nodes breadth first leaves few cycles open at a time.
    positions = forest.positions
    first, second = positions[edges.T]
    upper, lower = np.maximum(first, second), np.minimum(first, second)
    order = (upper.astype(np.int64) << 32 | lower).argsort()
    below = Groups(offsets_of(np.bincount(upper, minlength=len(positions))), lower[order])
    # Edge `e` of `below` is element `e + 1`; element 0 is zero. A node's first edge is the tree's.
    roots = np.full(len(edges) + 1, -1, np.int32)
    roots[below.offsets[:-1][below.sizes > 0] + 1] = 0
    relations = np.zeros((0, 3), np.int32)
    if simplices is None:
        relations = _fill_triangles(below, None, roots)
    elif simplices.group_count:
        renumbered = Groups(simplices.offsets, positions[simplices.members])
        relations = _fill_triangles(below, renumbered, roots)
    roots = np.where(roots < 0, np.arange(len(roots), dtype=np.int32), roots)
    while not np.array_equal(higher := roots[roots], roots):
        roots = higher
    numbers = (roots == np.arange(len(roots))).cumsum(dtype=np.int32) - 2
    classes = np.empty(len(edges), np.int32)
    classes[order] = numbers[roots[1:]]
    return Homology(classes, int(numbers[-1]) + 1, rows_as_groups(numbers[relations]))


def _fill_triangles(below: Groups, simplices: Groups | None, roots: Indices) -> Indices:
    """Unite the edges in `roots`, and return the triangles whose three classes stay distinct."""
    node_count = below.group_count
    stars = transposed(simplices or Groups.of([]), node_count)
    witnesses = transposed(stars, simplices.group_count if simplices else 0)  # each now ascends
    slots, all_zero = np.zeros((2, node_count), np.int32)
    bits = np.empty(max(_WITNESS_WORDS, node_count + 1), np.int64)
    pending = np.zeros((_FIRST_CAPACITY, 3), np.int32)
    done = count = 0
    while done < node_count:
        checkpoint()
        stop = min(done + _NODES_BETWEEN_CHECKPOINTS, node_count)
        done, count = _sweep(
            *below, *stars, *witnesses, simplices is None, done, stop,
            roots, slots, all_zero, bits, pending, count,
        )  # fmt: skip
        if done < stop:
            slots[:] = 0
            left = _settled(roots, pending[:count])
            count = len(left)
            pending = enlarged(left, count, 2 * len(pending))
    return _settled(roots, pending[:count])


def _settled(roots: Indices, pending: Indices) -> Indices:
    if not len(pending):
        return pending
    left = np.sort(pending[: _settle(roots, pending)], axis=1)
    left = left[np.lexsort(left.T)]
    return left[np.diff(left, axis=0, prepend=0).any(axis=1)]


@inlined
def _absorb(roots: Indices, a: int, b: int, c: int) -> bool:
    """Record that three classes sum to zero, if that only makes two classes equal."""
    if a == b or b == c or c == a:
        roots[a ^ b ^ c] = 0 if a ^ b ^ c else -1
    elif a == 0 or b == 0 or c == 0:
        largest = a if a > b and a > c else b if b > c else c
        roots[largest] = a + b + c - largest
    else:
        return False
    return True


@bare_kernel
def _settle(roots: Indices, pending: Indices) -> int:
    count, before = len(pending), -1
    while count != before:
        count, before = 0, count
        for at in range(before):
            for side in range(3):
                pending[count, side] = find(roots, pending[at, side])
            count += not _absorb(roots, pending[count, 0], pending[count, 1], pending[count, 2])
    return count


@bare_kernel
def _sweep(
    offsets: Counts,
    lower: Indices,
    star_offsets: Counts,
    stars: Indices,
    simplex_offsets: Counts,
    simplex_nodes: Indices,
    fill_all: bool,
    start: int,
    stop: int,
    roots: Indices,
    slots: Indices,
    all_zero: Indices,
    bits: Counts,
    pending: Indices,
    count: int,
) -> tuple[int, int]:
    """Meet the triangles under each node. Meeting one twice does no harm."""
    for node in range(start, stop):
        first, end, count_before = offsets[node], offsets[node + 1], count
        for edge in range(first, end):
            slots[lower[edge]] = edge - first + 1
        # Each lower neighbour gets a bit for each simplex that it shares with the node.
        star, star_end = star_offsets[node], star_offsets[node + 1]
        words = (star_end - star + 63) >> 6
        if words > len(bits) // (end - first + 1):
            words = len(bits) // (end - first + 1)
        zero_until = first
        while end - first > 1 and (fill_all or star < star_end):
            for at in range((end - first + 1) * words):
                bits[at] = 0
            for bit in range(64 * words if star + 64 * words < star_end else star_end - star):
                simplex = stars[star + bit]
                entry = np.uint64(simplex_offsets[simplex])
                while simplex_nodes[entry] < node:
                    slot = slots[np.uint32(simplex_nodes[entry])]
                    bits[np.uint64(slot * words + (bit >> 6))] |= 1 << (bit & 63)
                    entry += np.uint64(1)
            star += 64 * words
            for edge in range(first + 1, end):
                middle = lower[edge]
                for base in range(offsets[middle], offsets[middle + 1]):
                    slot = slots[lower[base]]
                    if not slot:
                        continue
                    a = find(roots, edge + 1)
                    b = find(roots, first + slot)
                    c = find(roots, base + 1)
                    if a ^ b ^ c or (a and b and c):
                        filled = fill_all
                        for word in range(words):
                            if bits[slot * words + word] & bits[(edge - first + 1) * words + word]:
                                filled = True
                                break
                        if filled and not _absorb(roots, a, b, c):
                            if count == len(pending):
                                return node, count_before
                            pending[count, 0], pending[count, 1], pending[count, 2] = a, b, c
                            count += 1
                    elif all_zero[middle]:
                        while zero_until <= edge and not find(roots, zero_until + 1):
                            zero_until += 1
                        if zero_until > edge:
                            break  # the other triangles on this edge say 0 + 0 + 0 = 0
            if fill_all:
                break
        all_zero[node] = 1
        for edge in range(first, end):
            slots[lower[edge]] = 0
            if find(roots, edge + 1):
                all_zero[node] = 0
    return stop, count
