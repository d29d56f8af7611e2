"""Splitting text into rows of cells, and finding the separator under which that makes a table."""

import csv
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from mapperlab.core.base.errors import TableError
from mapperlab.core.base.read_options import SEPARATOR_NAMES, SEPARATORS
from mapperlab.core.data import limits
from mapperlab.core.data.cells.spellings import cell_type
from mapperlab.core.data.formats.source import Content, count_byte

_HEAD_ROWS = 400
_HEAD_BYTES = 1 << 18
_FEWEST_HEAD_ROWS = 12
_EXCEL_HINT = re.compile(rb'"?sep=([!-~\t])"?[,;]*\r?\n')
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)|//|![A-Za-z]|% ")
# Among marks that split equally well, the one that is rarer inside cells comes first.
_MARKS = "\t;|, "
_QUOTED = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"(?![^\s,;|])')
_QUOTED_CELL = '"text"'
_DECIMAL_COMMA = re.compile(r"-?[0-9.]+(,[0-9]+)?([eE].*)?|[^,]*")
_SAMPLE_BYTES = 1 << 20
_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 500
_CELLS_SEEN = 12
_VECTOR = re.compile(
    r"\[[-+0-9.eE, ]+(\]|$)|(?<=[\t;|,])(-?[0-9]+\.[-+0-9eE]+( |(?=[\t;|,]|$))){3,}"
)


@dataclass(frozen=True)
class Dialect:
    """A space as `separator` stands for any run of blanks. R escapes quotes with a backslash."""

    separator: str
    backslash: bool = False

    @property
    def name(self) -> str:
        return SEPARATOR_NAMES.get(self.separator, self.separator)


def is_comment(row: list[str]) -> bool:
    return bool(row) and bool(_COMMENT.match(row[0].lstrip()))


def split_rows(data: Content, dialect: Dialect) -> Iterator[tuple[list[str], int]]:
    """Each row, with the offset at which the next one starts."""
    end = 0
    pending: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal end
        while (begin := end) < len(data):
            end = data.find(b"\n", begin, begin + limits.MAX_LINE_BYTES) + 1 or len(data)
            limits.check_line_length(end - begin)
            text = data[begin:end].decode().replace("\r", "")
            if dialect.separator == " ":
                text = text.replace("\t", " ").strip(" \n") + "\n"
            if not pending and text.startswith(("# ", "##")):
                # A lone quote in a comment must not swallow the lines below it.
                text = text if text.count('"') % 2 == 0 else text.replace('"', "")
            pending.append(text)
            yield text

    def reader(source: Iterator[str], strict: bool) -> Iterator[list[str]]:
        escape = "\\" if dialect.backslash else None
        return csv.reader(
            source,
            delimiter=dialect.separator,
            skipinitialspace=True,
            escapechar=escape,
            strict=strict,
        )

    start = 0
    try:
        for row in reader(lines(), strict=False):
            if len(pending) > 1 or (row and row[-1].endswith("\n")):
                # Only a quote that is properly closed may hold a line break.
                next(reader((line.rstrip(" \n") + "\n" for line in pending), strict=True))
            pending.clear()
            start = end
            yield row, start
    except csv.Error as error:
        line_number = count_byte(data, "\n", 0, start) + 1
        if "field limit" in str(error):
            raise limits.long_cell_error(f"in line {line_number}") from None
        raise TableError(
            f"A quotation mark in line {line_number} opens a cell that is never properly closed."
            ' Remove it, or write it twice ("") inside quotes.'
        ) from None


def head_rows(
    data: Content, dialect: Dialect, skipped: int = 0
) -> tuple[list[list[str]], list[int]]:
    """Enough rows to see past titles and comments, and the offset at which each starts."""
    rows: list[list[str]] = []
    offsets = [0]
    count = size = 0
    for row, offset in split_rows(data, dialect):
        limits.check_shape(0, len(row) - 1)
        if len(rows) >= skipped and row and not is_comment(row):
            count, size = count + 1, size + offset - offsets[-1]
        rows.append(row)
        offsets.append(offset)
        is_enough = count >= _HEAD_ROWS or (count >= _FEWEST_HEAD_ROWS and size > _HEAD_BYTES)
        is_far = len(rows) > skipped + 100 * _HEAD_ROWS or offset > 4 * limits.MAX_LINE_BYTES
        if is_enough or is_far:
            break
    return rows, offsets


def find_dialect(data: Content, given: str | None, skipped: int = 0) -> Dialect:
    start = data[:_HEAD_BYTES]
    backslash = bool(re.search(rb'\\"[^,;\t|\r\n" ]', start)) and not re.search(
        rb'[^\\,;\t|\n" ]""', start
    )
    if given:
        return Dialect(SEPARATORS.get(given, given), backslash)
    if hint := _EXCEL_HINT.match(start):
        return Dialect(hint[1].decode(), backslash)
    return Dialect(_find_separator(_sample_lines(data, skipped)), backslash)


def usual_width(rows: list[list[str]]) -> int:
    tally = Counter(map(len, rows))
    return max(tally, key=lambda width: (tally[width], width))


def _sample_lines(data: Content, skipped: int) -> list[str]:
    """The starts of the first lines, without comments, padding or what stands in quotes."""
    text = _QUOTED.sub(_QUOTED_CELL, data[:_SAMPLE_BYTES].decode(errors="ignore"))
    lines = text.split("\n", skipped + _HEAD_ROWS)[skipped : skipped + _HEAD_ROWS]
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment([line])] or lines
    count = bisect(list(accumulate(map(len, lines))), _HEAD_BYTES)
    return [line[:_SAMPLE_WIDTH].strip(" \r") for line in lines[: max(count, _FEWEST_HEAD_ROWS)]]


def _find_separator(lines: list[str]) -> str:
    """Of the marks that most rows hold, the one that splits them best."""
    # Titles come first, and the table last.
    late = lines[len(lines) // 3 :][-_SAMPLE_LINES:]
    marks = [mark for mark in _MARKS if 2 * sum(mark in line for line in late) >= len(late) > 0]
    if len(marks) > 1:
        marks = [_likeliest(marks, lines[: len(lines) // 3][:_SAMPLE_LINES] + late)]
    if not marks or _is_one_column(lines, marks[0]):
        return SEPARATORS["none"]
    return marks[0]


def _likeliest(marks: list[str], lines: list[str]) -> str:
    """The mark that gives most lines the same number of cells, and leaves those cells whole."""
    lines = [_VECTOR.sub(_QUOTED_CELL, line) for line in lines]
    even, wholeness = {}, {}
    for mark in marks:
        rows = [line.split(None if mark == " " else mark)[:_CELLS_SEEN] for line in lines]
        width = usual_width(rows)
        even[mark] = {n for n, row in enumerate(rows) if len(row) == width > 1}
        wholeness[mark] = fmean(
            _is_whole(cell.strip(), mark) for row in rows for cell in row or [""]
        )

    def merit(mark: str) -> float:
        # A mark that also fits the header beats one that fits only the rows, however many they are.
        is_outdone = any(
            even[mark] < even[other] and wholeness[other] >= 0.8 * wholeness[mark]
            for other in marks
        )
        return len(even[mark]) * wholeness[mark] / (1 + is_outdone)

    return max(marks, key=merit)


def _is_whole(cell: str, mark: str) -> bool:
    """False if the cell holds another mark beside a number or a quote, as a wrong split leaves."""
    if "\t" in cell or (_QUOTED_CELL in cell and cell != _QUOTED_CELL):
        return False
    if mark == " " and re.search("[;|,]", cell):
        return cell_type(cell) == "number" and cell[-1] != ","
    parts = re.split(r"[;|]|,(?! [^0-9-])", cell)
    if len(parts) == 1:
        words = cell.split()
        return len(words) < 2 or cell_type(cell) != "word" or "word" in map(cell_type, words)
    return cell_type(cell) != "word" or all(cell_type(part) == "word" for part in parts)


def _is_one_column(lines: list[str], mark: str) -> bool:
    """Whether the marks lie inside the cells of one column, as in 1,5 or in New York."""
    if mark == ",":
        return "," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:]))
    rows = [line.split() for line in lines[:_SAMPLE_LINES]]
    are_words = (cell != _QUOTED_CELL and cell_type(cell) == "word" for row in rows for cell in row)
    return mark == " " and len(rows[0]) != usual_width(rows) and all(are_words)
