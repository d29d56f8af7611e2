"""Prim's spanning tree, which looks at every pair: for small cells and given distances."""

from math import inf, sqrt

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import point_numbers
from mapperlab.core.space.jit import bare_kernel, inlined
from mapperlab.core.space.metric import (
    EUCLIDEAN,
    GREATEST_SQUARE,
    LEAST_SQUARE,
    PRECOMPUTED,
    Ruler,
    add_term,
    finish,
    ruler_of,
)

# Up to this many points, planting a tree costs more than it saves.
SMALL_CELL = 400
# Rows of the scratch array, which has a place for each point. The points' columns come last.
_HEIGHT, _FARTHEST, _LENGTH, _CORE, _COLUMNS = range(5)


def suits_prim(points: Points, cell: Indices) -> bool:
    return len(cell) <= SMALL_CELL or points.metric == "precomputed"


def prim_tree(points: Points, cell: Indices, core: Floats) -> tuple[Indices, Floats, float]:
    """The edges and heights that `spanning_tree` describes, and the cell's diameter."""
    ruler, size = ruler_of(points), len(cell)
    width = 0 if ruler.metric == PRECOMPUTED else ruler.values.shape[1]
    edges, reals = np.empty((2, size), np.int32), np.empty((_COLUMNS + width, size))
    _grow(ruler, point_numbers(cell), core, edges, reals)
    return edges[:, :-1].T, reals[_HEIGHT, :-1], reals[_FARTHEST].max()


@inlined
def _measure(ruler: Ruler, cell: Indices, positions: Indices, last: int, reals: Floats) -> None:
    """The distances from the point at place `last` to those before it."""
    metric, values, _ = ruler
    lengths, strip, point = reals[_LENGTH], reals[_COLUMNS:], cell[positions[last]]
    for place in range(last):
        lengths[place] = 0.0 if len(strip) else values[point, cell[positions[place]]]
    # Four columns at a time spare three of four trips to memory.
    for column in range(0, len(strip) - 3, 4):
        row = values[point]
        a, b, c, d = row[column], row[column + 1], row[column + 2], row[column + 3]
        four = strip[column:]
        for place in range(last):
            total = add_term(metric, lengths[place], a, four[0, place])
            total = add_term(metric, total, b, four[1, place])
            total = add_term(metric, total, c, four[2, place])
            lengths[place] = add_term(metric, total, d, four[3, place])
    for column in range(len(strip) // 4 * 4, len(strip)):
        value, others = values[point, column], strip[column]
        for place in range(last):
            lengths[place] = add_term(metric, lengths[place], value, others[place])
    # `finish` is too general to be vectorised, and is usually just a root.
    extremes = 0
    for place in range(last):
        extremes += (lengths[place] <= LEAST_SQUARE) | (lengths[place] >= GREATEST_SQUARE)
    if metric == EUCLIDEAN and not extremes:
        for place in range(last):
            lengths[place] = sqrt(lengths[place])
    else:
        for place in range(last):
            lengths[place] = finish(ruler, point, cell[positions[place]], lengths[place])


@bare_kernel
def _grow(ruler: Ruler, cell: Indices, core: Floats, edges: Indices, reals: Floats) -> None:
    """The places before `last` hold the points not yet reached, each with its best edge."""
    positions, sources = edges[0], edges[1]
    heights, farthest, cores, lengths = (
        reals[_HEIGHT],
        reals[_FARTHEST],
        reals[_CORE],
        reals[_LENGTH],
    )
    for place in range(len(cell)):
        positions[place], sources[place] = place, len(cell) - 1
        heights[place], farthest[place], cores[place] = inf, 0.0, core[place]
        for column in range(len(reals) - _COLUMNS):
            reals[_COLUMNS + column, place] = ruler.values[cell[place], column]
    for last in range(len(cell) - 1, 0, -1):
        _measure(ruler, cell, positions, last, reals)
        newest = positions[last]
        own_core = core[newest]
        for place in range(last):
            farthest[place] = max(farthest[place], lengths[place])
            lengths[place] = max(lengths[place], cores[place], own_core)
        for place in range(last):
            height, source = heights[place], sources[place]
            sources[place] = newest if lengths[place] < height else source
            heights[place] = min(lengths[place], height)
        nearest, least = 0, inf
        for place in range(last):
            if heights[place] < least:
                nearest, least = place, heights[place]
        heights[nearest], heights[last - 1] = heights[last - 1], least
        for end in range(2):
            edges[end, nearest], edges[end, last - 1] = edges[end, last - 1], edges[end, nearest]
        for row in range(_CORE, len(reals)):
            reals[row, nearest] = reals[row, last - 1]
