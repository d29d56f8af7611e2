"""A table's columns a page at a time: searching them, ticking them, and their histograms."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.wording import counted
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import expand_names, listed
from mapperlab.core.data.table import Column, Table, date_text
from mapperlab.core.data.thousands import thousands_mark
from mapperlab.core.geometry.points.columns import default_columns

_BINS = 20


@dataclass(frozen=True)
class ColumnSummary:
    """`bars` count the rows in equal bins or, for words, in the most common levels."""

    position: int
    column: Column
    missing: int
    bars: list[int]
    extent: str


def summarise_column(table: Table, position: int) -> ColumnSummary:
    column, values = table.columns[position], table.values[:, position]
    known = values[~np.isnan(values)]
    missing = table.row_count - len(known)
    if not len(known):
        return ColumnSummary(position, column, missing, [], "empty")
    if column.levels is not None:
        counts = np.bincount(known.astype(np.intp))
        used = np.count_nonzero(counts)
        commonest = np.argsort(-counts, kind="stable")[: min(used, _BINS)]
        examples = listed(column.levels[code] for code in commonest[:3])
        extent = f"{counted(int(used), 'value')}: {examples}{', …' * bool(used > 3)}"
        return ColumnSummary(position, column, missing, counts[commonest].tolist(), extent)
    low, high = known.min(), known.max()
    # Halved, so that the range of the largest floats is finite too.
    shares = (known / 2 - low / 2) / ((high / 2 - low / 2) or 1)
    bars = np.bincount(np.minimum(shares * _BINS, _BINS - 1).astype(np.intp), minlength=_BINS)
    style = f"{thousands_mark(low, high)}.7g"
    ends = [
        date_text(end)[:10] if column.kind == "date" else f"{end:{style}}" for end in (low, high)
    ]
    extent = " to ".join(ends) if low < high else f"always {ends[0]}"
    return ColumnSummary(position, column, missing, bars.tolist(), extent)


def matching(table: Table, search: str) -> list[int]:
    """The columns of a run `first..last`, else those with `search` in their name or as kind."""
    if ".." in search:
        with suppress(SettingError):
            return [table.position(name) for name in expand_names(table, [search.strip()])]
    text = search.strip().casefold()
    return [n for n, c in enumerate(table.columns) if text in c.name.casefold() or text == c.kind]


def columns_in_use(table: Table, given: Iterable[str] | None) -> Mask:
    """The `given` columns or, if they are not this table's, those used by default."""
    used = np.zeros(len(table.columns), np.bool_)
    with suppress(SettingError):
        used[[table.position(name) for name in expand_names(table, given or ())]] = True
    if not used.any():
        used[list(matrix_positions(table) or default_columns(table).positions)] = True
    return used


def after_ticks(table: Table, used: Mask, ticks: Iterable[Mapping[str, Any]]) -> Mask:
    """Each tick sets to `on` the columns that match its `search`, between two `ends` if given."""
    ticked = used.copy()
    for tick in ticks:
        positions = np.array(matching(table, tick["search"]), np.intp)
        if ends := tick.get("ends"):
            positions = positions[(positions >= min(ends)) & (positions <= max(ends))]
        ticked[positions] = tick["on"]
    return ticked
