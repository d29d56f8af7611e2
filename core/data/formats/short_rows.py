"""Where a row with too few cells has lost them."""

import math
from dataclasses import dataclass
from typing import Self

from mapperlab.core.data.cells.spellings import BLANK_NUMBERS
from mapperlab.core.data.formats.rows import REMARK

_FEWEST_FULL_ROWS = 5


@dataclass(frozen=True)
class _Contents:
    """What a column holds: whether any words, and a range of numbers."""

    has_words: bool
    low: float
    high: float

    @classmethod
    def of(cls, cells: tuple[str, ...]) -> Self:
        values = [_number(cell) for cell in cells if not _is_blank(cell)]
        numbers = [value for value in values if not math.isnan(value)]
        if not values:  # It may be filled with anything further down.
            return cls(True, -math.inf, math.inf)
        low, high = min(numbers, default=math.nan), max(numbers, default=math.nan)
        return cls(len(numbers) < len(values), low, high)

    def suits(self, cell: str) -> bool:
        if _is_blank(cell):
            return True
        value = _number(cell)
        if math.isnan(value):
            return self.has_words
        margin = (self.high - self.low) / 2
        return self.low - margin <= value <= self.high + margin

    def overlaps(self, other: Self) -> bool:
        return self.low <= other.high and other.low <= self.high


def realigned(rows: list[list[str]], width: int) -> dict[int, list[str]]:
    """Those of these neighbouring rows, by position, that lost cells before their end.

    Such a row's cells do not suit their columns, but do once the later ones move to the right.
    """
    full = [row for row in rows if len(row) == width]
    short = {n: row for n, row in enumerate(rows) if 1 < len(row) < width}
    # Many short rows are no accident: their program leaves off the blanks at the end.
    if not short or len(full) < _FEWEST_FULL_ROWS * len(short):
        return {}
    columns = [_Contents.of(cells) for cells in zip(*full, strict=True)]
    return {
        n: moved
        for n, row in short.items()
        # Footnotes and details of the export are short too, but stand apart or say what they are.
        if width in map(len, rows[max(n - 1, 0) : n + 2])
        and not REMARK.match(row[0])
        and (moved := _moved(row, columns))
    }


def _moved(row: list[str], columns: list[_Contents]) -> list[str] | None:
    """A cell that would suit both its columns is left blank."""
    lost = len(columns) - len(row)
    misfits = [n for n, cell in enumerate(row) if not columns[n].suits(cell)]
    # Between columns whose ranges overlap, a misfit may be only an outlier.
    if all(columns[n].overlaps(columns[n + lost]) for n in misfits):
        return None
    latest = misfits[0]
    unmovable = [n for n, cell in enumerate(row) if not columns[n + lost].suits(cell)]
    earliest = max(unmovable, default=-1) + 1
    if earliest > latest:
        return None
    return row[:earliest] + [""] * (lost + latest - earliest) + row[latest:]


def _is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANK_NUMBERS


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
