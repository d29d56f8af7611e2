"""Swapping rows and columns, before any column is given a kind."""

import numpy as np
import polars as pl

from mapperlab.core.data.cells.numbers import are_wells
from mapperlab.core.data.cells.spellings import cell_type
from mapperlab.core.data.columns.identifiers import hints_identifier
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.names import listed, unique_names
from mapperlab.core.data.sheet import Sheet, cell_texts


def transposed(sheet: Sheet) -> Sheet:
    """The first column, if it labels the rows, becomes the header; the header becomes labels."""
    check_shape(len(sheet.cells), sheet.row_count)
    labels, notes = unique_names(sheet.names), list(sheet.notes)
    is_words = [_holds_words(cells) for cells in sheet.cells]
    first = sheet.names[0].strip()
    has_header = len(labels) > 1 and (
        is_words[0] or hints_identifier(first) or (not first and any(sheet.names))
    )
    names = [""] * sheet.row_count
    if has_header:
        names = [text or "" for text in cell_texts(sheet.cells[0])]
    kept = list(range(has_header, len(labels)))
    # A second column of gene symbols describes the genes: it would make a row without numbers.
    if 0 < 2 * sum(is_words[n] for n in kept) < len(kept):
        wordy = listed(labels[n] for n in kept if is_words[n])
        notes.append(f"Left out, as words among rows of numbers: {wordy}.")
        kept = [n for n in kept if not is_words[n]]
    columns = [sheet.cells[n] for n in kept]
    if all(cells.dtype.is_numeric() for cells in columns):
        stack = pl.concat([cells.cast(pl.Float64) for cells in columns], rechunk=True)
    else:
        stack = pl.concat([cell_texts(cells) for cells in columns], rechunk=True)
    stack = stack.gather(np.arange(len(stack)).reshape(len(kept), -1).T.ravel())
    cells = [stack.slice(n * len(kept), len(kept)).alias(str(n)) for n in range(len(names))]
    if any(sheet.names):
        names.insert(0, "name" if has_header else "")
        cells.insert(0, pl.Series("labels", [labels[n] for n in kept]))
    return Sheet(names, cells, None, notes, sheet.reading | {"transpose": True})


def _holds_words(cells: pl.Series) -> bool:
    if cells.dtype.is_numeric():
        return False
    text = cells.cast(pl.String)
    types = [cell_type(cell) for cell in text.tail(10).drop_nulls()]
    if "number" in types:
        return are_wells(text)
    return any(each != "blank" for each in types)
