"""Rewriting text that polars would refuse or misread as plain CSV, with Python's csv module."""

import csv
import io
from itertools import islice

from mapperlab.core.errors import ChoiceNeededError
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.table.formats.dialect import Dialect, is_comment, split_rows
from mapperlab.core.table.formats.layout import Layout
from mapperlab.core.table.formats.rows import REMARK
from mapperlab.core.table.formats.source import Content
from mapperlab.core.wording import counted

_FOOT_BYTES = 4000


def as_regular(data: Content, dialect: Dialect, layout: Layout) -> bytes:
    """The rows of data as plain CSV below one empty line. A comment leaves an empty row."""
    width = len(layout.names)
    held = io.BytesIO()
    out = io.TextIOWrapper(held, encoding="utf-8", newline="")
    out.write("\n")
    writer = csv.writer(out, lineterminator="\n")
    short: list[int] = []
    rows = islice(split_rows(data, dialect), layout.first, None)
    for line, (row, offset) in enumerate(rows, layout.first + 1):
        if line % 20_000 == 0:
            checkpoint("Reading the file", offset / len(data))
        if len(row) != width:
            if is_comment(row):
                row = []
            elif any(map(str.strip, row[width:])):
                if len(data) - offset > _FOOT_BYTES or not REMARK.match(row[0]):
                    raise _overlong(line, len(row), width)
                row = [dialect.separator.join(row)]
            elif 1 < len(row) < width and any(row):
                short.append(line)
            row = row[:width] + [""] * (width - len(row))
        writer.writerow(row)
    if short:
        layout.notes.append(
            f"{counted(len(short), 'row')} with fewer than {width} cells, first in line {short[0]}:"
            " the cells at the end are read as missing."
        )
    out.flush()
    return held.getvalue()


def _overlong(line: int, count: int, width: int) -> ChoiceNeededError:
    """A question without choices: another separator, or skip_rows, may still rescue the file."""
    return ChoiceNeededError(
        f"Line {line} has {count:,} cells, but the table has {counted(width, 'column')}."
        " If a cell there holds the separator, put quotes around it."
    )
