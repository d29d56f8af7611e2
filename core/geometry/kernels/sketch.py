"""Linear maps to 16 columns that never lengthen a distance, and shorten the usual ones little.

Two points whose sketches are far apart are far apart, so a tree over the sketches can rule
pairs out without looking at their other columns.
"""

from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel, inlined, summing_kernel
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.base.parallel.threads import task_count
from mapperlab.core.geometry.kernels.lanes import BOX_COLUMNS, LARGEST, SQUARES, Singles
from mapperlab.core.geometry.kernels.narrow import BLOCK, ScaledRows, aligned, narrow_row
from mapperlab.core.geometry.kernels.vectors import (
    DOUBLE,
    FLOAT,
    INT64,
    Vectors,
    operation,
    vector_type,
)

_GOLDEN = 0.6180339887
_TASK_VALUES = 1_000_000
# For so few points, fitting directions costs more than it saves, so the widest columns serve.
_FEW_POINTS = 300
# A rough fit rules out nearly as many pairs as a good one, so it gets one row in this many.
_ROWS_PER_SAMPLE, _SAMPLE_SIZES = 32, (48, 160)


def sample_of(values: Floats, size: int) -> Floats:
    """Rows spread by the golden ratio, which no period in the row order lines up with."""
    return values.take(_spread_rows(len(values), size), axis=0)


@lru_cache(maxsize=16)
def _spread_rows(count: int, size: int) -> Counts:
    return (
        np.arange(count) if count <= size else (np.arange(size) * _GOLDEN % 1 * count).astype(int)
    )


def sketch_map(scaled: ScaledRows, norm: int) -> Floats:
    """A (columns, 16) matrix, fitted to a sample of the points, that is a contraction."""
    count, width = scaled.values.shape
    size = min(max(count // _ROWS_PER_SAMPLE, _SAMPLE_SIZES[0]), _SAMPLE_SIZES[1])
    rows = _spread_rows(count, size)
    sample, profiles = np.empty((len(rows), width), np.float32), np.zeros((BOX_COLUMNS, width))
    _centred_sample(scaled, rows, sample, np.zeros(width, np.float32))
    if norm == LARGEST or count <= _FEW_POINTS:
        widest = np.argsort(-np.einsum("ij,ij->j", sample, sample))[:BOX_COLUMNS]
        profiles[np.arange(len(widest)), widest] = 1
        return profiles.T
    _loadings(sample, np.empty((BOX_COLUMNS, len(rows))), profiles, norm == SQUARES)
    return profiles.T if norm == SQUARES else _signed_sums(profiles.T)


def _signed_sums(profiles: Floats) -> Floats:
    """Columns that vary together are summed, with their signs, and each goes into one sum only."""
    columns, lines = np.arange(len(profiles)), sample_of(profiles, BOX_COLUMNS).T
    for _ in range(3):
        agreement = profiles @ (lines / (np.linalg.norm(lines, axis=0) + 1e-300))
        best, matrix = np.abs(agreement).argmax(axis=1), np.zeros(profiles.shape)
        matrix[columns, best] = np.sign(agreement[columns, best])
        lines = profiles.T @ matrix
    return matrix


@summing_kernel
def _centred_sample(scaled: ScaledRows, rows: Counts, out: Singles, mean: Singles) -> None:
    for i in range(len(rows)):
        narrow_row(scaled, rows[i], out[i])
        for column in range(len(mean)):
            mean[column] += out[i, column] * np.float32(1 / len(rows))
    for row in out:
        for column in range(len(mean)):
            row[column] -= mean[column]


@summing_kernel
def _loadings(sample: Singles, scores: Floats, out: Floats, orthonormal: bool) -> None:
    """Each column's weight in about the leading principal components, by a power iteration."""
    for j in range(BOX_COLUMNS):
        for i in range(len(sample)):
            scores[j, i] = _dot(sample[j], sample[i])
    _orthonormalise(scores)
    for j in range(BOX_COLUMNS):
        for i in range(len(sample)):
            _add(out[j], scores[j, i], sample[i])
    if orthonormal:
        _orthonormalise(out)


@inlined
def _dot(a: Any, b: Any) -> float:
    total = 0.0
    for i in range(len(a)):
        total += np.float64(a[i]) * b[i]
    return total


@inlined
def _add(to: Floats, factor: float, line: Any) -> None:
    for i in range(len(to)):
        to[i] += factor * line[i]


@inlined
def _orthonormalise(lines: Floats) -> None:
    """Gram–Schmidt, twice over, which is exact to rounding. A dependent line becomes zero."""
    for j in range(len(lines)):
        line, before = lines[j], _dot(lines[j], lines[j])
        for k in range(2 * j):
            _add(line, -_dot(line, lines[k % j]), lines[k % j])
        after = _dot(line, line)
        # A little short, so that rounding cannot make the map lengthen anything.
        factor = (1 - 1e-9) / sqrt(after) if after > 1e-20 * before + 1e-280 else 0.0
        for i in range(len(line)):
            line[i] *= factor


def project(scaled: ScaledRows, matrix: Floats) -> Floats:
    """Each point times the matrix, in single precision."""
    count, width = scaled.values.shape
    singles = aligned(width, BOX_COLUMNS)
    singles[:] = matrix
    step = (count // task_count(count * width, _TASK_VALUES) // BLOCK + 1) * BLOCK
    spans = [(start, min(start + step, count)) for start in range(0, count, step)]
    return np.concatenate(map_tasks(_project_span, (scaled, singles), spans))


def _project_span(shared: tuple[ScaledRows, Singles], span: tuple[int, int]) -> Floats:
    out = np.empty((span[1] - span[0] + BLOCK, BOX_COLUMNS))
    _project(*shared, *span, np.zeros((BLOCK, len(shared[1])), np.float32), out)
    return out[:-BLOCK]


@operation("void")
def _multiply(code: Vectors, rows: Any, width: Any, matrix: Any, out: Any, ahead: Any) -> None:
    """Eight rows times a (width, 16) matrix, with all the sums in registers.

    Meanwhile the eight rows of doubles `ahead` are fetched from memory.
    """
    kind = vector_type(FLOAT, BOX_COLUMNS)
    totals = [code.variable(kind(None)) for _ in range(BLOCK)]
    starts = [code.gep(rows, [code.mul(width, INT64(row))]) for row in range(BLOCK)]
    with code.loop(0, width) as column:
        code.prefetch(code.gep(ahead, [code.mul(column.index, INT64(BLOCK))]))
        y = code.row(matrix, column.index, BOX_COLUMNS)
        for start, total in zip(starts, totals, strict=True):
            x = code.spread(code.item(start, column.index), BOX_COLUMNS)
            code.store(
                code.apply(f"fmuladd.v{BOX_COLUMNS}f32", kind, x, y, code.load(total)), total
            )
    for row, total in enumerate(totals):
        code.put(out, row, code.fpext(code.load(total), vector_type(DOUBLE, BOX_COLUMNS)))


@bare_kernel
def _project(
    scaled: ScaledRows, matrix: Singles, start: int, stop: int, rows: Singles, out: Floats
) -> None:
    for first in range(start, stop, BLOCK):
        for i in range(min(BLOCK, stop - first)):
            narrow_row(scaled, first + i, rows[i])
        _multiply(rows, len(matrix), matrix, out[first - start :], scaled.values[first + BLOCK :])
