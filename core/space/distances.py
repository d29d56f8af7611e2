"""Exact distances between given points."""

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.points.model import Points
from mapperlab.core.space.jit import bare_kernel, read_only
from mapperlab.core.space.metric import PRECOMPUTED, Ruler, add_term, distance, finish, ruler_of

# Points measured side by side. Their columns stay in the cache while every row passes by.
_STRIP = 256


def distance_block(points: Points, a: Indices, b: Indices) -> Floats:
    """The (len(a), len(b)) distances from each point of `a` to each point of `b`."""
    ruler = ruler_of(points)
    if ruler.metric == PRECOMPUTED:
        return ruler.values[np.ix_(a, b)]
    out = np.empty((len(a), len(b)))
    strip = np.empty((ruler.values.shape[1], min(len(b), _STRIP)))
    _fill_block(ruler, point_numbers(a), point_numbers(b), strip, np.empty(_STRIP), out)
    return out


def pair_distances(points: Points, a: Indices, b: Indices) -> Floats:
    """The distance from `a[i]` to `b[i]`, for each i."""
    out = np.empty(len(a))
    _fill_pairs(ruler_of(points), point_numbers(a), point_numbers(b), out)
    return out


def point_numbers(numbers: Indices) -> Indices:
    """The one array type in which kernels take them."""
    return read_only(np.asarray(numbers, np.int32))


@bare_kernel
def _fill_block(
    ruler: Ruler, a: Indices, b: Indices, strip: Floats, totals: Floats, out: Floats
) -> None:
    metric, values, _ = ruler
    for start in range(0, len(b), _STRIP):
        width = min(_STRIP, len(b) - start)
        for j in range(width):
            for column in range(len(strip)):
                strip[column, j] = values[b[start + j], column]
        for i in range(len(a)):
            for j in range(width):
                totals[j] = 0.0
            for column in range(len(strip)):
                value = values[a[i], column]
                for j in range(width):
                    totals[j] = add_term(metric, totals[j], value, strip[column, j])
            for j in range(width):
                out[i, start + j] = finish(ruler, a[i], b[start + j], totals[j])


@bare_kernel
def _fill_pairs(ruler: Ruler, a: Indices, b: Indices, out: Floats) -> None:
    for i in range(len(a)):
        out[i] = distance(ruler, a[i], b[i])
