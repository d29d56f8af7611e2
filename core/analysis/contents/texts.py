"""Columns of free text, and the names and titles by which a reader knows a row."""

import re
from collections.abc import Sequence

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.sampling import sample
from mapperlab.core.data.names import words
from mapperlab.core.data.table import Column, Table

_LONGEST_CAPTION = 90
_CELLS_SEEN = 200
# Three words, or five letters of Thai, Lao, Japanese or Chinese, which are written without spaces.
_PHRASE = re.compile(r"(.* .* |.*[\u0e00-\u0eff\u3040-\u9fff]{5}).*", re.DOTALL)
_NAMES_TITLE = {"name", "title", "headline", "subject", "label", "caption"}
_KEY_OR_ADDRESS = re.compile(r"[!-~]*[0-9/][!-~]*")


def _some_cells(column: Column) -> list[str]:
    """A sample of a column's distinct texts; none for a column of numbers."""
    levels = column.levels or ()
    return [levels[at] for at in sample(len(levels), _CELLS_SEEN).tolist()]


def mean_length(column: Column) -> float:
    cells = _some_cells(column)
    return sum(map(len, cells)) / max(len(cells), 1)


def text_columns(table: Table) -> list[Column]:
    """Those of the kind `text`, and identifiers that are phrases, such as short headlines."""
    return [
        column
        for column in table.columns
        if column.kind == "text" or (column.kind == "id" and _mostly(_PHRASE, column))
    ]


def naming_columns(table: Table) -> list[Column]:
    """The rows' identifier and their title, where they have them.

    The title is the text that is called one, or else the first that is no key or web address.
    Beside a title, an identifier of numbers says nothing more.
    """
    label = table.label_column
    worded = [
        column
        for column in table.columns
        if column.kind in ("text", "id") and column.levels and not _mostly(_KEY_OR_ADDRESS, column)
    ]
    title = min(worded, key=lambda c: _NAMES_TITLE.isdisjoint(words(c.name)), default=None)
    if title is None:
        return [label] if label else text_columns(table)[:1]
    return [label, title] if label and label.levels and label is not title else [title]


def captions(table: Table, columns: Sequence[Column], rows: Indices) -> list[str]:
    """One short line for each row, from its cells in `columns`, or else from its label."""
    cells = [table.cells(column.name, rows) for column in columns]
    return [
        _one_line(" · ".join(str(part) for part in parts if part is not None) or label)
        for label, *parts in zip(table.row_labels(rows), *cells, strict=True)
    ]


def some_captions(
    table: Table, columns: Sequence[Column], rows: Indices, count: int = 5
) -> list[str]:
    """The captions of `count` rows, then "and N more". Without `columns` there are none."""
    if not columns:
        return []
    # Not the first few, which in a sorted table are all of one kind.
    lines = captions(table, columns, rows[sample(len(rows), count)])
    more = len(rows) - len(lines)
    return [*lines, f"and {more:,} more"] if more else lines


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_CAPTION else line[: _LONGEST_CAPTION - 1] + "…"


def _mostly(pattern: re.Pattern[str], column: Column) -> bool:
    cells = _some_cells(column)
    return 2 * sum(bool(pattern.fullmatch(cell[:_LONGEST_CAPTION])) for cell in cells) > len(cells)
