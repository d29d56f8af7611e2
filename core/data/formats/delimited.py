"""Text with a separator between its cells, read by polars."""

import mmap
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import polars as pl

from mapperlab.core.base.errors import TableError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.cells.numbers import EITHER_MARK
from mapperlab.core.data.formats.dialect import (
    Dialect,
    find_dialect,
    head_rows,
    is_comment,
    usual_width,
)
from mapperlab.core.data.formats.extent import Extent, find_extent
from mapperlab.core.data.formats.irregular import as_regular
from mapperlab.core.data.formats.rows import blank_rows, trimmed_sheet
from mapperlab.core.data.formats.source import Content, count_byte, holds
from mapperlab.core.data.sheet import Sheet

Schema: TypeAlias = dict[str, type[pl.DataType]]

# What a float would not preserve: leading zeros, keys of sixteen digits, and the well 1E1.
_KEY = r"^(0[0-9]+|[0-9]{16,}|[0-9]+E[0-9]+)$"
_NUMBER_WITH_COMMA = r"^[^A-Za-z]*[0-9],[0-9][^A-Za-z]*$"
_PARSER_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_SAMPLE_CELLS = 100_000
# Polars takes text that starts like this for a zlib stream, and finds no rows in it.
_ZLIB_STARTS = (b"x^", b"x\x01", b"x\xda")


def delimited_sheet(data: Content, encoding: str, path: Path | None, options: ReadOptions) -> Sheet:
    """`data` is UTF-8 that came in `encoding`. If it is a mapped file, it is at `path`."""
    skipped = options.skip_rows or 0
    dialect = find_dialect(data, options.separator, skipped)
    rows, offsets = head_rows(data, dialect, skipped)
    _split_comment_header(rows, dialect)
    extent = find_extent(rows, options)
    if dialect.separator == " " and (at := extent.header) is not None:
        _join_spaced_names(
            extent, data[offsets[at] : offsets[at + 1]].decode(), rows[extent.first :]
        )
    width, start, body = len(extent.names), offsets[extent.first], rows[extent.first :]
    limits.check_lines(count_byte(data, "\n", start), width)

    reading: dict[str, object] = {"format": "text", "encoding": encoding, "separator": dialect.name}
    schema, shows_point = _schema(data, body, width, dialect, options)
    if shows_point:
        reading["decimal"] = "point"
    cells = None
    if _may_be_regular(data, dialect, body, width):
        cells = _parse(data, path, start, dialect.separator, schema)
    if cells is None or not _has_every_cell(data, start, dialect.separator, cells):
        cells = _parse(as_regular(data, dialect, extent), path, 1, ",", schema)
    if cells is None:
        raise TableError("The file cannot be read as a table. Check its separator and quotes.")
    limits.check_shape(len(cells[0]), width)
    if encoding == "windows-1252" and not options.encoding:
        extent.notes.append("Read as Windows-1252. If letters look wrong, set the encoding.")
    return trimmed_sheet(cells, extent, reading, options)


def _split_comment_header(rows: list[list[str]], dialect: Dialect) -> None:
    """NumPy writes its header as it was typed, whatever separates the numbers below it."""
    first = next((n for n, row in enumerate(rows) if not is_comment(row)), 0)
    if not first or len(rows[first]) < 2:
        return
    line = dialect.separator.join(rows[first - 1]).strip()
    for between in (r"\s*[,;\t]\s*", r"(?<!^#)\s+(?![(\[])"):
        if len(names := re.split(between, line)) == len(rows[first]) and line.startswith("# "):
            rows[first - 1] = names
            return


def _join_spaced_names(extent: Extent, line: str, body: list[list[str]]) -> None:
    """Over aligned columns, one space may stand inside a name, and two between names."""
    names = re.split(r"\s{2,}|\t", line.strip().removeprefix("# "))
    if body and usual_width(body) == len(names) < len(extent.names):
        extent.names = names


def _schema(
    data: Content, body: list[list[str]], width: int, dialect: Dialect, options: ReadOptions
) -> tuple[Schema, bool]:
    """Floats for the columns that start with plain numbers, and whether those show a point.

    Unless a point is surely the decimal mark, all is read as text and settled from every cell.
    """
    sample = [row for row in body if len(row) == width][: max(3, _SAMPLE_CELLS // width)]
    text = pl.Series([cell or None for row in sample for cell in row], dtype=pl.String)
    is_number = text.cast(pl.Float64, strict=False).is_not_null() & ~text.str.contains(_KEY)
    fits = (is_number | text.is_null() | (text == "NA")).to_numpy()
    is_plain = np.asarray(fits.reshape(-1, width).all(axis=0))
    has_point = is_number & text.str.contains(".", literal=True) & ~text.str.contains(EITHER_MARK)
    shows_point = bool(has_point.to_numpy().reshape(-1, width)[:, is_plain].any())
    is_point = shows_point or dialect.separator == "," or options.decimal == "point"
    is_point = is_point or not holds(data, b".")
    if not is_point or options.decimal == "comma" or text.str.contains(_NUMBER_WITH_COMMA).any():
        is_plain, shows_point = np.zeros_like(is_plain), False
    types = (pl.Float64 if plain else pl.String for plain in is_plain.tolist())
    return {str(position): each for position, each in enumerate(types)}, shows_point


def _may_be_regular(data: Content, dialect: Dialect, body: list[list[str]], width: int) -> bool:
    """Whether polars can parse it: it has no padding, escapes, lone quotes or spaces before one."""
    is_ragged = any(row and len(row) != width for row in body)
    if dialect.backslash or not body or not body[0] or is_ragged:
        return False
    if dialect.separator == " ":
        padding = (b"  ", b"\t", b"\n ", b" \n", b" \r")
        return data[:1] != b" " and not any(holds(data, each) for each in padding)
    spaced_quote = b' "(?<=[%b\n ] ")' % re.escape(dialect.separator.encode())
    if not holds(data, b'"'):
        return True
    return count_byte(data, '"') % 2 == 0 and not re.search(spaced_quote, data)


def _parse(
    data: Content, path: Path | None, start: int, separator: str, schema: Schema
) -> list[pl.Series] | None:
    """Parse with the floats that `schema` expects, or all as text if a later row does not fit."""
    if start == len(data):
        return pl.DataFrame(schema=schema).get_columns()
    source = path.absolute() if path and isinstance(data, mmap.mmap) else data[:]
    skipped = count_byte(data, "\n", 0, start)
    if data[:2] in _ZLIB_STARTS or count_byte(data, '"', 0, start) % 2:
        source, skipped = b"\n" + data[start:], 1
    read = partial(
        pl.read_csv, source, has_header=False, separator=separator, skip_lines=skipped, glob=False
    )
    floats = [name for name, each in schema.items() if each == pl.Float64]
    # R's blank, and the commonest reason for a column of numbers not to be plain.
    has_na = bool(floats) and data.find(b"N", start) >= 0
    blanks = "NA" if len(floats) == len(schema) else dict.fromkeys(floats, "NA")
    with suppress(*_PARSER_ERRORS):
        cells = read(schema=schema, null_values=blanks if has_na else None).get_columns()
        # A row of NA would now pass for an empty line, and be skipped.
        ending = data[-100:].replace(b"\r", b"")
        if not has_na or blank_rows(cells).sum() < max(len(ending) - len(ending.rstrip(b"\n")), 1):
            return cells
    checkpoint("Reading the file")
    with suppress(*_PARSER_ERRORS):
        return read(schema=dict.fromkeys(schema, pl.String)).get_columns() if floats else None
    return None


def _has_every_cell(data: Content, start: int, separator: str, cells: list[pl.Series]) -> bool:
    """Polars silently pads a short row at its end, though the missing cell may be any other."""
    if len(cells) == 1 or not cells[-1].null_count():
        return True
    blank = blank_rows(cells)
    if not (cells[-1].is_null().to_numpy() & ~blank).any():
        return True
    marks = count_byte(data, separator, start)
    if holds(data, b'"'):
        texts = (column for column in cells if column.dtype == pl.String)
        marks -= sum(int(text.str.count_matches(separator, literal=True).sum()) for text in texts)
    return not blank.any() and marks == len(blank) * (len(cells) - 1)
