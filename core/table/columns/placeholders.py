"""Numbers that only stand in for a blank."""

import numpy as np
import polars as pl

from mapperlab.core.arrays import Floats, Mask
from mapperlab.core.table.columns.draft import Draft
from mapperlab.core.table.model import number_text
from mapperlab.core.wording import counted

_CODES = (
    *(-99, -99.9, -99.99, -999, -999.9, -999.25, -999.99, -9999, -9999.9, -99999, -999999, -32768),
    *(99, 999, 999.9, 9999, 9999.9, 99999, 999999),
)
# What netCDF and raster formats fill with, to the digits that are usually printed.
_FILLS = (9.96921e36, 3.402823e38)
_FEWEST_OTHERS = 5
# A positive code must lie this many times the range of the other values beyond them.
_FAR = 5


def blank_placeholders(draft: Draft) -> None:
    """Infinities, the user's own spellings and instruments' -999 are no measurements."""
    values = draft.values
    spelled = pl.Series(list(draft.blanks), dtype=pl.String).str.replace(",", ".", literal=True)
    for number in spelled.cast(pl.Float64, strict=False).drop_nulls():
        values[values == number] = np.nan
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    # Most columns that end at 99 show in their first rows that nothing sets it apart.
    is_reached = ((values[:64] >= high / 2) & ~(values[:64] == high)).any(axis=0)
    is_suspect = np.isinf(low) | np.isinf(high) | _are_codes(low) | _are_codes(high) & ~is_reached
    for position in np.flatnonzero(is_suspect).tolist():
        _blank_infinities(draft, position)
        if position not in draft.forced:
            _blank_codes(draft, position)


def _are_codes(values: Floats) -> Mask:
    is_fill = np.isclose(np.abs(values)[:, None], _FILLS, rtol=1e-5).any(axis=1)
    return np.asarray(np.isin(values, _CODES) | is_fill)


def _blank_infinities(draft: Draft, position: int) -> None:
    if (infinite := np.isinf(draft.values[:, position])).any():
        draft.values[infinite, position] = np.nan
        draft.note(
            "infinite values",
            f"{draft.names[position]!r} has {counted(infinite.sum(), 'infinite value')}, read as"
            f" missing, first in {draft.sheet.place(int(infinite.argmax()))}.",
        )


def _blank_codes(draft: Draft, position: int) -> None:
    column = draft.values[:, position]
    large = np.flatnonzero(np.abs(column) >= 99)
    coded = large[_are_codes(column[large])]
    others = np.delete(column, coded)
    others = others[~np.isnan(others)]
    if len(others) < _FEWEST_OTHERS:
        return
    low, high = float(others.min()), float(others.max())
    for code, count in zip(*np.unique(column[coded], return_counts=True), strict=True):
        if code < 0:
            is_apart = low > code / 10 or low - code > high - low > 0
        else:
            is_apart = code - high > _FAR * (high - low) > 0 and code > 2 * high
        # A lone 99 may be the very outlier that the user is after.
        if is_apart and count == 1 and 0 < code < 1e6:
            draft.note(
                "lone values such as 999",
                f"{draft.names[position]!r} has one {number_text(code)}, far from its other values."
                " It is kept; if it stands for a missing value, name it with the option blank.",
            )
        elif is_apart:
            column[column == code] = np.nan
            draft.note(
                "placeholders such as -999",
                f"{draft.names[position]!r} has {number_text(code)} in {counted(count, 'row')},"
                " far from its other values, read as missing. Set its kind to number to keep"
                " that value.",
            )
