"""A last row of totals, told by arithmetic: its label may be in any language, or absent."""

import numpy as np

from mapperlab.core.base.arrays import Floats

_COLUMNS_SEEN = 20
_FEWEST_TERMS = 4
# What rounding for display leaves between a total and the sum of its terms.
_TOLERANCE = 5e-4
_ROWS_CHECKED_FIRST = 64


def ends_in_totals(values: Floats) -> bool:
    """Whether the last row is the sum of the others in half the columns that it fills."""
    body, last = values[:-1, :_COLUMNS_SEEN], values[-1, :_COLUMNS_SEEN]
    filled = np.count_nonzero(np.isfinite(last) & (last != 0))
    # A total exceeds its terms, which spares an ordinary last row the sums.
    stands_out = np.abs(last) > np.fmax.reduce(
        np.abs(body[:_ROWS_CHECKED_FIRST]), axis=0, initial=0
    )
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
