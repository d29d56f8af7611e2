"""Rows that sum up others: a last row of totals, and subtotals for groups of rows.

A label alone is not enough, since "subtotal" is also a kind of surgery: the numbers must agree.
"""

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.data.sheet import Sheet

_TOTAL = (
    r"(?i)\b((sub|sous)?-?tot(als?|aal|ale|aux)|sum|(zwischen)?summe|gesamt|insgesamt"
    r"|(teil|gesamt)?ergebnis|somme|suma)\b"
)
_MEAN = r"(?i)\b(mean|average|avg|mittelwert|moyenne|promedio)\b"
_LABEL_COLUMNS = 3
_COLUMNS_SEEN = 20
# How far into a table the first subtotal is looked for.
_ROWS_SEEN = 5000
_GROUPS_SEEN = 200
_FIRST_REACH = 64
_FEWEST_TERMS = 4
# What rounding for display leaves between a sum and its terms. A label allows for more.
_TOLERANCE, _LABELLED_TOLERANCE = 5e-4, 5e-3


def ends_in_totals(values: Floats) -> bool:
    """Whether the last row is the sum of the others in half the columns that it fills."""
    body, last = values[:-1, :_COLUMNS_SEEN], values[-1, :_COLUMNS_SEEN]
    filled = np.count_nonzero(np.isfinite(last) & (last != 0))
    # A total exceeds its terms, which spares an ordinary last row the sums.
    stands_out = np.abs(last) > np.fmax.reduce(np.abs(body[:_FIRST_REACH]), axis=0, initial=0)
    if 2 * stands_out.sum() < filled:
        return False
    with np.errstate(all="ignore"):
        terms = np.nan_to_num(body[:, stands_out])
        adds_up = np.abs(terms.sum(axis=0) / last[stands_out] - 1) < _TOLERANCE
        # In a series of doublings, each value is about the sum of those before it.
        adds_up &= (np.abs(2 * terms[-1:] / last[stands_out] - 1) > 0.01).all(axis=0)
    counts = np.count_nonzero(terms, axis=0)[adds_up]
    # One short column may add up by chance.
    is_sure = (counts >= _FEWEST_TERMS).sum() > 1 or (counts >= 3 * _FEWEST_TERMS).any()
    return bool(is_sure and 2 * len(counts) >= filled)


def find_subtotals(sheet: Sheet, values: Floats) -> Mask:
    """`values` holds the sheet's numbers. A subtotal may stand below its group or above it."""
    labels = [cells for cells in sheet.cells[:_LABEL_COLUMNS] if cells.dtype == pl.String]
    values = values[:, :_COLUMNS_SEEN]
    totals, means = _labelled(labels, _TOTAL), _labelled(labels, _MEAN)
    for order in (slice(None), slice(None, None, -1)):
        found = np.zeros(len(values), np.bool_)
        if totals is not None or means is not None:
            are_totals, are_means = (found if each is None else each for each in (totals, means))
            found = _confirmed(values[order], are_totals[order], are_means[order])
        if found.any() or (found := _by_arithmetic(values[order])).any():
            return found[order]
    return found


def _labelled(labels: list[pl.Series], pattern: str) -> Mask | None:
    found = [
        cells.str.contains(pattern).fill_null(False).to_numpy()
        for cells in labels
        if any(end(_ROWS_SEEN).str.contains(pattern).any() for end in (cells.head, cells.tail))
    ]
    return np.asarray(np.any(found, axis=0)) if found else None


def _are_close(sums: Floats, rows: Floats, tolerance: float) -> Mask:
    return np.abs(sums - rows) <= tolerance * np.abs(rows)


def _confirmed(values: Floats, totals: Mask, means: Mask) -> Mask:
    """The labelled rows that sum up the plain rows since the start or an earlier label."""
    is_plain = ~(totals | means)
    is_term = np.isfinite(values) & is_plain[:, np.newaxis]
    found = np.zeros_like(is_plain)
    rows = np.flatnonzero(~is_plain)
    with np.errstate(all="ignore"):
        # Entry 0 is the start of the table, and entry n the nth labelled row.
        sums, counts = (
            np.pad(np.cumsum(terms, axis=0)[rows], ((1, 0), (0, 0)))
            for terms in (np.where(is_term, values, 0), is_term)
        )
        for number, row in enumerate(rows, start=1):
            starts = np.r_[0, max(number - _GROUPS_SEEN, 0) : number]
            expected = sums[number] - sums[starts]
            if means[row]:
                expected /= counts[number] - counts[starts]
            is_filled = np.abs(values[row]) > 0
            agrees = is_filled & _are_close(expected, values[row], _LABELLED_TOLERANCE)
            found[row] = agrees.sum(axis=1).max() >= max(is_filled.sum() / 2, 1)
    # Where most rows with such a label are no sums, the others agree by chance.
    return found if 2 * found.sum() > len(rows) else np.zeros_like(found)


def _by_arithmetic(values: Floats) -> Mask:
    """Without labels, the whole table must fall into groups that add up in the same columns."""
    found = np.zeros(len(values), np.bool_)
    always_agrees = np.isfinite(values[:_ROWS_SEEN]).any(axis=0)
    needed = max(2, always_agrees.sum() / 2)
    true_sums = np.zeros(values.shape[1], np.intp)
    start, reach = 0, _FIRST_REACH
    while start < len(values) - 1:
        window = np.nan_to_num(values[start : start + reach])
        with np.errstate(all="ignore"):
            agrees = _are_close(np.cumsum(window[:-1], axis=0), window[1:], _TOLERANCE)
        agrees &= always_agrees
        adds_up = (agrees.sum(axis=1) >= needed) & (agrees & (window[1:] != 0)).any(axis=1)
        if adds_up.any():
            size = int(adds_up.argmax()) + 1
            always_agrees = agrees[size - 1]
            # The sum of one value is a repeat of it, which says little.
            true_sums += np.count_nonzero(window[:size], axis=0) > 1
            found[start + size] = True
            start += size + 1
        elif reach < min(_ROWS_SEEN, len(values) - start):
            reach *= 9
        else:
            return np.zeros_like(found)
    is_sure = (always_agrees & (true_sums > max(1, found.sum() / 2))).sum() > 1
    return found if is_sure else np.zeros_like(found)
