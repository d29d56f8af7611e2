"""Selections by what the table says: a label or a range."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

import numpy as np

from mapperlab.core.analysis.rowsets import Selection
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.table import Column, Table

_SEPARATORS = re.compile(r"[,;\t\n]")
_ROW_NUMBER = re.compile(r"row (\d{1,10})")


def find_labels(table: Table, text: str) -> Selection:
    """The rows with this label in any column of words or identifiers, whatever its case.

    Whole labels win, so that "s12" does not find "s120"; failing those, a part of one serves.
    Several labels may be listed, with commas.
    """
    whole = {" ".join(text.casefold().split()): text}
    parts = {part.casefold(): part for part in map(str.strip, _SEPARATORS.split(text)) if part}
    if not parts:
        raise SettingError("Type a row's label, or part of one, to find it.")
    for wanted, exact in ((whole, True), (parts, True), (whole, False), (parts, False)):
        (rows, seen), columns = _numbered(table, wanted), set()
        for position, column in enumerate(table.columns):
            if column.levels is None and column.kind != "id":
                continue
            values, matches = table.values[:, position], _matches(column, wanted, exact)
            if matches and (hits := np.isin(values, list(matches))).any():
                rows |= hits
                columns.add(column.name)
                seen.update(*(matches[value] for value in np.unique(values[hits]).tolist()))
        if rows.any():
            return Selection(rows, columns, [wanted[each] for each in wanted if each not in seen])
    raise SettingError(f"No row has a label like {text.strip()[:60]!r}.")


def rows_in_range(
    table: Table, name: str, low: float | str | None = None, high: float | str | None = None
) -> Mask:
    """Both ends are included, and either may be left open. A missing value is in no range."""
    column, values = table.column(name), table.column_values(name)
    if column.levels is not None:
        raise SettingError(f"{name} holds words, which have no range; search for one instead.")
    start, stop = _bound(column, low, -np.inf), _bound(column, high, np.inf)
    if start > stop:
        raise SettingError(f"The range of {name} starts at {low}, after its end at {high}.")
    return (values >= start) & (values <= stop)


def _matches(column: Column, wanted: Collection[str], exact: bool) -> dict[float, list[str]]:
    """The column's values that match, each with the `wanted` labels that it answers."""
    if column.levels is None:
        return {float(text): [text] for text in wanted if text.isdecimal()}
    levels = enumerate(map(str.casefold, column.levels))
    if exact:
        return {code: [level] for code, level in levels if level in wanted}
    contains = re.compile("|".join(map(re.escape, wanted))).search
    return {
        code: [text for text in wanted if text in level]
        for code, level in levels
        if contains(level)
    }


def _numbered(table: Table, wanted: Collection[str]) -> tuple[Mask, set[str]]:
    """Rows without an identifier go by "row 17", or just "17". Also gives the labels found."""
    prefix = "row " if table.label_column is None else ""
    numbers = {
        text: int(match[1])
        for text in wanted
        if (match := _ROW_NUMBER.fullmatch(text) or _ROW_NUMBER.fullmatch(prefix + text))
    }
    sources = table.source_rows(np.arange(table.row_count, dtype=np.int32))
    rows = np.isin(sources, list(numbers.values()))
    found = set(sources[rows].tolist())
    return rows, {text for text, number in numbers.items() if number in found}


def _bound(column: Column, given: float | str | None, open_end: float) -> float:
    if given is None or given == "":
        return open_end
    try:
        if column.kind != "date" or not isinstance(given, str):
            return float(given)
        moment = datetime.fromisoformat(given)
    except ValueError:
        example = "a date such as 2024-12-31" if column.kind == "date" else "a number"
        raise SettingError(f"A limit of {column.name} must be {example}; got {given!r}.") from None
    if open_end > 0 and ":" not in given:  # A range that ends on a day includes all of that day.
        moment = datetime.combine(moment, datetime.max.time())
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
