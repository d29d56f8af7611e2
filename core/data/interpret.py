"""From a sheet of cells to a table: what each column is."""

from dataclasses import replace

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import TableError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.words import (
    kind_of_words,
    near_duplicates,
    numbers_as_words,
    read_words,
)
from mapperlab.core.data.columns.censored import take_censored
from mapperlab.core.data.columns.dated import take_dates
from mapperlab.core.data.columns.draft import Draft
from mapperlab.core.data.columns.durations import take_durations
from mapperlab.core.data.columns.identifiers import mark_identifiers
from mapperlab.core.data.columns.numeric import take_numbers
from mapperlab.core.data.columns.placeholders import blank_placeholders
from mapperlab.core.data.columns.totals import ends_in_totals, find_subtotals
from mapperlab.core.data.columns.vectors import spread_vectors
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.names import listed
from mapperlab.core.data.sheet import Sheet
from mapperlab.core.data.table import Column, Table
from mapperlab.core.data.transpose import transposed
from mapperlab.core.data.unread import unread_cells


def interpret(sheet: Sheet, options: ReadOptions) -> Table:
    """Each stage takes the columns that it recognises; what is left at the end is words."""
    if not sheet.row_count:
        raise TableError(
            "The table has a header but no rows." if sheet.names else "The table is empty."
        )
    if options.transpose:
        sheet = transposed(sheet, options)
    draft = _without_totals(_with_numbers(spread_vectors(sheet, options), options))
    sheet = draft.sheet
    blank_placeholders(draft)
    take_dates(draft)
    take_durations(draft)
    _take_words(draft)
    unread, unread_texts = unread_cells(draft)
    take_censored(draft)
    plain = map(Column, draft.names, draft.kinds, draft.levels)
    columns = tuple(map(_with_declared_order, plain, sheet.cells, draft.values.T))
    table = Table(
        columns, draft.values, draft.all_notes(), reading=sheet.reading, lines=sheet.lines
    )
    table = replace(table, unread=unread, unread_texts=unread_texts)
    unnamed = next((n for n, name in enumerate(sheet.names) if name.strip()), 0)
    return mark_identifiers(table, unnamed, {draft.names[n] for n in draft.forced})


def _with_declared_order(column: Column, cells: pl.Series, codes: Floats) -> Column:
    """The readers hand an ordered category over as an enum."""
    if not column.levels or not isinstance(cells.dtype, pl.Enum):
        return column
    pairs = pl.DataFrame({"code": codes, "place": cells.to_physical()}, nan_to_null=True)
    order = pairs.drop_nulls().unique().sort("place")["code"].unique(maintain_order=True)
    return replace(column, order=tuple(order.cast(pl.Int64)), ordinal=True)


def _with_numbers(sheet: Sheet, options: ReadOptions) -> Draft:
    draft = Draft.of(sheet, options)
    take_numbers(draft)
    return draft


def _without_totals(draft: Draft) -> Draft:
    """Only a file's rows are in doubt. Without its totals, a column may be of another kind."""
    sheet, options = draft.sheet, draft.options
    if sheet.lines is None:
        return draft
    if not options.keep_subtotals and (found := find_subtotals(sheet, draft.values)).any():
        note = (
            f"Skipped {counted(found.sum(), 'row')} of subtotals, first in"
            f" {sheet.place(int(found.argmax()))}. Set keep_subtotals to read them as rows."
        )
        sheet = sheet.without(found, note)
        sheet.reading["keep_subtotals"] = False
        draft = _with_numbers(sheet, options)
    if (not options.keep_subtotals or is_format_1(options)) and ends_in_totals(draft.values):
        note = f"Skipped {sheet.place(-1)}, which holds the sums of the rows above it."
        if not is_format_1(options):
            note += " Set keep_subtotals to read it as a row."
            sheet.reading["keep_subtotals"] = False
        is_last = np.arange(sheet.row_count) == sheet.row_count - 1
        draft = _with_numbers(sheet.without(is_last, note), options)
    return draft


def _take_words(draft: Draft) -> None:
    for position, kind in draft.forced.items():
        if position not in draft.texts and kind in ("category", "text"):
            coded = numbers_as_words(draft.values[:, position])
            draft.values[:, position], draft.levels[position] = coded
    for position, cells in draft.texts.items():
        checkpoint()
        codes, levels = read_words(cells, draft.blanks)
        draft.values[:, position], draft.levels[position] = codes, levels
        is_declared = isinstance(draft.sheet.cells[position].dtype, pl.Categorical | pl.Enum)
        draft.kinds[position] = "category" if is_declared else kind_of_words(codes, levels)
        if draft.kinds[position] == "category" and (alike := near_duplicates(levels)):
            name = draft.names[position]
            draft.note("levels alike", f"{name!r} has {listed(alike)} as different categories.")
    for position, kind in draft.forced.items():
        draft.kinds[position] = kind
