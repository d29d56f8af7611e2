"""What a format's reader hands on: named columns of cells, not yet interpreted."""

from dataclasses import dataclass, field

import polars as pl

from mapperlab.core.arrays import Indices


@dataclass
class Sheet:
    """`names` are as the file has them: possibly blank or repeated.

    A column of `cells` is text, unless the format or a plain spelling already gave it a type.
    `lines` numbers the rows as a spreadsheet would. The stages of reading add to `notes`, and
    to `reading` what they found out about the file.
    """

    names: list[str]
    cells: list[pl.Series]
    lines: Indices | None = None
    notes: list[str] = field(default_factory=list)
    reading: dict[str, object] = field(default_factory=dict)

    @property
    def row_count(self) -> int:
        return len(self.cells[0]) if self.cells else 0
