"""Splitting text into rows of cells, and finding the separator under which that makes a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from mapperlab.core.errors import LimitError, TableError
from mapperlab.core.table import limits
from mapperlab.core.table.cells.spellings import cell_type
from mapperlab.core.table.formats.source import Content, count_byte
from mapperlab.core.table.options import SEPARATORS

# Stands for the separator of a file with one column: ASCII's unit separator, which none has.
NO_SEPARATOR = "\x1f"
_HEAD_ROWS = 400
_HEAD_BYTES = 1 << 18
_FEWEST_HEAD_ROWS = 12
_EXCEL_HINT = re.compile(rb'"?sep=([!-~\t])"?[,;]*\r?\n')
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)|//|![A-Za-z]|% ")
# How strongly what is left inside a cell says that the wrong separator was tried.
_LEFT_OVER = {
    re.compile(r"\t"): 0.4,
    re.compile(r'"[ ,;|]?"|^[^"]*"[^"]*$'): 0.4,
    re.compile(r"(^| )[-0-9.]+%? +[^\w ]*[0-9]|^[0-9]+ .* [-0-9.]+$"): 0.35,
    re.compile(";"): 0.25,
    re.compile(r"\|"): 0.2,
    re.compile(","): 0.1,
}


@dataclass(frozen=True)
class Dialect:
    """A space as `separator` stands for any run of blanks. R escapes quotes with a backslash."""

    separator: str
    backslash: bool = False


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
        if (
            is_enough
            or len(rows) > skipped + 100 * _HEAD_ROWS
            or offset > 4 * limits.MAX_LINE_BYTES
        ):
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
    scores = {NO_SEPARATOR: 0.4}
    refusals = []
    for separator in "\t;,| ":
        if separator.encode() in start:
            try:
                rows, _ = head_rows(data, Dialect(separator, backslash), skipped)
                scores[separator] = _score(rows[skipped:], separator)
            except (TableError, LimitError) as refusal:
                refusals.append(refusal)
    best = max(scores, key=scores.__getitem__)
    if refusals and scores[best] < 0.6:
        raise refusals[0]
    return Dialect(best, backslash)


def usual_width(rows: list[list[str]]) -> int:
    tally = Counter(map(len, rows))
    return max(tally, key=lambda width: (tally[width], width))


def _score(rows: list[list[str]], separator: str) -> float:
    """1 where the rows agree on a width; less for marks left in cells; more with a header."""
    rows = [row for row in rows if any(row)]
    rows = [row for row in rows if not is_comment(row)] or rows
    # Titles come first, and the table last.
    late = rows[len(rows) // 3 :]
    width = usual_width(late) if late else 0
    if width < 2 or (separator == "," and width == 2 and _is_one_column_of_decimals(rows)):
        return 0
    fitting = [row[:40] for row in rows if len(row) == width][:20]
    words = [[cell for cell in row if cell_type(cell) == "word"] for row in fitting]
    if separator == " " and words == fitting and len(rows[0]) != width:
        return 0
    left_over = [
        max(
            (weight for mark, weight in _LEFT_OVER.items() if any(map(mark.search, row))), default=0
        )
        for row in words
    ]
    # Some programs leave off the blanks at the end of a row.
    credit = 0 if separator == " " else 0.6
    agreement = fmean(1 if len(row) == width else credit * (1 < len(row) < width) for row in late)
    has_header = len(words[0]) >= len(fitting[0]) - 1 and left_over[0] <= 0.1
    bonus = 0.15 * has_header + 0.1 * (len(rows[0]) == width)
    # Spaces stand inside many cells, so they separate only where nothing else does as well.
    return agreement - fmean(left_over) + bonus - 0.12 * (separator == " ")


def _is_one_column_of_decimals(rows: list[list[str]]) -> bool:
    """One name over 1,5 and 2,25. With row numbers in front, R would have quoted them."""
    body = [",".join(row) for row in rows[1:]]
    is_decimal = all(re.fullmatch(r"-?[0-9.]+(,[0-9]+)?([eE].*)?|[^,]*", text) for text in body)
    return len(rows[0]) == 1 and is_decimal
