"""The first rows of a file, each compared with what the rows further down hold."""

from collections import Counter

from mapperlab.core.base.errors import TableError
from mapperlab.core.data.cells.spellings import CellType, cell_type
from mapperlab.core.data.formats.dialect import is_comment, usual_width

_COLUMNS_SEEN = 60
_ROWS_TALLIED = 30
_TYPES: tuple[CellType, ...] = ("number", "date", "word")


class Head:
    """Rows go by number. `filled` are those that are not empty, `live` those that are no comment.

    `typed` holds the columns of numbers or dates, against which a row fits or clashes.
    """

    def __init__(self, rows: list[list[str]], start: int) -> None:
        self.rows = rows
        self.filled = [n for n in range(start, len(rows)) if any(map(str.strip, rows[n]))]
        if not self.filled:
            raise TableError(
                "No rows are left below those skipped." if start else "The file is empty."
            )
        plain = [n for n in self.filled if not is_comment(rows[n])]
        # Where every row starts with #, that is how its labels or colours are written.
        self.live = (
            plain if len(plain) > 1 or 0 < len(plain) >= len(self.filled) - 1 else self.filled
        )
        late = self.live[max(len(self.live) // 3, 1) :] or self.live
        self.width = usual_width([rows[n] for n in late])
        self._types: dict[int, list[CellType]] = {}
        late = late[:: 1 + len(late) // _ROWS_TALLIED]
        self.typed: dict[int, CellType] = {}
        for position, column in enumerate(zip(*map(self.types, late), strict=True)):
            tally = Counter(column)
            if (commonest := max(_TYPES, key=tally.__getitem__)) != "word" and tally[commonest]:
                self.typed[position] = commonest
        self.usual_count = sorted(map(self.count, late))[len(late) // 2]

    def types(self, n: int) -> list[CellType]:
        if n not in self._types:
            seen = min(self.width, _COLUMNS_SEEN)
            self._types[n] = list(map(cell_type, (self.rows[n][:seen] + [""] * seen)[:seen]))
        return self._types[n]

    def below(self, n: int) -> list[list[str]]:
        return [self.rows[m] for m in self.live if m > n]

    def count(self, n: int) -> int:
        return sum(bool(cell.strip()) for cell in self.rows[n][:_COLUMNS_SEEN])

    def fits(self, n: int) -> int:
        return sum(self.types(n)[c] == kind for c, kind in self.typed.items())

    def clashes(self, n: int) -> int:
        return sum(self.types(n)[c] not in (kind, "blank") for c, kind in self.typed.items())

    def is_full(self, n: int) -> bool:
        """Whether the row is as full as the table's, unlike a title. It may lack its first cell."""
        row = self.rows[n]
        if len(row) == self.width - 1 and n + 1 not in self.filled:
            return False
        lacks_first = len(row) == self.width - 1 or bool(not row[0].strip() and row[-1].strip())
        return 2 * (self.count(n) + lacks_first) > self.usual_count and len(row) >= self.width - 1

    def is_data(self, n: int) -> bool:
        is_caption = self.rows[n][0].rstrip().endswith(":")
        return self.fits(n) >= max(self.clashes(n), 1) and not is_caption

    def is_heading(self, n: int) -> bool:
        """Words where numbers belong or, in a row one cell short, words only."""
        is_short = len(self.rows[n]) < self.width and "word" in self.types(n) and not self.fits(n)
        return self.is_full(n) and (self.clashes(n) > self.fits(n) or is_short)
