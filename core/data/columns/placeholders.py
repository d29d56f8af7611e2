"""Numbers that only stand in for a blank."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.wording import counted, number_text
from mapperlab.core.data.columns.draft import Draft

_CODES = (
    *(-99, -99.9, -99.99, -999, -999.9, -999.25, -999.99, -9999, -9999.9, -99999, -999999, -32768),
    *(99, 999, 999.9, 9999, 9999.9, 99999, 999999),
)
# What netCDF and raster formats fill with, to the digits that are usually printed.
_FILLS = (9.96921e36, 3.402823e38)
_FEWEST_OTHERS = 5
# A positive code must lie this many times the range of the other values beyond them.
_FAR = 5
# Within this share of a code, a value is its neighbour.
_NEAR = 0.1
_RARE = 0.01


def blank_placeholders(draft: Draft) -> None:
    """Infinities, the user's own spellings and instruments' -999 are no measurements."""
    values = draft.values
    blank_named_numbers(values, draft.names, draft.options.blank)
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    # A maximum such as 99 is no code if the first rows already come near it.
    is_reached = ((values[:64] >= high / 2) & ~(values[:64] == high)).any(axis=0)
    is_suspect = np.isinf(low) | np.isinf(high) | are_codes(low) | are_codes(high) & ~is_reached
    neighbours = _Neighbours(values, low, high)
    for position in np.flatnonzero(is_suspect).tolist():
        _blank_infinities(draft, position)
        if position not in draft.forced:
            _blank_codes(draft, position, neighbours)


def blank_named_numbers(values: Floats, names: list[str], blanks: Sequence[str] | None) -> None:
    """`99` is a blank everywhere, and `age=99` in that column."""
    for entry in blanks or ():
        name, _, text = entry.rpartition("=")
        if name and name not in names:
            continue
        cells = values[:, names.index(name)] if name else values
        with suppress(ValueError):
            cells[cells == float(text.replace(",", "."))] = np.nan


@dataclass
class _Neighbours:
    """What a table's columns, with these `low` and `high` ends, say about a code in one of them."""

    values: Floats
    low: Floats
    high: Floats
    _near: dict[float, tuple[Floats, np.ndarray]] = field(default_factory=dict)

    def surround(self, code: float, low: float, high: float) -> bool:
        """Whether columns on the scale of `low` to `high` hold values just above and below it."""
        if code not in self._near:
            margin = _NEAR * abs(code)
            rows, columns = np.nonzero(
                (self.values > code - margin) & (self.values < code + margin)
            )
            near = self.values[rows, columns]
            self._near[code] = near[~are_codes(near)], columns[~are_codes(near)]
        near, columns = self._near[code]
        span = max(high, code) - min(low, code)
        is_alike = (self.low <= high) & (self.high >= low) & (self.high <= self.low + 3 * span)
        near = near[is_alike[columns]]
        return bool((near < code).any() and (near > code).any())


def are_codes(values: Floats) -> Mask:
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


def _blank_codes(draft: Draft, position: int, neighbours: _Neighbours) -> None:
    column = draft.values[:, position]
    large = np.flatnonzero(np.abs(column) >= 99)
    coded = large[are_codes(column[large])]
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
        is_lone = count == 1 and 0 < code < 1e6
        # A code is used again and again, while a measurement comes up by chance.
        is_rare = count <= max(2, _RARE * len(column))
        found = f"{draft.names[position]!r} has {number_text(code)} in {counted(count, 'row')}"
        found += ", far from its other values"
        if is_apart and (is_lone or (is_rare and neighbours.surround(code, low, high))):
            advice = "It is kept; if it stands for a missing value, name it with the option blank."
            draft.note("lone values such as 999", f"{found}. {advice}")
        elif is_apart:
            column[column == code] = np.nan
            advice = "Set its kind to number to keep that value."
            draft.note("placeholders such as -999", f"{found}, read as missing. {advice}")
