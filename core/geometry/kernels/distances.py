"""Exact distances between given points."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.kernel import bare_kernel, read_only
from mapperlab.core.geometry.kernels.formulas import (
    GREATEST_SQUARE,
    LEAST_SQUARE,
    ExactMetric,
    distance,
    exact_metric,
    finish,
)
from mapperlab.core.geometry.kernels.vectors import (
    DOUBLE,
    Vectors,
    integer_type,
    operation,
    vector_type,
)
from mapperlab.core.geometry.metrics import CHEBYSHEV, EUCLIDEAN, HAMMING, PRECOMPUTED, STORED
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.pairwise import all_pairs

# Each pass measures this many rows against this many points, with all the totals in registers.
_ROWS, STRIP = 4, 32
# Beyond this many rows, measuring every pair costs more than the index would.
_MOST_PREMEASURED = 2_000


def distance_block(points: Points, a: Indices, b: Indices) -> Floats:
    """The (len(a), len(b)) distances from each point of `a` to each point of `b`."""
    exact = exact_metric(points)
    if exact.metric == STORED:
        return exact.values[np.ix_(a, b)]
    out = np.empty((len(a), len(b)))
    scratch = np.empty((exact.values.shape[1], STRIP)), np.empty((_ROWS, STRIP))
    _fill_block(exact, point_numbers(a), point_numbers(b), *scratch, out)
    return out


def premeasured(points: Points) -> Points:
    """A table with more columns than rows as its distances, for work that meets each pair often.

    The distances are the same to the last bit, so the results are too.
    """
    if len(points) > min(points.distance_cost - 1, _MOST_PREMEASURED):
        return points
    matrix = all_pairs(partial(distance_block, points), points.numbers)
    if not np.isfinite(matrix).all():
        return points
    return replace(points, coordinates=matrix[:, :0], distances=matrix, metric=PRECOMPUTED)


def pair_distances(points: Points, a: Indices, b: Indices) -> Floats:
    """The distance from `a[i]` to `b[i]`, for each i."""
    out = np.empty(len(a))
    _fill_pairs(exact_metric(points), point_numbers(a), point_numbers(b), out)
    return out


def point_numbers(numbers: Indices) -> Indices:
    """The one array type in which kernels take them."""
    return read_only(np.asarray(numbers, np.int32))


@operation("void")
def total_strip(code: Vectors, metric: Any, strip: Any, width: Any, out: Any, *rows: Any) -> None:
    """`formulas.add_term` over all the columns, in vectors that round exactly as it does."""
    kind = vector_type(DOUBLE, STRIP)
    for case in code.cases(metric, STORED):
        totals = [code.variable(kind(None)) for _ in rows]
        with code.loop(0, width) as column:
            y = code.row(strip, column.index, STRIP, kind.element)
            for row, total in zip(rows, totals, strict=True):
                x = code.spread(code.item(row, column.index), STRIP)
                term = code.apply(f"fabs.v{STRIP}f64", kind, code.fsub(x, y))
                if case == EUCLIDEAN:
                    term = code.fmul(term, term)
                elif case == HAMMING:
                    term = code.uitofp(code.fcmp_ordered("!=", x, y), kind)
                elif case > CHEBYSHEV:
                    term = code.fmul(x, y)
                combine = code.larger if case == CHEBYSHEV else code.fadd
                code.store(combine(code.load(total), term), total)
        for number, total in enumerate(totals):
            code.put(out, number, code.load(total))


@operation("boolean")
def _take_roots(code: Vectors, totals: Any, out: Any) -> Any:
    """Square roots of a strip's totals, and whether none of them underflowed or overflowed."""
    squares = code.row(totals, 0, STRIP, DOUBLE)
    code.put(out, 0, code.apply(f"sqrt.v{STRIP}f64", squares.type, squares))
    low, high = (squares.type([end] * STRIP) for end in (LEAST_SQUARE, GREATEST_SQUARE))
    lost = code.or_(code.fcmp_ordered("<=", squares, low), code.fcmp_ordered(">=", squares, high))
    return code.icmp_signed("==", code.bitcast(lost, integer_type(STRIP)), integer_type(STRIP)(0))


@bare_kernel
def _fill_block(
    exact: ExactMetric, a: Indices, b: Indices, strip: Floats, totals: Floats, out: Floats
) -> None:
    metric, values, _ = exact
    for start in range(0, len(b), STRIP):
        for j in range(STRIP):
            point = np.uint32(b[min(start + j, len(b) - 1)])
            for column in range(len(strip)):
                strip[column, j] = values[point, column]
        width, last = min(STRIP, len(b) - start), len(a) - 1
        for i in range(0, len(a), _ROWS):
            w, x = values[a[i]], values[a[min(i + 1, last)]]
            y, z = values[a[min(i + 2, last)]], values[a[min(i + 3, last)]]
            total_strip(metric, strip, len(strip), totals, w, x, y, z)
            for k in range(min(_ROWS, len(a) - i)):
                line, others = out[i + k, start:], b[start:]
                if metric == EUCLIDEAN and width == STRIP and _take_roots(totals[k], line):
                    continue
                for j in range(width):
                    line[j] = finish(exact, a[i + k], others[j], totals[k, j])


@bare_kernel
def _fill_pairs(exact: ExactMetric, a: Indices, b: Indices, out: Floats) -> None:
    for i in range(len(a)):
        out[i] = distance(exact, a[i], b[i])
