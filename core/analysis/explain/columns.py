"""Which columns are compared, which of them are circular, and how their values read."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.wording import number_text
from mapperlab.core.data.table import Column, Table, date_text
from mapperlab.core.data.thousands import thousands_mark
from mapperlab.core.geometry.points.classes import class_columns, outside
from mapperlab.core.geometry.points.codes import CLASS_WORD, named
from mapperlab.core.geometry.points.columns import default_columns

_MOST_SHOWN = 200


class Section(NamedTuple):
    """The first `ranks` of the `total` columns that are, or are not, circular."""

    circular: bool
    ranks: list[int]
    total: int

    @property
    def expandable(self) -> bool:
        return len(self.ranks) < min(self.total, _MOST_SHOWN)


def sections(
    names: Sequence[str], circular: Sequence[bool], search: str, limits: Sequence[int]
) -> list[Section]:
    """List circular columns apart, so that a thousand genes cannot hide the one other column."""
    wanted = search.strip().casefold()
    parts: tuple[list[int], list[int]] = [], []
    for rank, name in enumerate(names):
        if wanted in name.casefold():
            parts[circular[rank]].append(rank)
    return [
        Section(bool(kind), ranks[: min(limits[kind], _MOST_SHOWN)], len(ranks))
        for kind, ranks in enumerate(parts)
        if ranks
    ]


def comparable_columns(
    table: Table, coordinates: Mask, measured: Collection[str]
) -> tuple[Indices, Mask]:
    """The positions of all but identifiers, free text and an embedding's `coordinates`, and which
    of them are categories. `measured` names the columns of the distance."""
    kinds = np.array([column.kind for column in table.columns])
    positions = np.flatnonzero((kinds != "id") & (kinds != "text") & ~coordinates).astype(np.int32)
    return positions, ((kinds == "category") | _class_codes(table, measured))[positions]


def _class_codes(table: Table, measured: Collection[str]) -> Mask:
    """The whole numbers that stand for classes, of which a mean or an order would say nothing."""
    # A gene with low counts is still a measurement when the graph is built on other genes.
    amounts = [table.names[position] for position in default_columns(table).positions]
    classes = class_columns(table, amounts)
    if not classes.any():
        return classes
    # A flag is compared by its shares in any case, and its mean is the share of ones.
    is_plain_code = classes & outside(table, measured) & (table.profile.distinct > 2)
    return np.asarray(is_plain_code | named(table, classes, CLASS_WORD))


def columns_equal_to(table: Table, values: Floats) -> list[str]:
    """The columns that hold these values, wherever one is given."""
    rows = np.flatnonzero(np.isfinite(values))
    likely = np.flatnonzero((table.values[rows[:1]] == values[rows[:1], np.newaxis]).all(axis=0))
    return [table.names[at] for at in likely if (table.values[rows, at] == values[rows]).all()]


def marked(table: Table, names: Collection[str]) -> Mask:
    """For each column of the table, whether it is named."""
    mask = np.zeros(len(table.columns), bool)
    mask[[table.position(name) for name in names]] = True
    return mask


def level_text(column: Column, value: float) -> str:
    """A category exactly as the rows CSV spells it, so that one can be looked up in the other."""
    if column.levels is not None:
        return column.levels[int(value)]
    return date_text(value) if column.kind == "date" else number_text(value)


def _value_text(column: Column, value: float, mark: str, digits: int = 3) -> str:
    """One value as a person would write it."""
    if np.isnan(value):
        return "–"
    if column.levels is not None or column.kind == "category":
        return level_text(column, value)
    if column.kind == "date":
        return date_text(round(value))[: 10 if digits <= 3 else None]
    whole = 10 ** (digits - 1) <= abs(value) < 1e15
    return (f"{value:{mark}.0f}" if whole else f"{value:.{digits}g}").replace("-", "−")


def pair_text(column: Column, first: float, second: float) -> tuple[str, str]:
    """Two values, with the digits that it takes to tell them apart."""
    mark = thousands_mark(*(value for value in (first, second) if not np.isnan(value)))
    for digits in range(3, 13):
        texts = _value_text(column, first, mark, digits), _value_text(column, second, mark, digits)
        if texts[0] != texts[1]:
            return texts
    return _value_text(column, first, mark), _value_text(column, second, mark)


def share_text(share: float) -> str:
    """A percentage that is 0 or 100 only when it is exactly so."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def q_text(q: float | None) -> str:
    if q is None:
        return "–"
    if q < 1e-99:
        return "<1e-99"
    return f"{q:.3f}" if q >= 0.001 else f"{q:.0e}".replace("e-0", "e-")
