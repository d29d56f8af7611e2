"""Telling a matrix of distances from a table of measurements."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.data.limits import MAX_CELLS
from mapperlab.core.data.table import Table

# Of the largest distance: what single precision, or printing six digits, leaves behind.
_TOLERANCE = 1e-5
_TILE = 128
_CORNER = 256
_FEWEST_ROWS = 3
_MOST_OTHER_COLUMNS = 20


def mirrored(square: Floats) -> Floats:
    """`square` with a blank triangle filled from the other one, and a blank diagonal as 0."""
    if not np.isnan(square.min()):
        return square
    filled = np.where(np.isnan(square), square.T, square)
    np.fill_diagonal(filled, np.nan_to_num(filled.diagonal()))
    return filled


def asymmetry(square: Floats) -> float:
    """The largest difference from the transpose, by tiles that stay in the processor's cache."""
    spans = [slice(start, start + _TILE) for start in range(0, len(square), _TILE)]
    tiles = combinations_with_replacement(spans, 2)
    return max(float(np.abs(square[a, b] - square[b, a].T).max()) for a, b in tiles)


def distance_fault(square: Floats, uneven: float) -> str | None:
    """Why the mirrored `square`, whose asymmetry is `uneven`, cannot hold distances."""
    least, slack = square.min(), _TOLERANCE * square.max()
    if np.isnan(least):
        return f"the distance between {_first_pair(np.isnan(square))} is blank"
    if least < -slack:
        return f"the distance between {_first_pair(square < -slack)} is negative"
    if square.diagonal().max() > slack:
        return f"the distance from row {square.diagonal().argmax()} to itself is not 0"
    if uneven > slack:
        pair = _first_pair(np.abs(square - square.T) > slack)
        return f"the distance between {pair} differs each way"
    return None


def holds_distances(square: Floats) -> bool:
    if len(square) < _FEWEST_ROWS or square.shape[0] != square.shape[1]:
        return False
    if np.fmax.reduce(np.abs(square.diagonal())) > _TOLERANCE * np.fmax.reduce(square[:, 0]):
        return False
    square = mirrored(square)
    if distance_fault(square, asymmetry(square)):
        return False
    # Rows at distance 0 are one point. In an adjacency matrix, zeros join unlike rows.
    equals = square.argmin(axis=1)
    moved = np.flatnonzero(equals != np.arange(len(square)))
    slack = _TOLERANCE * square[0].max()
    return bool(slack > 0 and np.allclose(square[moved], square[equals[moved]], atol=10 * slack))


def holds_similarities(square: Floats) -> bool:
    """Symmetric, with no two rows more alike than each is like itself, as in correlations."""
    own = square.diagonal()
    if square.shape != (len(own),) * 2 or len(own) <= _FEWEST_ROWS:
        return False
    if not (own > 0).all() or (square == own[0]).all():
        return False
    square, slack = mirrored(square), _TOLERANCE * own.max()
    if np.isnan(square.min()) or asymmetry(square) > slack or np.count_nonzero(square) == len(own):
        return False
    return bool((np.abs(square) <= np.outer(np.sqrt(own), np.sqrt(own)) + slack).all())


def matrix_positions(
    table: Table, holds: Callable[[Floats], bool] = holds_distances
) -> range | None:
    """The run of columns that holds the distances between the table's rows, if there is one.

    A sub-table has kept the columns of all the rows that it was taken from.
    """
    table, origins = table.unjoined, table.origins
    spare = len(table.columns) - (
        table.row_count if origins is None else origins.max(initial=0) + 1
    )
    if spare < 0 or table.row_count**2 > MAX_CELLS:
        return None
    if origins is None and spare > _MOST_OTHER_COLUMNS * (not table.bare):
        return None
    is_number = [column.kind == "number" for column in table.columns]
    for start in range(min(spare, _MOST_OTHER_COLUMNS) + 1):
        stop = (
            start + table.row_count if origins is None else [*is_number, False].index(False, start)
        )
        if not all(is_number[start:stop]) or len(table.columns) - stop + start > spare:
            continue
        own = slice(start, stop) if origins is None else start + origins
        if _may_be_symmetric(table, own) and holds(table.values[:, own]):
            return range(start, stop)
    return None


def _may_be_symmetric(table: Table, columns: slice | Indices) -> bool:
    """Going by one corner, so that a large sparse table is not made dense to find out."""
    if table.row_count <= _CORNER:
        return True
    positions = np.arange(len(table.columns))[columns]
    corner = table.values[:_CORNER, positions[:_CORNER]]
    uneven = np.fmax.reduce(np.abs(corner - corner.T), axis=None)
    return not (uneven > 0 and uneven > _TOLERANCE * np.fmax.reduce(table.profile.high[positions]))


def _first_pair(marked: np.ndarray) -> str:
    return "rows {} and {}".format(*divmod(int(marked.argmax()), len(marked)))
