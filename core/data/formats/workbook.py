"""Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import fastexcel
import polars as pl

from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError, SettingError, TableError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.formats.extent import find_extent
from mapperlab.core.data.formats.rows import trimmed_sheet
from mapperlab.core.data.formats.source import DAMAGE, damaged
from mapperlab.core.data.interpret import interpret
from mapperlab.core.data.names import listed
from mapperlab.core.data.sheet import Sheet
from mapperlab.core.data.table import Table

_HEAD_CELLS = 100_000
_SHEETS_OFFERED = 12
# A cell with something in it. One that is only coloured takes no memory.
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,7})([0-9]{1,10})[^<>]*+(?<!/)>\s*<[^/]""")


def workbook_table(data: bytes, options: ReadOptions) -> Table:
    with _opening():
        if data.startswith(b"PK"):
            _check_size(data)
        book = fastexcel.read_excel(data)
        name = _chosen_sheet(book, options.sheet)
    try:
        return interpret(_read_sheet(book, name, options), options)
    except (ChoiceNeededError, TableError) as error:
        others = [other for other in book.sheet_names if other != name][:_SHEETS_OFFERED]
        if not others:
            raise
        choices = error.choices if isinstance(error, ChoiceNeededError) else {}
        choices |= {f"Read the sheet {other!r} instead": {"sheet": other} for other in others}
        raise ChoiceNeededError(f"In the sheet {name!r}: {error}", choices) from None


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except MapperLabError:
        raise
    except (fastexcel.FastExcelError, *DAMAGE) as error:
        raise damaged("workbook", error) from None


def _read_sheet(book: fastexcel.ExcelReader, name: str, options: ReadOptions) -> Sheet:
    with _opening():
        # As text a number keeps only nine decimals, and as a number a word is lost.
        views = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()
            for kind in ("string", "float", "boolean")
        ]
    texts = views[0]
    if texts.is_empty():
        raise TableError("The sheet is empty.")
    count = (options.skip_rows or 0) + min(400, max(12, _HEAD_CELLS // texts.width))
    head = [[cell or "" for cell in row] for row in texts.head(count).iter_rows()]
    extent = find_extent(head, options)
    cells = list(map(_merged, *(view[extent.first :] for view in views)))
    reading = {"format": "workbook", "sheet": name, "sheets": book.sheet_names}
    sheet = trimmed_sheet(cells, extent, dict(reading), options)
    if options.sheet is None and len(book.sheet_names) > 1:
        others = listed(other for other in book.sheet_names if other != name)
        sheet.notes.insert(0, f"Read the sheet {name!r}. Set sheet to read {others} instead.")
    return sheet


def _chosen_sheet(book: fastexcel.ExcelReader, wanted: str | None) -> str:
    """By default the first visible sheet that is not small beside the others, as notes are."""
    names = book.sheet_names
    if wanted is None and len(names) > 1:
        sheets = [book.load_sheet(name, header_row=None, n_rows=1) for name in names]
        sizes = [s.total_height * s.width * (s.visible == "visible") for s in sheets]
        return next(n for n, size in zip(names, sizes, strict=True) if 4 * size >= max(sizes))
    if wanted in names:
        return wanted
    if (number := wanted or "1").isdecimal() and 1 <= int(number[:9]) <= len(names):
        return names[int(number) - 1]
    raise SettingError(f"The workbook has no sheet {wanted!r}; it has {listed(names)}.")


def _merged(text: pl.Series, number: pl.Series, truth: pl.Series) -> pl.Series:
    """Only a stored number, as against typed digits, can also be had as true or false."""
    is_stored = truth.is_not_null() & text.cast(pl.Float64, strict=False).is_not_null()
    if is_stored.sum() == text.count():
        return number
    exact = number.cast(pl.String).str.strip_suffix(".0")
    if 2 * is_stored.sum() > text.count():
        # An exponent keeps a stored 1.234 from being taken for a thousand and more.
        exact = exact.str.replace(r"^(-?[0-9]+\.[0-9]{3})$", "${1}e0")
    return exact.zip_with(is_stored, text)


def _check_size(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so two cells far apart can take all the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), packed=True)
        for name in archive.namelist():
            rows = columns = 0
            with archive.open(name) as part:
                tail = b""
                while chunk := part.read(1 << 22):
                    checkpoint()
                    if found := _CELL_REFERENCE.findall(tail + chunk):
                        letters, numbers = map(set, zip(*found, strict=True))
                        columns = max(columns, *map(_column_number, letters))
                        rows = max(rows, *map(int, numbers))
                    tail = chunk[-256:]
            limits.check_shape(rows, columns)
            limits.check_workbook_cells(rows * columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
