"""Compiled passes over a sparse matrix. SciPy's would copy it, or add in single precision."""

from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.kernel import bare_kernel


def dense_block(matrix: Any, rows: Indices, columns: Indices) -> Floats:
    """A negative column is left as zeros. A few columns cost a search in each row, not a pass."""
    block = np.zeros((len(rows), len(columns)))
    if len(wanted := np.flatnonzero(columns >= 0)):
        first, last = int(columns[wanted].min()), int(columns.max())
        places = np.full(last + 1 - first, -1, np.int32)
        places[columns[wanted] - first] = wanted
        _scatter(matrix.data, matrix.indices, matrix.indptr, rows, first, places, block)
        filled = places[columns[wanted] - first]
        is_repeat = filled != wanted
        block[:, wanted[is_repeat]] = block[:, filled[is_repeat]]
    return block


@bare_kernel
def _scatter(
    data: Floats,
    indices: Indices,
    starts: Indices,
    rows: Indices,
    first: int,
    places: Indices,
    block: Floats,
) -> None:
    for line, row in enumerate(rows):
        start, stop = starts[row], starts[row + 1]
        for entry in range(start + np.searchsorted(indices[start:stop], first), stop):
            column = indices[entry] - first
            if column >= len(places):
                break
            if places[column] >= 0:
                block[line, places[column]] = data[entry]


def column_sums(matrix: Any, weights: Floats) -> Floats:
    """Of each column's cells that are not blank, with a weight for each row."""
    sums = np.zeros(matrix.shape[1])
    _add_rows(matrix.data, matrix.indices, matrix.indptr, weights, sums)
    return sums


@bare_kernel
def _add_rows(
    data: Floats, indices: Indices, starts: Indices, weights: Floats, sums: Floats
) -> None:
    for row, weight in enumerate(weights):
        for entry in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
            value, column = data[entry] * weight, np.uint32(indices[entry])
            if not np.isnan(value):
                sums[column] += value


def sparse_block(matrix: Any, rows: Indices, columns: Indices, divisors: Floats) -> Any:
    """In double precision, with each row divided. Its indices are sorted only if `columns` are."""
    rows = np.ascontiguousarray(rows)
    size = int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum())
    block = np.empty(size), np.empty(size, np.int32), np.zeros(len(rows) + 1, np.int32)
    places = _places(matrix, columns)
    _select(matrix.data, matrix.indices, matrix.indptr, rows, places, divisors, *block)
    values, indices, starts = block
    parts = values[: starts[-1]], indices[: starts[-1]], starts
    return type(matrix)(parts, (len(rows), len(columns)))


def _places(matrix: Any, columns: Indices) -> Indices:
    """For each column of the matrix, its place among `columns`, or -1."""
    places = np.full(matrix.shape[1], -1, np.int32)
    places[columns] = np.arange(len(columns))
    return places


@bare_kernel
def _select(
    data: Floats,
    indices: Indices,
    starts: Indices,
    rows: Indices,
    places: Indices,
    divisors: Floats,
    new_data: Floats,
    new_indices: Indices,
    new_starts: Indices,
) -> None:
    count = np.uint64(0)
    for line, row in enumerate(rows):
        divisor = divisors[line]
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            # Always written, and overwritten if unwanted: a branch would be mispredicted.
            place = places[np.uint32(indices[entry])]
            new_data[count], new_indices[count] = data[entry] / divisor, place
            count += np.uint64(place >= 0)
        new_starts[line + 1] = count


def row_totals(matrix: Any, rows: Indices, columns: Indices) -> Floats:
    totals, is_wanted = np.empty(len(rows)), _places(matrix, columns) >= 0
    _add_columns(matrix.data, matrix.indices, matrix.indptr, rows, is_wanted, totals)
    return totals


@bare_kernel
def _add_columns(
    data: Floats, indices: Indices, starts: Indices, rows: Indices, is_wanted: Mask, totals: Floats
) -> None:
    for line, row in enumerate(rows):
        total = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += data[entry] if is_wanted[np.uint32(indices[entry])] else 0.0
        totals[line] = total


def column_variances(matrix: Any) -> tuple[Floats, Floats]:
    """Each column's mean and variance.

    They are summed as differences from the first row, so a large mean costs no digits, and a
    constant column has no variance at all.
    """
    rows, first = matrix.shape[0], matrix[:1].toarray()[0]
    found = np.c_[first, np.zeros((len(first), 3))]
    _add_differences(matrix.data, matrix.indices, found)
    zeros = rows - found[:, 1]
    shift, squares = (found[:, 2] - zeros * first) / rows, (found[:, 3] + zeros * first**2) / rows
    return first + shift, np.maximum(squares - shift**2, 0)


@bare_kernel
def _add_differences(data: Floats, indices: Indices, found: Floats) -> None:
    for entry in range(len(data)):
        column = np.uint32(indices[entry])
        difference = data[entry] - found[column, 0]
        found[column, 1] += 1
        found[column, 2] += difference
        found[column, 3] += difference * difference


def column_ranges(matrix: Any) -> tuple[Counts, Floats, Floats]:
    """Each column's number of blanks, and its lowest and highest value, or NaN if it has none."""
    found = np.tile([0, 0, np.inf, -np.inf], (matrix.shape[1], 1))
    _widen(matrix.data, matrix.indices, found)
    stored, blanks, low, high = found.T
    zero = np.where(stored < matrix.shape[0], 0, np.nan)
    low, high = (np.where(stored > blanks, end, np.nan) for end in (low, high))
    return blanks.astype(np.int64), np.fmin(low, zero), np.fmax(high, zero)


@bare_kernel
def _widen(data: Floats, indices: Indices, found: Floats) -> None:
    for entry in range(len(data)):
        value, column = data[entry], np.uint32(indices[entry])
        found[column, 0] += 1
        if np.isnan(value):
            found[column, 1] += 1
        if value < found[column, 2]:
            found[column, 2] = value
        if value > found[column, 3]:
            found[column, 3] = value


@bare_kernel
def describe_columns(data: Floats, starts: Indices, row_count: int, found: Floats) -> None:
    """The fields of a `Profile` from `mean` on. Each column's entries are sorted, blanks last."""
    for column in range(len(starts) - 1):
        stored = data[starts[column] : starts[column + 1]]
        zeros, known = row_count - len(stored), len(stored)
        total = 0.0
        for value in stored:
            known -= np.isnan(value)
            total += 0.0 if np.isnan(value) else value
        mean = total / (known + zeros)
        squares, is_whole, distinct, last = zeros * mean * mean, True, int(zeros > 0), np.nan
        for value in stored[:known]:
            squares += (value - mean) ** 2
            is_whole &= value == np.rint(value)
            distinct += value != last and (value != 0 or zeros == 0)
            last = value
        found[0, column], found[1, column] = mean, np.sqrt(squares / (known + zeros))
        found[2, column], found[3, column], found[4, column] = is_whole, distinct, known + zeros
