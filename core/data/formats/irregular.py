"""Rewriting text that polars would refuse or misread as plain CSV, with Python's csv module."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import counted
from mapperlab.core.data.formats.dialect import Dialect, is_comment, split_rows
from mapperlab.core.data.formats.extent import Extent
from mapperlab.core.data.formats.rows import REMARK
from mapperlab.core.data.formats.source import Content

_FOOT_BYTES = 4000
_CELL = re.compile(r'"[^"]*"|\S+')


def as_regular(data: Content, dialect: Dialect, extent: Extent) -> bytes:
    """The rows of data as plain CSV below one empty line. A comment leaves an empty row."""
    width = len(extent.names)
    held = io.BytesIO()
    out = io.TextIOWrapper(held, encoding="utf-8", newline="")
    out.write("\n")
    writer = csv.writer(out, lineterminator="\n")
    short: list[int] = []
    is_spaced = dialect.separator == " "
    template = _first_full_line(data, dialect, extent) if is_spaced else slice(0)
    for line, (row, span) in enumerate(_body(data, dialect, extent), extent.first + 1):
        if line % 20_000 == 0:
            checkpoint("Reading the file", span.stop / len(data))
        if len(row) == width:
            template = span
        else:
            if is_comment(row):
                row = []
            elif any(map(str.strip, row[width:])):
                if len(data) - span.stop > _FOOT_BYTES or not REMARK.match(row[0]):
                    raise _overlong(line, len(row), width)
                row = [dialect.separator.join(row)]
            elif is_spaced and (placed := _placed(row, data[span], data[template], width)):
                row = placed
            elif 1 < len(row) < width and any(row):
                short.append(line)
            row = row[:width] + [""] * (width - len(row))
        writer.writerow(row)
    if short:
        extent.notes.append(
            f"{counted(len(short), 'row')} with fewer than {width} cells, first in line {short[0]}:"
            " the cells at the end are read as missing."
        )
    out.flush()
    return held.getvalue()


def _body(data: Content, dialect: Dialect, extent: Extent) -> Iterator[tuple[list[str], slice]]:
    """Each row of data, and where it stands in `data`."""
    start = 0
    for number, (row, end) in enumerate(split_rows(data, dialect)):
        if number >= extent.first:
            yield row, slice(start, end)
        start = end


def _first_full_line(data: Content, dialect: Dialect, extent: Extent) -> slice:
    full = (span for row, span in _body(data, dialect, extent) if len(row) == len(extent.names))
    return next(full, slice(0))


def _placed(row: list[str], line: bytes, template: bytes, width: int) -> list[str] | None:
    """Between spaces a blank cell leaves only a gap, which may be anywhere in the row.

    It shows as two spaces in place of one or, in aligned columns, against a full line.
    """
    text, full = (each.decode().rstrip("\r\n").expandtabs() for each in (line, template))
    cells = text.split(" ")
    if all(cells):
        return None
    if len(cells) == width == len(full.split(" ")):
        places = [place for place, cell in enumerate(cells) if cell]
    else:
        spans = [cell.span() for cell in _CELL.finditer(full)]
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        places = []
        for cell in _CELL.finditer(text):
            place = bisect_right(ends, cell.start())
            if len(spans) != width or bisect_left(starts, cell.end()) != place + 1:
                return None
            places.append(place)
    by_place = dict(zip(places, row, strict=False))
    is_sure = len(by_place) == len(places) == len(row)
    return [by_place.get(place, "") for place in range(width)] if is_sure else None


def _overlong(line: int, count: int, width: int) -> ChoiceNeededError:
    """It offers no choices, but keeps the upload: another separator or skip_rows may read it."""
    return ChoiceNeededError(
        f"Line {line} has {count:,} cells, but the table has {counted(width, 'column')}."
        " If a cell there holds the separator, put quotes around it."
    )
