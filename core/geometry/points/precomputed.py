"""Points that are known only by their distances."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.matrix import asymmetry, distance_fault, holds_similarities, mirrored
from mapperlab.core.data.sparse_values import SparseValues
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.suitability import SIMILARITIES

# An absent pair is at least this many times the largest stored distance apart.
_FAR = 1000


def distance_matrix(table: Table, positions: list[int]) -> Floats:
    """The columns at `positions` as an exactly symmetric matrix with a zero diagonal."""
    origins = table.origins
    if origins is not None and len(positions) > max(table.row_count, origins.max()):
        positions = [positions[row] for row in origins]
    if len(positions) != table.row_count:
        raise SettingError(
            "The precomputed metric needs a square matrix of distances; this table has"
            f" {table.row_count:,} rows and {len(positions):,} columns of numbers."
            " Choose another metric, or one column for each row."
        )
    is_whole = positions == list(range(len(table.columns)))
    square = mirrored(table.values[:] if is_whole else table.values[:, positions])
    if holds_similarities(square):
        raise SettingError(SIMILARITIES)
    if isinstance(table.values, SparseValues):
        square = _with_absent_pairs_far(square, table.values.absent(positions))
    uneven = asymmetry(square)
    if fault := distance_fault(square, uneven):
        raise SettingError(
            f"The precomputed metric needs a matrix of distances, but {fault}."
            " Correct the matrix, or choose another metric."
        )
    if uneven or square.diagonal().any() or square.min() < 0:
        square = np.maximum((square + square.T) / 2, 0)
        np.fill_diagonal(square, 0)
    return np.require(square, requirements=["C", "A", "W"])


def _with_absent_pairs_far(square: Floats, absent: Mask) -> Floats:
    """Put absent pairs beyond any radius, in proportion to their shortest path, for the lenses."""
    from scipy.sparse import csgraph, csr_array

    # A graph of nearest neighbours may store a pair in one direction only.
    filled, is_far = np.where(absent, square.T, square), absent & absent.T
    np.fill_diagonal(is_far, False)
    if not is_far.any() or not square.min() >= 0:
        return filled
    stored = np.nonzero(~is_far)
    paths = csgraph.dijkstra(csr_array((filled[stored], stored), shape=filled.shape))
    longest = paths.max(where=np.isfinite(paths), initial=square.max()) or 1
    np.clip(paths, square.max() or 1, 2 * longest, out=paths)
    return np.where(is_far, _FAR * np.maximum(paths, paths.T), filled)
