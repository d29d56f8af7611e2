"""Linear maps to 16 columns that never lengthen a distance, and shorten the usual ones little.

Two points whose sketches are far apart are far apart, so a tree over the sketches can rule
pairs out without looking at their other columns.
"""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.kernels.lanes import (
    BOX_COLUMNS,
    LANES,
    LARGEST,
    PRODUCTS,
    SQUARES,
    Singles,
    measure_lanes,
)
from mapperlab.core.geometry.kernels.narrow import ScaledRows, aligned, narrow_tile

_TASK_VALUES = 500_000
# For so few points, fitting directions costs more than it saves, so the widest columns serve.
_FEW_POINTS = 300


def sample_of(values: Floats, size: int) -> Floats:
    """Rows spread by the golden ratio, which no period in the row order lines up with."""
    if len(values) <= size:
        return values
    return values.take((np.arange(size) * 0.6180339887 % 1 * len(values)).astype(int), axis=0)


# BLAS threads would go on spinning, on the cores that our own threads need.
@one_blas_thread()
def sketch_map(sample: Floats, norm: int, point_count: int) -> Floats:
    """A (columns, 16) matrix, fitted to a sample of the points, that is a contraction."""
    sample = sample - sample[0]
    sample /= np.abs(sample).max() or 1
    sample -= sample.mean(axis=0)
    columns = np.arange(sample.shape[1])
    matrix = np.zeros((len(columns), BOX_COLUMNS))
    if norm == LARGEST or point_count <= _FEW_POINTS:
        widest = np.argsort(-np.einsum("ij,ij->j", sample, sample))[:BOX_COLUMNS]
        matrix[widest, np.arange(len(widest))] = 1
        return matrix
    profiles = _loadings(sample)
    if norm == SQUARES:
        return _orthonormal(profiles)
    # Columns that vary together are summed, with their signs, and each goes into one sum only.
    lines = sample_of(profiles, BOX_COLUMNS).T
    for _ in range(3):
        agreement = profiles @ (lines / (np.linalg.norm(lines, axis=0) + 1e-300))
        best = np.abs(agreement).argmax(axis=1)
        matrix[:] = 0
        matrix[columns, best] = np.sign(agreement[columns, best])
        lines = profiles.T @ matrix
    return matrix


def project(scaled: ScaledRows, matrix: Floats) -> Floats:
    """Each point times the matrix, in single precision."""
    count, width = scaled.values.shape
    tile = np.zeros((width, LANES), np.float32)
    tile[:, :BOX_COLUMNS] = matrix
    step = (_TASK_VALUES // width // LANES + 1) * LANES
    spans = [(start, min(start + step, count)) for start in range(0, count, step)]
    return np.concatenate(map_tasks(_project_span, (scaled, tile), spans), dtype=np.float64)


def _project_span(shared: tuple[ScaledRows, Singles], span: tuple[int, int]) -> Singles:
    out = np.empty((span[1] - span[0], BOX_COLUMNS), np.float32)
    rows, tile = np.empty(3 * LANES, np.int64), aligned(len(shared[1]), LANES)
    _project(*shared, span[0], rows, tile, aligned(LANES, LANES), out)
    return out


@bare_kernel
def _project(
    scaled: ScaledRows,
    matrix: Singles,
    first: int,
    rows: Counts,
    tile: Singles,
    totals: Singles,
    out: Singles,
) -> None:
    for start in range(0, len(out), LANES):
        for lane in range(2 * LANES):
            rows[lane] = first + min(start + lane, len(out) - 1)
        narrow_tile(scaled, rows, tile, 0)
        for j in range(0, BOX_COLUMNS, 4):
            measure_lanes(PRODUCTS, matrix, tile, 0, len(tile), totals, j, j + 1, j + 2, j + 3)
        for lane in range(min(LANES, len(out) - start)):
            for j in range(BOX_COLUMNS):
                out[start + lane, j] = totals[j, lane]


def _loadings(sample: Floats) -> Floats:
    """Each column's weight in about the leading principal components, by power iteration."""
    loadings = np.ascontiguousarray(sample[:BOX_COLUMNS].T)
    for _ in range(2):
        loadings = sample.T @ np.linalg.qr(sample @ loadings).Q
    return loadings


def _orthonormal(columns: Floats) -> Floats:
    """Never longer than orthonormal: the ridge exceeds the rounding of the Gram matrix."""
    gram = columns.T @ columns
    ridge = 1e-14 * len(columns) * gram.trace() + 1e-300
    factor = np.linalg.cholesky(gram + ridge * np.eye(BOX_COLUMNS))
    return columns @ np.linalg.inv(factor).T
