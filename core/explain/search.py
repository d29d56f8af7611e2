"""Selections by what the table says: a label or a range."""

import re
from datetime import UTC, datetime

import numpy as np

from mapperlab.core.arrays import Mask
from mapperlab.core.errors import SettingError
from mapperlab.core.table.model import Column, Table

_SEPARATORS = re.compile(r"[,;\t\n]")
_ROW_NUMBER = re.compile(r"row (\d{1,10})")


def rows_labelled(table: Table, text: str) -> Mask:
    """The rows with this label in any column of words or identifiers, whatever its case.

    Whole labels win, so that "s12" does not find "s120"; failing those, a part of one serves.
    Several labels may be listed, with commas.
    """
    whole = " ".join(text.casefold().split())
    parts = {part.strip() for part in _SEPARATORS.split(text.casefold())} - {""}
    if not parts:
        raise SettingError("Type a row's label, or part of one, to find it.")
    for wanted, exact in (({whole}, True), (parts, True), ({whole}, False), (parts, False)):
        rows = _numbered(table, wanted)
        for position, column in enumerate(table.columns):
            if column.levels is not None or column.kind == "id":
                rows |= np.isin(table.values[:, position], _matches(column, wanted, exact))
        if rows.any():
            return rows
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


def _matches(column: Column, wanted: set[str], exact: bool) -> list[float]:
    if column.levels is None:
        return [float(text) for text in wanted if text.isdecimal()]
    levels = enumerate(map(str.casefold, column.levels))
    if exact:
        return [code for code, level in levels if level in wanted]
    contains = re.compile("|".join(map(re.escape, wanted))).search
    return [code for code, level in levels if contains(level)]


def _numbered(table: Table, wanted: set[str]) -> Mask:
    """Rows without an identifier go by "row 17", or just "17"."""
    prefix = "row " if table.label_column is None else ""
    found = (_ROW_NUMBER.fullmatch(text) or _ROW_NUMBER.fullmatch(prefix + text) for text in wanted)
    sources = table.source_rows(np.arange(table.row_count, dtype=np.int32))
    return np.isin(sources, [int(match[1]) for match in found if match])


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
