"""Removing what stands inside a table but is no part of it: gaps, comments, totals, footnotes."""

import re

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.spellings import cell_type
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.formats.extent import Extent
from mapperlab.core.data.sheet import Sheet

_FOOT_ROWS = 30
REMARK = re.compile(r"(?i)(notes?|(data )?sources?|quelle|stand|exported|generated)\b[^:]*:|[*†©]")
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt(ergebnis)?|insgesamt|totaal|totale|somme|suma"
    r"|mean|average|avg|median|mittelwert|moyenne|promedio|sd|std|stdev|std\.? dev\.?"
    r"|standard deviation|standardabweichung|[ée]cart[- ]type)( g[ée]n[ée]ral)?( ?\(.*\))?:?",
    re.I,
)
# These may also be a row's own label, so they count only beside one of the above.
_STATISTIC = re.compile(r"(?i)(min(imum)?|max(imum)?|n|count|range|var(iance)?|sem?|%? ?cv ?%?):?")


def blank_rows(cells: list[pl.Series]) -> Mask:
    blank = np.ones(len(cells[0]), np.bool_)
    for column in cells:
        if column.dtype == pl.String:
            blank &= (column.fill_null("").str.strip_chars() == "").to_numpy()
        else:
            blank &= column.is_null().to_numpy() if column.null_count() else False
        if not blank.any():
            break
    return blank


def trimmed_sheet(
    cells: list[pl.Series], extent: Extent, reading: dict[str, object], options: ReadOptions
) -> Sheet:
    """What is left of the rows from `extent.first` on. An empty column needs a name to stay."""
    kept = [n for n, name in enumerate(extent.names) if name.strip() or not _is_empty(cells[n])]
    names, cells = [extent.names[n] for n in kept], [cells[n] for n in kept]
    sheet = Sheet(
        names, cells, None, list(extent.notes), reading | {"header": extent.header is not None}
    )
    if not sheet.row_count:
        return sheet
    first_line = extent.first + 1
    sheet.lines = np.arange(first_line, first_line + sheet.row_count, dtype=np.int32)
    blank = blank_rows(cells)
    end = len(blank) - int(blank[::-1].argmin()) if blank[-1] else len(blank)
    dropped = blank.copy()
    for marked, noun in (
        (blank[:end], "empty or comment line"),
        (_comments(sheet), "comment line"),
        (_repeated_headers(sheet), "repeated header"),
        (_foot(sheet, blank, options), "closing line"),
    ):
        if len(rows := np.flatnonzero(marked)):
            text = str(cells[0][int(rows[0])] or "").strip()[:50]
            place = sheet.place(rows[0]) + (f" ({text!r})" if text else "")
            sheet.notes.append(f"Skipped {counted(len(rows), noun)}, first in {place}.")
            dropped[rows] = True
    return sheet.without(dropped) if dropped.any() else sheet


def _is_empty(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.null_count() == len(cells)
    return not (len(cells) and (cells[0] or "").strip()) and bool(blank_rows([cells]).all())


def _comments(sheet: Sheet) -> Mask:
    first = sheet.cells[0]
    if first.dtype != pl.String or not first.str.starts_with("#").any():
        return np.zeros(sheet.row_count, np.bool_)
    marked = first.str.contains(r"^#(\s+[^0-9]|#|q2:)").fill_null(False).to_numpy()
    if len(sheet.cells) > 1:
        alone = first.str.starts_with("#").fill_null(False).to_numpy() & blank_rows(sheet.cells[1:])
        marked = marked | alone
    return np.asarray(marked & (2 * marked.sum() < len(marked)))


def _repeated_headers(sheet: Sheet) -> Mask:
    """Files that were joined end to end keep the header of each."""
    marked = np.full(sheet.row_count, len(sheet.names) > 1 and any(sheet.names))
    for name, cells in zip(sheet.names[:20], sheet.cells, strict=False):
        if cells.dtype != pl.String or not marked.any():
            return np.zeros_like(marked)
        marked &= (cells.fill_null("") == name).to_numpy()
    return marked


def _foot(sheet: Sheet, blank: Mask, options: ReadOptions) -> Mask:
    """Totals and footnotes, from the last row upwards."""
    marked = np.zeros(sheet.row_count, np.bool_)
    labels = [cells for cells in sheet.cells[:3] if cells.dtype == pl.String]
    if not labels or len(sheet.cells) < 2:
        return marked
    last = len(blank) - 1 - int(blank[::-1].argmin())
    gaps = np.flatnonzero(blank[max(last - _FOOT_ROWS, 0) : last]) + max(last - _FOOT_ROWS, 0)
    unsure: list[int] = []
    has_summary = False
    for row in (n for n in range(last, max(last - _FOOT_ROWS, 0), -1) if not blank[n]):
        column = next((cells for cells in labels if cells[row]), labels[0])
        text = (column[row] or "").strip()
        if _is_summary(column, text, row):
            has_summary = marked[row] = True
        elif _STATISTIC.fullmatch(text) and (column == column[row]).sum() == 1:
            unsure.append(row)
            marked[row] = _is_detail(sheet, row, gaps)
        elif _is_footnote(sheet, row, bool(blank[row - 1]), options) or _is_detail(
            sheet, row, gaps
        ):
            marked[row] = True
        else:
            break
    if has_summary:
        marked[unsure] = True
    return marked


def _is_detail(sheet: Sheet, row: int, gaps: np.ndarray) -> bool:
    """`Gain,5` below an empty line, in a table whose rows start with a number or a date."""
    first = sheet.cells[0]
    if first.dtype != pl.String or not (gaps < row).any() or sheet.cells[-1][row] not in (None, ""):
        return False
    return cell_type(first[row] or "") == "word" and cell_type(first[0] or "") in ("number", "date")


def _is_summary(labels: pl.Series, text: str, row: int) -> bool:
    """A label such as Total that no other row has. In a list of states, SD is no deviation."""
    is_code = len(text) == 2 and labels.head(row).str.len_chars().median() == 2
    return bool(_SUMMARY.fullmatch(text)) and not is_code and (labels == labels[row]).sum() == 1


def _is_footnote(sheet: Sheet, row: int, after_gap: bool, options: ReadOptions) -> bool:
    first, text = sheet.cells[0], sheet.cells[0][row]
    if first.dtype != pl.String or not text or cell_type(text) != "word":
        return False
    if REMARK.match(text):
        # A star also starts the allele *1/*2, or flags a row that has its values all the same.
        may_be_data = not text[0].isalpha() and not is_format_1(options)
        return not (may_be_data and _has_numbers_like_the_first(sheet, row))
    if any(str(cells[row] or "").strip() or cells[row] == 0 for cells in sheet.cells[1:60]):
        return False
    # Otherwise it is a row's label, and all of that row's values are missing.
    is_prose = ":" in text or len(text.split()) > 3 or not text[0].isalnum()
    return after_gap or is_prose or cell_type(first[0] or "") != "word"


def _has_numbers_like_the_first(sheet: Sheet, row: int) -> bool:
    """Whether the row has numbers, and no word, in the columns where the first has numbers."""
    columns = sheet.cells[1:60]
    first, own = (
        [cell_type("" if cells[n] is None else str(cells[n])) for cells in columns]
        for n in (0, row)
    )
    below_numbers = {kind for above, kind in zip(first, own, strict=True) if above == "number"}
    return "number" in below_numbers and "word" not in below_numbers
