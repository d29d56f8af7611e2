"""Text with a separator between its cells.

Polars reads a regular file. Python's csv module, which forgives more and can name a line,
first rewrites any other as a regular one.
"""

import csv
import io
import re
from itertools import islice

import polars as pl

from mapperlab.core.errors import TableError
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.table import limits
from mapperlab.core.table.cells.numbers import EITHER_MARK
from mapperlab.core.table.formats.dialect import (
    Dialect,
    find_dialect,
    head_rows,
    is_comment,
    split_rows,
)
from mapperlab.core.table.formats.layout import Layout, find_layout
from mapperlab.core.table.formats.rows import blank_rows, tidy_sheet
from mapperlab.core.table.formats.source import as_utf8
from mapperlab.core.table.options import SEPARATOR_NAMES, ReadOptions
from mapperlab.core.table.sheet import Sheet
from mapperlab.core.wording import counted

# What a float holds without loss: no leading zeros, and no key of sixteen digits.
_NOT_PLAIN = r"^ *(0[0-9]+|[0-9]{16,})$"
_PLAIN_SAMPLE_CELLS = 100_000
# Polars would take text that starts like this for a zlib stream.
_ZLIB_STARTS = (b"x^", b"x\x01", b"x\xda")


def delimited_sheet(raw: bytes, options: ReadOptions) -> Sheet:
    data, encoding = as_utf8(raw, options.encoding)
    skipped = options.skip_rows or 0
    dialect = find_dialect(data, options.separator, skipped)
    rows, offsets = head_rows(data, dialect, skipped)
    layout = find_layout(rows, options)
    limits.check_shape(0, len(layout.names))
    separator = SEPARATOR_NAMES.get(dialect.separator, dialect.separator.strip("\x1f") or "none")
    reading: dict[str, object] = {"format": "text", "encoding": encoding, "separator": separator}
    width, start = len(layout.names), offsets[layout.first]
    if len(data) * width > limits.MAX_CELLS or len(data) > limits.MAX_ROWS:
        _check_size(data, start, width)

    sample = [row for row in rows[layout.first :] if len(row) == width and not is_comment(row)]
    schema = _schema(sample, width, dialect, options, reading)
    cells = None
    if _may_be_regular(data, dialect, rows[layout.first :], width):
        cells = _parse(data, start, dialect.separator, schema)
    if cells is None or not _has_every_cell(data, start, dialect.separator, cells):
        data = _regular(data, dialect, layout)
        cells = _parse(data, data.index(b"\n") + 1, ",", schema)
    if cells is None:
        raise TableError("The file cannot be read as a table. Check its separator and quotes.")
    limits.check_shape(len(cells[0]), width)
    return tidy_sheet(cells, layout, reading)


def _check_size(data: bytes, start: int, width: int) -> None:
    """Count the lines only if there could be too many: counting takes a tenth of reading."""
    most = min(limits.MAX_ROWS, limits.MAX_CELLS // width)
    probes = range(start, len(data), max(len(data) // 64, 1))
    densest = max((data.count(b"\n", at, at + 8192) for at in probes), default=0)
    if densest / 8192 * len(data) > most / 2:
        limits.check_shape(data.count(b"\n", start), width)


def _schema(
    sample: list[list[str]],
    width: int,
    dialect: Dialect,
    options: ReadOptions,
    reading: dict[str, object],
) -> dict[str, type[pl.DataType]]:
    """Floats for the columns whose first cells are plain numbers, if a point is surely decimal."""
    sample = sample[: max(3, _PLAIN_SAMPLE_CELLS // width)]
    text = pl.Series([cell or None for row in sample for cell in row], dtype=pl.String)
    is_number = text.cast(pl.Float64, strict=False).is_not_null() & ~text.str.contains(_NOT_PLAIN)
    is_plain = (is_number | text.is_null()).to_numpy().reshape(-1, width).all(axis=0)
    shows_point = is_number & text.str.contains(".", literal=True) & ~text.str.contains(EITHER_MARK)
    is_shown = shows_point.fill_null(False).to_numpy().reshape(-1, width)[:, is_plain].any()
    has_commas = text.str.contains(r"^[^A-Za-z]*[0-9],[0-9][^A-Za-z]*$").any()
    if (
        options.decimal == "comma"
        or has_commas
        or not (is_shown or dialect.separator == "," or options.decimal)
    ):
        is_plain[:] = False
    elif is_shown:
        reading["decimal"] = "point"
    return {str(n): pl.Float64 if plain else pl.String for n, plain in enumerate(is_plain.tolist())}


def _may_be_regular(data: bytes, dialect: Dialect, rows: list[list[str]], width: int) -> bool:
    if (
        dialect.backslash
        or any(len(row) != width for row in rows if row)
        or not rows
        or not rows[0]
    ):
        return False
    if dialect.separator == " ":
        return not any(
            run in data for run in (b"  ", b"\t", b"\n ", b" \n")
        ) and not data.startswith(b" ")
    return b'"' not in data or not re.search(
        b' "(?<=[%b\n] ")|"(?<=  ")' % re.escape(dialect.separator.encode()), data
    )


def _parse(
    data: bytes, start: int, separator: str, schema: dict[str, type[pl.DataType]]
) -> list[pl.Series] | None:
    """With floats where the first rows promised them; as text if a later row breaks the promise."""
    if start == len(data):
        return pl.DataFrame(schema=schema).get_columns()
    skipped = data.count(b"\n", 0, start)
    if data.startswith(_ZLIB_STARTS) or (
        data.find(b'"', 0, start) >= 0 and data.count(b'"', 0, start) % 2
    ):
        data, skipped = b"\n" + data[start:], 1
    as_text = dict.fromkeys(schema, pl.String)
    for types in [schema] if schema == as_text else [schema, as_text]:
        checkpoint("Reading the file")
        try:
            frame = pl.read_csv(
                data, has_header=False, separator=separator, skip_lines=skipped, schema=types
            )
        except pl.exceptions.PolarsError:
            continue
        return frame.get_columns()
    return None


def _has_every_cell(data: bytes, start: int, separator: str, cells: list[pl.Series]) -> bool:
    """Polars pads a short row without a word, though a cell in the middle may be what is gone."""
    if len(cells) == 1 or not cells[-1].null_count():
        return True
    blank = blank_rows(cells)
    if not (cells[-1].is_null().to_numpy() & ~blank).any():
        return True
    marks = data.count(separator.encode(), start)
    if b'"' in data:
        texts = (column for column in cells if column.dtype == pl.String)
        marks -= sum(int(text.str.count_matches(separator, literal=True).sum()) for text in texts)
    return not blank.any() and marks == len(blank) * (len(cells) - 1)


def _regular(data: bytes, dialect: Dialect, layout: Layout) -> bytes:
    """The rows of data as plain CSV below one empty line. A comment leaves an empty row."""
    width = len(layout.names)
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    out.write("\n")
    writer = csv.writer(out, lineterminator="\n")
    short: list[int] = []
    rows = islice(split_rows(data, dialect), layout.first, None)
    for line, (row, offset) in enumerate(rows, layout.first + 1):
        if line % 20_000 == 0:
            checkpoint("Reading the file", offset / len(data))
            limits.check_shape(line - layout.first, width)
        if len(row) != width:
            if is_comment(row):
                row = []
            elif any(map(str.strip, row[width:])):
                row = _overlong(
                    row, line, width, dialect, is_last=not data[offset : offset + 2000].strip()
                )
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
    return out.buffer.getvalue()  # type: ignore[attr-defined,no-any-return]


def _overlong(row: list[str], line: int, width: int, dialect: Dialect, is_last: bool) -> list[str]:
    """A closing remark is kept whole. Any other row would put its cells in the wrong columns."""
    if is_last and ":" in row[0]:
        return [dialect.separator.join(row)]
    raise TableError(
        f"Line {line} has {len(row):,} cells, but the table has {counted(width, 'column')}."
        " If a cell there holds the separator, put quotes around it."
    )
