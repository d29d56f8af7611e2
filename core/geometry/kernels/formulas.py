"""The definition of each distance. Whatever a faster filter leaves in doubt is decided here.

Terms are added in column order in double precision, as SciPy's `cdist` adds them (but for cosine
and correlation), so a pair at exactly the radius falls on the same side in both.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.kernel import bare_kernel, inlined, read_only
from mapperlab.core.geometry.metrics import (
    CHEBYSHEV,
    COSINE,
    EUCLIDEAN,
    HAMMING,
    JACCARD,
    MANHATTAN,
    STORED,
)
from mapperlab.core.geometry.points.model import Points, kept_with_points

# A sum of squares outside this range has lost terms to underflow or overflow.
LEAST_SQUARE, GREATEST_SQUARE = 1e-280, 1e280
_RESCUE = 2.0**600


class ExactMetric(NamedTuple):
    """All that an exact distance needs: a formula, and the rows or the stored distances.

    `squares` is each row's sum of squares under cosine and Jaccard, and otherwise empty.
    """

    metric: int
    values: Floats
    squares: Floats


@kept_with_points
def exact_metric(points: Points) -> ExactMetric:
    metric, stored = points.metric.formula, points.distances
    values = read_only(points.metric.prepare(points.coordinates) if stored is None else stored)
    squares = np.empty(len(values) if metric in (COSINE, JACCARD) else 0)
    if squares.size:
        _sum_squares(values, squares)
    if metric == COSINE:
        extreme = values[(squares < LEAST_SQUARE) | (squares > GREATEST_SQUARE)]
        if extreme.any():
            # Powers of two change neither an angle nor its rounding.
            _, exponents = np.frexp(np.abs(values).max(axis=1, keepdims=True))
            values = read_only(np.ldexp(values, -exponents))
            _sum_squares(values, squares)
    return ExactMetric(metric, values, read_only(squares))


@bare_kernel
def _sum_squares(values: Floats, out: Floats) -> None:
    """Three rows at a time: each sum must wait for its own last addition."""
    for a in range(0, len(values), 3):
        b, c = min(a + 1, len(values) - 1), min(a + 2, len(values) - 1)
        x = y = z = 0.0
        for column in range(values.shape[1]):
            x += values[a, column] ** 2
            y += values[b, column] ** 2
            z += values[c, column] ** 2
        out[a], out[b], out[c] = x, y, z


@inlined
def add_term(metric: int, total: float, x: float, y: float) -> float:
    if metric == EUCLIDEAN:
        return total + (x - y) * (x - y)
    if metric == MANHATTAN:
        return total + abs(x - y)
    if metric == CHEBYSHEV:
        return total if total > abs(x - y) else abs(x - y)
    if metric == HAMMING:
        return total + (x != y)
    return total + x * y


@inlined
def finish(exact: ExactMetric, a: int, b: int, total: float) -> float:
    """The distance between two points, from the total of their terms."""
    metric, values, squares = exact
    if metric == EUCLIDEAN:
        if LEAST_SQUARE < total < GREATEST_SQUARE:
            return sqrt(total)
        factor = _RESCUE if total < 1 else 1 / _RESCUE
        total = 0.0
        for column in range(values.shape[1]):
            difference = (values[a, column] - values[b, column]) * factor
            total += difference * difference
        return sqrt(total) / factor
    if metric == HAMMING:
        return float(total / values.shape[1])
    if metric in (COSINE, JACCARD):
        if total == squares[a] and total == squares[b]:
            return 0.0
        if total == 0:  # This also puts a row of zeros, which has no direction, at 1 from the rest.
            return 1.0
        if metric == JACCARD:
            union = squares[a] + squares[b] - total
            return float((union - total) / union)
        cosine = total / (sqrt(squares[a]) * sqrt(squares[b]))
        return 0.0 if cosine > 1 else 2.0 if cosine < -1 else 1 - cosine
    return total


@inlined
def distance(exact: ExactMetric, a: int, b: int) -> float:
    metric, values, _ = exact
    if metric == STORED:
        return 0.0 if a == b else float(values[a, b])
    total = 0.0
    for column in range(values.shape[1]):
        total = add_term(metric, total, values[a, column], values[b, column])
    return finish(exact, a, b, total)
