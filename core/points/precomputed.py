"""Points that are known only by their distances."""

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.errors import SettingError
from mapperlab.core.table.matrix import asymmetry, distance_fault, mirrored
from mapperlab.core.table.model import Table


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
    square = mirrored(table.values if is_whole else table.values[:, positions])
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
