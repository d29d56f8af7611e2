"""What a format's reader hands on: named columns of cells, not yet interpreted."""

from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from mapperlab.core.base.arrays import Indices, Mask


@dataclass
class Sheet:
    """`names` are as the file has them: possibly blank or repeated.

    A column of `cells` is text, unless the format or a plain spelling already gave it a type.
    The series' own names mean nothing, and differ. `lines` numbers the rows as a spreadsheet
    would. The stages of reading add to `notes`, and to `reading` what they find out.
    """

    names: list[str]
    cells: list[pl.Series]
    lines: Indices | None = None
    notes: list[str] = field(default_factory=list)
    reading: dict[str, object] = field(default_factory=dict)

    @property
    def row_count(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    def without(self, rows: Mask, *notes: str) -> Self:
        cells = pl.DataFrame(self.cells).filter(~rows).get_columns()
        lines = None if self.lines is None else self.lines[~rows]
        return replace(self, cells=cells, lines=lines, notes=[*self.notes, *notes])

    def place(self, row: int) -> str:
        """Where the user finds a row: its line in the file or, in a frame, its number."""
        return f"row {row}" if self.lines is None else f"line {self.lines[row]}"


def cell_texts(cells: pl.Series) -> pl.Series:
    text = cells.cast(pl.String)
    return text.str.strip_suffix(".0") if cells.dtype.is_float() else text
