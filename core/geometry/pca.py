"""Principal components, in blocks, so that a large table is never copied."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import can_square, unit_of
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.geometry.eigen import (
    AXES,
    leading_eigenpairs,
    leading_eigenpairs_of,
    one_blas_thread,
    oriented,
)
from mapperlab.core.geometry.points.model import Points, kept_with_points

_BLOCK_CELLS = 1 << 16
_TASKS = 8
_LARGEST_SQUARE = 2000
# A variance below this share of the largest has few correct digits, or none.
_RESOLVED = 1e-10
_RELATIVE_ROUNDING = 8 * np.finfo(float).eps
_LABEL = "Finding principal components"


class Components(NamedTuple):
    """`scores` is (3, n), and zero past the data's rank. `shares` are of the variance."""

    scores: Floats
    shares: Floats


@kept_with_points
def principal_components(points: Points) -> Components:
    """Of the scaled columns; or, if only distances are known, of their classical scaling."""
    with one_blas_thread():
        if points.distances is not None and not points.dimension:
            return classical_scaling(points.distances)
        return components_of(points.coordinates)


def components_of(data: Floats, wanted: int = AXES, rounding: Floats | None = None) -> Components:
    """`rounding` bounds the error in each column, if `data` is itself the result of arithmetic."""
    rows, columns = data.shape
    # Measured from the first row, so that a constant column has exactly its own value as mean.
    with np.errstate(over="ignore"):
        sums = _summed(_sum, data, data[0])
    if not can_square(sums[-1]) and (unit := unit_of(data - data[0])) != 1:
        rounding = _RELATIVE_ROUNDING * _largest(data) if rounding is None else rounding
        scores, shares = components_of((data - data[0]) / unit, wanted, rounding / unit)
        return Components(scores * unit, shares)
    mean = data[0] + sums[:-1] / rows
    if columns <= min(rows, _LARGEST_SQUARE):
        scatter = _summed(_scatter, data, mean)
        total = np.trace(scatter)
        values, vectors = leading_eigenpairs(scatter)
    else:
        centred = data - mean
        total = np.vdot(centred, centred)
        if rows <= _LARGEST_SQUARE:
            values, vectors = leading_eigenpairs(_summed(_scatter, centred.T, np.zeros(rows)))
            vectors = (vectors.T @ centred).T / np.sqrt(values)
        else:
            values, vectors = leading_eigenpairs_of(lambda v: (centred @ v) @ centred, columns)
    axes = np.ascontiguousarray(oriented(values, vectors).T)
    scores = np.hstack(map_tasks(_scores, (data, mean, axes), _spans(data), _LABEL))
    variances = _padded(values)
    found = int(np.count_nonzero(variances > _RESOLVED * variances[0]))
    if 0 < found < min(wanted, columns, rows - 1):
        # Beside a column such as Unix times, the other axes show only once it is taken out.
        rounding = _RELATIVE_ROUNDING * _largest(data) if rounding is None else rounding
        rest, rounding = _unexplained(data - mean, scores[:found], axes[:found], rounding)
        scores[found:] = components_of(rest, wanted - found, rounding).scores[: AXES - found]
        variances[found:] = np.square(scores[found:]).sum(axis=1)
    return Components(scores, variances / (total or 1))


def _largest(data: Floats) -> Floats:
    return np.asarray(np.maximum(data.max(axis=0), -data.min(axis=0)))


def _unexplained(
    centred: Floats, scores: Floats, axes: Floats, rounding: Floats
) -> tuple[Floats, Floats]:
    """What is left of each column after regression on the scores, and the bound on its error.

    A column of which only rounding is left becomes zeros. `centred` is changed in place.
    """
    # The second pass removes the rounding of the first one's sums.
    for _ in range(2):
        for score, axis in zip(scores, axes, strict=True):
            slopes = score @ centred / (score @ score)
            centred -= np.outer(score, slopes)
            rounding = rounding + np.abs(slopes) * (np.abs(axis) @ rounding)
        centred -= centred.mean(axis=0)
    centred[:, _largest(centred) <= rounding] = 0
    return centred, rounding


def inner_products(distances: Floats) -> tuple[Floats, float]:
    """Those that the distances imply about the points' centre, and the unit of length in them."""
    unit = unit_of(distances)
    products = distances / unit
    products *= products
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    products *= -0.5
    return products, unit


def classical_scaling(distances: Floats) -> Components:
    """The coordinates whose inner products are closest to those that the distances imply."""
    products, unit = inner_products(distances)
    values, vectors = leading_eigenpairs(products)
    variances = _padded(values)
    axes = oriented(values, vectors) / np.sqrt(np.where(variances > 0, variances, 1))
    # Row by row, so that equal rows get equal scores.
    scores = np.einsum("kj,ij->ki", np.ascontiguousarray(axes.T), products)
    return Components(scores * unit, variances / (np.trace(products) or 1))


def _padded(values: Floats) -> Floats:
    return np.concatenate([values, np.zeros(AXES)])[:AXES]


def _spans(data: Floats) -> list[range]:
    """The first rows of each task's blocks. They depend on the shape alone, never on the cores."""
    starts = range(0, len(data), max(_BLOCK_CELLS // data.shape[1], 256))
    each = max(-(-len(starts) // _TASKS), 4)
    return [starts[first : first + each] for first in range(0, len(starts), each)]


def _blocks(data: Floats, origin: Floats, span: range) -> Iterator[Floats]:
    # Subtracting a whole tile runs as one flat loop; a row at a time is slow for few columns.
    tile = np.tile(origin, (min(span.step, len(data)), 1))
    for start in span:
        block = data[start : start + span.step]
        yield block - tile[: len(block)]


def _summed(
    task: Callable[[tuple[Floats, Floats], range], Floats], data: Floats, origin: Floats
) -> Floats:
    return reduce(np.add, map_tasks(task, (data, origin), _spans(data), _LABEL))


def _sum(shared: tuple[Floats, Floats], span: range) -> Floats:
    """Each column's sum, and then the sum of all squares."""
    sums = (np.append(np.ones(len(b)) @ b, np.vdot(b, b)) for b in _blocks(*shared, span))
    return reduce(np.add, sums)


def _scatter(shared: tuple[Floats, Floats], span: range) -> Floats:
    return reduce(np.add, (block.T @ block for block in _blocks(*shared, span)))


def _scores(shared: tuple[Floats, Floats, Floats], span: range) -> Floats:
    data, mean, axes = shared
    # Not BLAS, which rounds a row according to its place in the block: equal rows must tie.
    return np.hstack([np.einsum("kj,ij->ki", axes, block) for block in _blocks(data, mean, span)])
