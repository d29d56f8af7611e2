"""Linear maps to 16 columns that never lengthen a distance, and shorten the usual ones little.

Two points whose sketches are far apart are far apart, so a tree over the sketches can rule
pairs out without looking at their other columns.
"""

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.jobs.job import map_tasks
from mapperlab.core.space.lanes import BOX_COLUMNS, LARGEST, SQUARES

_SAMPLE = 192
# A larger product wakes the BLAS threads, which then spin on the cores that ours need.
_SERIAL_PRODUCT = 250_000
_TASK_VALUES = 1_000_000


def sample_of(values: Floats, size: int) -> Floats:
    """Rows spread by the golden ratio, which no period in the row order lines up with."""
    if len(values) <= size:
        return values
    return values.take((np.arange(size) * 0.6180339887 % 1 * len(values)).astype(int), axis=0)


def sketch_map(values: Floats, norm: int) -> Floats:
    """A (columns, 16) matrix that is a contraction in the given norm."""
    sample = sample_of(values, _SAMPLE)
    sample = sample - sample[0]
    sample /= np.abs(sample).max() or 1
    sample -= sample.mean(axis=0)
    columns = np.arange(values.shape[1])
    matrix = np.zeros((len(columns), BOX_COLUMNS))
    if norm == LARGEST:
        widest = np.argsort(-np.einsum("ij,ij->j", sample, sample))[:BOX_COLUMNS]
        matrix[widest, np.arange(len(widest))] = 1
        return matrix
    if norm == SQUARES:
        return _principal_directions(sample)
    # Columns that vary together are summed, with their signs, and each goes into one sum only.
    profiles = _times(sample.T, np.linalg.qr(_times(sample, _principal_directions(sample))).Q)
    lines = sample_of(profiles, BOX_COLUMNS).T
    for _ in range(3):
        agreement = _times(profiles, lines / (np.linalg.norm(lines, axis=0) + 1e-300))
        best = np.abs(agreement).argmax(axis=1)
        matrix[:] = 0
        matrix[columns, best] = np.sign(agreement[columns, best])
        lines = _times(profiles.T, matrix)
    return matrix


def project(values: Floats, matrix: Floats) -> Floats:
    step = max(_TASK_VALUES // values.shape[1], 1)
    parts = [slice(start, start + step) for start in range(0, len(values), step)]
    return np.concatenate(map_tasks(_project_part, (values, matrix), parts))


def _project_part(factors: tuple[Floats, Floats], part: slice) -> Floats:
    return _times(factors[0][part], factors[1])


def _times(left: Floats, right: Floats) -> Floats:
    """`left @ right`, as a stack of products that are each too small for BLAS to use threads."""
    rows = max(_SERIAL_PRODUCT // right.size, 1)
    whole = len(left) - len(left) % rows
    out = np.empty((len(left), right.shape[1]))
    stacked = out[:whole].reshape(-1, rows, right.shape[1])
    np.matmul(left[:whole].reshape(-1, rows, left.shape[1]), right, out=stacked)
    np.matmul(left[whole:], right, out=out[whole:])
    return out


def _principal_directions(sample: Floats) -> Floats:
    """Orthonormal directions near the leading principal ones, by two steps of power iteration."""
    directions = np.ascontiguousarray(sample[:BOX_COLUMNS].T)
    for _ in range(2):
        directions = np.linalg.qr(_times(sample.T, _times(sample, directions))).Q
    return np.ascontiguousarray(directions)
