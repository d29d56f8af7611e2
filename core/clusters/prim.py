"""Prim's spanning tree, which looks at every pair: for small cells and given distances."""

from math import inf

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import point_numbers
from mapperlab.core.space.jit import bare_kernel
from mapperlab.core.space.metric import PRECOMPUTED, Ruler, add_term, finish, ruler_of

# Up to this many points, planting a tree costs more than it saves.
SMALL_CELL = 400


def suits_prim(points: Points, cell: Indices) -> bool:
    return len(cell) <= SMALL_CELL or points.metric == "precomputed"


def prim_tree(points: Points, cell: Indices, core: Floats) -> tuple[Indices, Floats, float]:
    """The edges and heights that `spanning_tree` describes, and the cell's diameter."""
    ruler, size = ruler_of(points), len(cell)
    width = 0 if ruler.metric == PRECOMPUTED else ruler.values.shape[1]
    edges, reals = np.empty((2, size), np.int32), np.empty((width + 3, size))
    diameter = _grow(ruler, point_numbers(cell), core, edges, reals[0], reals[1], reals[2:])
    return edges[:, :-1].T, reals[0, :-1], diameter


@bare_kernel
def _grow(
    ruler: Ruler,
    cell: Indices,
    core: Floats,
    edges: Indices,
    heights: Floats,
    totals: Floats,
    strip: Floats,
) -> float:
    """The first `outside` places hold the points not yet reached, each with its best edge."""
    metric, values, _ = ruler
    width, diameter = len(strip) - 1, 0.0
    for place in range(len(cell)):
        edges[0, place], edges[1, place], heights[place] = place, len(cell) - 1, inf
        for column in range(width):
            strip[column, place] = values[cell[place], column]
    for outside in range(len(cell) - 1, 0, -1):
        newest = edges[0, outside]
        point = cell[newest]
        for place in range(outside):
            totals[place] = 0.0 if width else values[point, cell[edges[0, place]]]
        for column in range(width):
            value = values[point, column]
            for place in range(outside):
                totals[place] = add_term(metric, totals[place], value, strip[column, place])
        nearest, least = 0, inf
        for place in range(outside):
            other = np.uint32(edges[0, place])
            length = finish(ruler, point, cell[other], totals[place])
            diameter = length if length > diameter else diameter
            length = max(length, core[newest], core[other])
            if length < heights[place]:
                heights[place], edges[1, place] = length, newest
            if heights[place] < least:
                nearest, least = place, heights[place]
        last = outside - 1
        heights[nearest], heights[last] = heights[last], heights[nearest]
        for end in range(2):
            edges[end, nearest], edges[end, last] = edges[end, last], edges[end, nearest]
        for column in range(width):
            strip[column, nearest] = strip[column, last]
    return diameter
