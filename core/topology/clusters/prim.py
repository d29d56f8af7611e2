"""Prim's algorithm, which looks at every pair: for small cells and given distances."""

from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel, inlined
from mapperlab.core.geometry.kernels.distances import STRIP, point_numbers, total_strip
from mapperlab.core.geometry.kernels.formulas import ExactMetric, exact_metric, finish
from mapperlab.core.geometry.kernels.lanes import BOX_COLUMNS
from mapperlab.core.geometry.kernels.narrow import aligned
from mapperlab.core.geometry.kernels.vectors import DOUBLE, INT64, Vectors, operation, vector_type
from mapperlab.core.geometry.metrics import CHEBYSHEV, EUCLIDEAN, STORED
from mapperlab.core.geometry.points.model import Points

# Up to this many points, building a tree costs more than it saves; or more, if pairs are cheap.
SMALL_CELL, _CHEAP_PAIRS = 400, 3
# Differences of values that are 0 or within this factor of 1 can be squared safely.
_SAFE_FACTOR = 1e100
_VECTOR = 16
_NO_CORE = np.empty(0)


class Chains(NamedTuple):
    """Each cell's entries in the order reached, and the height at which each was reached.

    Single linkage's clusters are runs of `order`: one starts wherever a height reaches the cut.
    A cell's first height is infinite.
    """

    order: Indices
    heights: Floats
    diameters: Floats


class _Waiting(NamedTuple):
    """The entries not yet reached, in the first places. Later places have infinite `cores`."""

    entries: Indices
    strips: Floats
    lengths: Floats
    heights: Floats
    cores: Floats
    farthest: Floats


def most_for_prim(points: Points) -> int:
    metric, values, _ = exact_metric(points)
    if metric == STORED:
        return len(points)
    cheap = metric <= CHEBYSHEV and values.shape[1] <= BOX_COLUMNS
    return SMALL_CELL * (_CHEAP_PAIRS if cheap else 1)


def prim_chains(points: Points, cells: Groups, core: Floats = _NO_CORE) -> Chains:
    """Cells larger than `most_for_prim` are skipped. No height is below the `core` of its ends."""
    exact, size = exact_metric(points), len(cells.members)
    width = 0 if exact.metric == STORED else exact.values.shape[1]
    most = min(most_for_prim(points), int(cells.sizes.max(initial=0)))
    strips = most // STRIP + 1
    rows = aligned(width + 4, 2 * strips * STRIP).view(np.float64)
    entries = np.empty(strips * STRIP, np.int32)
    waiting = _Waiting(entries, rows[4:].reshape(strips, width, STRIP), *rows[:4])
    chains = Chains(np.empty(size, np.int32), np.empty(size), np.empty(cells.group_count))
    _grow(exact, cells.offsets, point_numbers(cells.members), core, most, waiting, chains)
    return chains


@operation("int64")
def _relax(
    code: Vectors, count: Any, lengths: Any, heights: Any, cores: Any, core: Any, farthest: Any
) -> Any:
    """Lower `count` vectors of heights to the new lengths. Returns the place of the least."""
    reals, places = vector_type(DOUBLE, _VECTOR), vector_type(INT64, _VECTOR)
    least, where = code.variable(reals([inf] * _VECTOR)), code.variable(places(None))
    reach = code.variable(code.row(farthest, 0, _VECTOR, reals.element))
    with code.loop(0, count) as vector:
        length, height, theirs = (
            code.row(each, vector.index, _VECTOR, reals.element)
            for each in (lengths, heights, cores)
        )
        code.store(code.larger(code.load(reach), length), reach)
        length = code.larger(length, code.larger(theirs, code.spread(core, _VECTOR)))
        height = code.smaller(length, height)
        code.put(heights, vector.index, height)
        first = code.spread(code.mul(vector.index, INT64(_VECTOR)), _VECTOR)
        lower = code.fcmp_ordered("<", height, code.load(least))
        own = code.add(first, places(list(range(_VECTOR))))
        code.store(code.select(lower, own, code.load(where)), where)
        code.store(code.smaller(height, code.load(least)), least)
    code.put(farthest, 0, code.load(reach))
    lowest = code.spread(code.fold(code.smaller, code.load(least)), _VECTOR)
    tied = code.fcmp_ordered("==", code.load(least), lowest)
    found = code.select(tied, code.load(where), places(None))
    return code.apply(f"vector.reduce.umax.v{_VECTOR}i64", INT64, found)


@inlined
def _fill_strips(
    exact: ExactMetric, members: Indices, start: int, size: int, core: Floats, waiting: _Waiting
) -> bool:
    """Fill whole strips, repeating the last entry. Returns whether all can be squared safely."""
    unsafe = 0
    for place in range((size // STRIP + 1) * STRIP):
        waiting.entries[place] = entry = start + min(place, size - 1)
        waiting.heights[place], waiting.farthest[place] = inf, 0.0
        waiting.cores[place] = inf if place >= size else core[entry] if len(core) else 0.0
        row, strip = exact.values[members[entry]], waiting.strips[place // STRIP]
        for column in range(len(strip)):
            strip[column, place % STRIP] = value = row[column]
            unsafe += (abs(value) > _SAFE_FACTOR) | (value != 0) & (abs(value) < 1 / _SAFE_FACTOR)
    return not unsafe


@bare_kernel
def _grow(
    exact: ExactMetric,
    offsets: Counts,
    members: Indices,
    core: Floats,
    most: int,
    waiting: _Waiting,
    chains: Chains,
) -> None:
    metric, values, _ = exact
    entries, strips, lengths, heights, cores, farthest = waiting
    for cell in range(len(offsets) - 1):
        start, stop = offsets[cell], offsets[cell + 1]
        if not 0 < stop - start <= most:
            continue
        safe = _fill_strips(exact, members, start, stop - start, core, waiting)
        # Squares are in the same order as their roots, which cost more than all the rest.
        squared = metric == EUCLIDEAN and safe and not len(core)
        nearest = as_int64(0)
        for step in range(start, stop):
            last, own_core = stop - step - 1, cores[nearest]
            point = as_int64(members[entries[nearest]])
            chains.order[step] = entries[nearest]
            chains.heights[step] = sqrt(heights[nearest]) if squared else heights[nearest]
            entries[nearest], heights[nearest] = entries[last], heights[last]
            cores[nearest], heights[last], cores[last] = cores[last], inf, inf
            hole, filler = strips[nearest // STRIP], strips[last // STRIP]
            for column in range(len(hole)):
                hole[column, nearest % STRIP] = filler[column, last % STRIP]
            count = (last + _VECTOR - 1) // _VECTOR
            for at in range(0, last, STRIP):
                total_strip(metric, strips[at // STRIP], len(hole), lengths[at:], values[point])
            if metric == STORED:
                for place in range(count * _VECTOR):
                    lengths[place] = values[point, members[entries[place]]]
            elif metric > CHEBYSHEV or (metric == EUCLIDEAN and not safe):
                for place in range(count * _VECTOR):
                    other = as_int64(members[entries[place]])
                    lengths[place] = finish(exact, point, other, lengths[place])
            elif metric == EUCLIDEAN and not squared:
                for place in range(count * _VECTOR):
                    lengths[place] = sqrt(lengths[place])
            nearest = _relax(count, lengths, heights, cores, own_core, farthest)
        greatest = 0.0
        for place in range(_VECTOR):
            greatest = max(greatest, farthest[place])
        chains.diameters[cell] = sqrt(greatest) if squared else greatest
