"""Which columns of a table give the time of a row, and which tell one series from another."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.settings import NO_COLUMN, SpaceSettings
from mapperlab.core.data.names import expand_names, listed, words
from mapperlab.core.data.ordering import places_of
from mapperlab.core.data.table import Table

# From the coarsest to the finest, matched against a name's words in lower case.
_NAMES_TIME = [
    re.compile(rf"({pattern})( (no|nr|number|index|s|ms|sec|seconds|min|h|days))?")
    for pattern in (
        *("year|yr", "quarter", "month", "week", "date|day", "visit", "hour", "minute", "second"),
        r"t|(elapsed )?time( ?(stamp|step|point))?|it|iter(ation)?|step|epoch|frame|tick",
    )
]
_NAMES_SUBJECT = re.compile(
    r"(patient|subject|subj|participant|person|individual|animal|mouse|user|customer|series"
    r"|station|sensor|device|trajectory|track|run|trial|session|recording)"
    r"( ?(id|name|no|nr|number|code))?|id"
)
# These may also just number the rows of one series.
_MAY_NUMBER_ROWS = re.compile(r"id|run|trial|session|recording")
# With fewer ties in time, a column could resolve them all by chance.
_MANY_TIES = 0.1
_MOST_OFFERED = 3


def named_columns(table: Table, setting: Sequence[str] | None) -> tuple[str, ...]:
    """The columns that `order_by` or `series_by` names."""
    return expand_names(table, [name for name in setting or () if name != NO_COLUMN])


def series_columns(table: Table, settings: SpaceSettings) -> tuple[Sequence[str], Sequence[str]]:
    """The columns of time and of subjects: those that `settings` name, or else the table's own."""
    subjects = named_columns(table, settings.series_by)
    times = named_columns(table, settings.order_by) if settings.order_by else time_columns(table)
    return times, subjects if settings.series_by else _subject_columns(table, times)


def time_columns(table: Table) -> tuple[str, ...]:
    """The finest date, and then columns named for time, for as long as they break ties."""
    dates = [column.name for column in table.columns if column.kind == "date"]
    dates = sorted(dates, key=lambda name: -_count(table, [name]))[:1]
    numbers = {c.name: _phrase(c.name) for c in table.columns if c.levels is None}
    named = [name for rule in _NAMES_TIME for name in numbers if rule.fullmatch(numbers[name])]
    times: list[str] = []
    for name in (*dates, *named):
        if _count(table, [*times, name]) > _count(table, times):
            times.append(name)
    return tuple(times)


def group_numbers(table: Table, names: Sequence[str]) -> Indices:
    """Rows that agree in these columns share a number. The numbers ascend with the values."""
    numbers = np.zeros(table.row_count, np.int64)
    for at, name in enumerate(names):
        codes = _ranks(_sortable(table, name))
        numbers = _ranks(numbers * (codes.max(initial=0) + 1) + codes) if at else codes
    return numbers.astype(np.int32)


def _sortable(table: Table, name: str) -> Floats:
    """Words go in the order of their meaning, so that week 2 comes before week 10."""
    return places_of(table.column(name), table.column_values(name))


def _ranks(values: np.ndarray) -> Counts:
    """Without gaps, and with blanks last. Most series come in order, which spares the sort."""
    if (values[1:] >= values[:-1]).all():
        return np.cumsum(np.append(False, values[1:] > values[:-1]))[: len(values)]
    return np.unique(values, return_inverse=True)[1]


def _subject_columns(table: Table, times: Collection[str]) -> tuple[str, ...]:
    labels = [
        column.name
        for column, is_whole in zip(table.columns, table.profile.whole, strict=True)
        if column.name not in times and is_whole and column.kind != "date"
        if column.kind != "number" or _NAMES_SUBJECT.fullmatch(_phrase(column.name))
    ]
    counts = {name: _count(table, [name]) for name in labels}
    labels = sorted((name for name in labels if counts[name] > 1), key=counts.__getitem__)
    named = [
        name
        for name in labels
        if _NAMES_SUBJECT.fullmatch(_phrase(name))
        if counts[name] < table.row_count or not _MAY_NUMBER_ROWS.match(_phrase(name))
    ]
    labels = [name for name in labels if counts[name] <= table.row_count / 2]
    if not times or not (ties := _ties(table, [*named, *times])):
        steps = np.diff(group_numbers(table, [*times]))
        if named or (times and ((steps >= 0).all() or (steps <= 0).all())):
            return tuple(named)
        # Series that were recorded one after another lie in one run of rows each.
        runs = {n: 1 + np.count_nonzero(np.diff(group_numbers(table, [n]))) for n in labels}
        return tuple(name for name in labels if runs[name] == counts[name])[-1:]
    resolving = [name for name in labels if not _ties(table, [*named, name, *times])]
    if resolving and ties > _MANY_TIES * table.row_count:
        return (*named, resolving[0])
    choices: dict[str, dict[str, object]] = {
        f"One series for each {name}": {"series_by": (*named, name)}
        for name in [n for n in resolving or labels if n not in named][:_MOST_OFFERED]
    }
    choices["Keep rows of one time in the table's order"] = {"series_by": named or NO_COLUMN}
    raise ChoiceNeededError(
        f"Times repeat in {listed(times)}, so the table may hold several series, and a window must"
        " not mix them.",
        choices,
    )


def _ties(table: Table, names: Sequence[str]) -> int:
    """The rows that repeat an earlier one in these columns, among those without a blank there."""
    known = ~np.isnan([table.column_values(name) for name in names]).any(axis=0)
    return int(known.sum() - np.count_nonzero(np.bincount(group_numbers(table, names)[known])))


def _count(table: Table, names: Sequence[str]) -> int:
    return int(group_numbers(table, names).max()) + 1


def _phrase(name: str) -> str:
    """A numbered column, such as t1 or day_3, is a measurement."""
    return "" if any(map(str.isdigit, name)) else " ".join(words(name))
