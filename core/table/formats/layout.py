"""Where the table starts among the first rows of a file, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, field

from mapperlab.core.errors import ChoiceNeededError, TableError
from mapperlab.core.table.cells.spellings import CellType, cell_type
from mapperlab.core.table.formats.dialect import is_comment
from mapperlab.core.table.formats.header import fit_names, is_numeric_header, repeats_below
from mapperlab.core.table.options import ReadOptions
from mapperlab.core.wording import counted

_COLUMNS_SEEN = 60
_UNIT = re.compile(
    r"[(\[].*[)\]]|%|-|°.?|[µμnmckMG]?(m|g|s|[lL]|Hz|V|A|W|Pa|mol)(/\w+)?|min|h|years?|days?|units?"
)


@dataclass(frozen=True)
class Layout:
    """`first` is the number, from 0, of the first row of data. `names` has one for each column."""

    names: list[str]
    first: int
    has_header: bool
    notes: list[str] = field(default_factory=list)


class _Head:
    """The first rows, each compared with what the rows further down hold."""

    def __init__(self, rows: list[list[str]], start: int) -> None:
        self.rows = rows
        filled = [n for n in range(start, len(rows)) if any(map(str.strip, rows[n]))]
        if not filled:
            raise TableError(
                "The file is empty." if not start else "No rows are left below the skipped ones."
            )
        plain = [n for n in filled if not is_comment(rows[n])]
        # Where nearly every row starts with #, that is how its labels or colours are written.
        self.live = plain if len(plain) > 1 or len(filled) - len(plain) < 2 else filled
        self.live = self.live or filled
        self.filled = filled
        late = self.live[max(len(self.live) // 3, min(1, len(self.live) - 1)) :]
        self.width = max(Counter(len(rows[n]) for n in late).items(), key=lambda p: (p[1], p[0]))[0]
        self._types: dict[int, list[CellType]] = {}
        late = late[:: 1 + len(late) // 40]
        tallies = [Counter(column) for column in zip(*map(self.types, late), strict=True)]
        self.used = [c for c, tally in enumerate(tallies) if tally["blank"] < len(late)]
        best = {c: max(("number", "date", "word"), key=tallies[c].__getitem__) for c in self.used}
        self.typed = {c: kind for c, kind in best.items() if kind != "word"}
        self.usual = sorted(map(self.count, late))[len(late) // 2]

    def types(self, n: int) -> list[CellType]:
        if n not in self._types:
            seen = min(self.width, _COLUMNS_SEEN)
            self._types[n] = [
                cell_type(cell) for cell in (self.rows[n][:seen] + [""] * seen)[:seen]
            ]
        return self._types[n]

    def count(self, n: int) -> int:
        return sum(bool(cell.strip()) for cell in self.rows[n][:_COLUMNS_SEEN])

    def fits(self, n: int) -> int:
        return sum(self.types(n)[c] == kind for c, kind in self.typed.items())

    def clashes(self, n: int) -> int:
        return sum(self.types(n)[c] not in (kind, "blank") for c, kind in self.typed.items())

    def is_full(self, n: int) -> bool:
        """Not a title or a line such as `Exported:,today`. A header may lack its first name."""
        row = self.rows[n]
        lacks_first = len(row) > 1 and not row[0].strip() and bool(row[-1].strip())
        return 2 * (self.count(n) + lacks_first) > self.usual and len(row) >= self.width - 1

    def is_data(self, n: int) -> bool:
        return self.fits(n) >= max(self.clashes(n), 1) and not self.rows[n][0].rstrip().endswith(
            ":"
        )

    def is_heading(self, n: int) -> bool:
        is_wide_enough = self.is_full(n) or (self.count(n) == len(self.rows[n]) == self.width - 1)
        words = self.clashes(n) or "word" in self.types(n)
        return (
            is_wide_enough
            and bool(words)
            and (
                self.clashes(n) > self.fits(n)
                or (not self.fits(n) and len(self.rows[n]) < self.width)
            )
        )


def find_layout(rows: list[list[str]], options: ReadOptions) -> Layout:
    start = options.skip_rows or 0
    if options.skip_rows is None and rows and rows[0] and re.fullmatch(r"sep=.?", rows[0][0]):
        start = 1
    head = _Head(rows, start)
    if options.skip_rows is not None:
        top = head.filled[0]
        is_header = head.is_heading(top) or _is_header_like_data(head, top)
    else:
        top, is_header = _find_top(head)
    if options.header is not None:
        is_header = options.header
        if not is_header and top not in head.live:
            top = next(n for n in head.live if n > top)
    notes = []
    if above := [n for n in head.filled if n < top]:
        shown = " ".join(rows[above[0]]).strip()[:50]
        notes.append(
            f"Skipped {counted(len(above), 'line')} above the table, starting with {shown!r}."
        )
    if not is_header:
        if options.header is None:
            notes.append("The first row looks like data, so the columns are numbered.")
        width = max(
            len(rows[n]) for n in head.live if n >= top and (n == top or len(rows[n]) == head.width)
        )
        return Layout([""] * width, top, False, notes)

    first = top + 1
    for n in [n for n in head.live if n > top][:3]:
        if options.transpose or not _holds_units(head, n):
            break
        notes.append(f"Skipped line {n + 1}, which holds units or a second header.")
        first = n + 1
    if options.header is None and head.fits(top):
        notes.append("The first row is read as the header, although it holds numbers.")
    body = [rows[n] for n in head.live if n >= first]
    names = fit_names(rows[top], body, head.width if body else len(rows[top]), notes)
    return Layout(names, first, True, notes)


def _find_top(head: _Head) -> tuple[int, bool]:
    """The table's first row, and whether it is a header."""
    rows, live = head.rows, head.live
    data = next((n for n in live if head.is_data(n) and head.is_full(n)), None)
    if data is None:
        top = next(
            (n for n in live if head.is_full(n) and len(rows[n]) >= min(2, head.width)), live[0]
        )
        return top, not repeats_below(rows[top], [rows[n] for n in live if n > top])
    # A block of export details can pass for data, but a gap and a header follow it.
    for n in [n for n in live if data < n < data + 60 and n - 1 not in head.filled]:
        is_early = 2 * live.index(n) < len(live) and n + 1 in live
        is_new = not any(rows[n] == rows[m] for m in live if m < n)
        if (
            is_early
            and is_new
            and head.is_heading(n)
            and not head.fits(n)
            and _ends_details(head, data, n)
        ):
            return n, True
    above = [n for n in live if n < data]
    if headings := [n for n in above if head.is_heading(n)]:
        run = headings[-1:]
        while run[0] - 1 in headings:
            run.insert(0, run[0] - 1)
        # Group names above and units below repeat themselves, or leave gaps.
        named = [n for n in run if n == run[0] or not _are_units(rows[n])]
        return max(named, key=lambda n: len({*map(str.strip, rows[n])} - {""})), True
    if _is_header_like_data(head, data):
        return data, True
    if (
        data - 1 in head.filled
        and is_comment(rows[data - 1])
        and _is_commented_header(head, data - 1)
    ):
        return data - 1, True
    if above and above[-1] == data - 1 and not head.is_data(data - 1):
        row = rows[data - 1]
        if (
            len(row) == head.width
            and head.count(data - 1) > 1
            and not head.fits(data - 1)
            and head.clashes(data - 1)
        ):
            return data - 1, True
        if (
            1 < len(row) < head.width - 1
            and all(map(str.strip, row))
            and "," not in "".join(row)
            and not head.fits(data - 1)
            and len(above) == 1
        ):
            raise ChoiceNeededError(
                f"Line {data} has {len(row)} names, but the rows below it have {head.width} cells."
                " If cells hold the separator, as in 1,5 or 1,234, put quotes around them.",
                {f"Line {data} is a title, not a header": {"skip_rows": data, "header": False}},
            )
    sparse = [
        n
        for n in above
        if len(rows[n]) == head.width and not head.clashes(n) and "word" not in head.types(n)
    ]
    return min([*sparse, data]), False


def _ends_details(head: _Head, data: int, heading: int) -> bool:
    """With one column of numbers, a stray word after an empty row is not a header."""
    return (
        head.clashes(heading) > 1
        or not all(head.is_data(n) for n in head.live if data <= n < heading)
        or heading - data <= 2
    )


def _is_commented_header(head: _Head, n: int) -> bool:
    """`#ID,x,y`, or `# x y z` as NumPy writes it."""
    row = head.rows[n]
    names = [cell for cell in row if cell.strip("#/ ")]
    is_whole = len(names) >= head.width - (not row[0].strip("#/ ") and len(row) == head.width)
    return (
        is_whole and len(names) <= head.width and (head.width > 1 or " " not in row[0].strip("# "))
    )


def _is_header_like_data(head: _Head, n: int) -> bool:
    below = [head.rows[m] for m in head.live if m > n]
    if not head.typed:
        return not repeats_below(head.rows[n], below)
    return is_numeric_header(head.rows[n], below[:50], head.clashes(n), head.width)


def _are_units(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _holds_units(head: _Head, n: int) -> bool:
    if not "".join(head.rows[n]).strip("-=: "):
        return True
    if head.fits(n) or not head.clashes(n):
        return False
    return head.clashes(n) > 1 or _are_units(head.rows[n])
