"""From a sheet of cells to a table: what each column is."""

import numpy as np
import polars as pl

from mapperlab.core.table.identifiers import mark_identifiers
from mapperlab.core.table.model import Column, Table
from mapperlab.core.table.names import unique_names
from mapperlab.core.table.options import ReadOptions
from mapperlab.core.table.sheet import Sheet


def interpret(sheet: Sheet, options: ReadOptions) -> Table:
    values = np.empty((sheet.row_count, len(sheet.cells)), order="F")
    columns = []
    for position, name in enumerate(unique_names(sheet.names)):
        cells = sheet.cells[position]
        if cells.dtype.is_numeric() or cells.null_count() == len(cells):
            columns.append(Column(name, "number"))
        else:
            cells = cells.cast(pl.String)
            levels = tuple(cells.drop_nulls().unique().sort())
            columns.append(
                Column(name, "category" if 2 * len(levels) <= len(cells) else "text", levels)
            )
            cells = cells.rank("dense") - 1
        values[:, position] = cells.cast(pl.Float64).to_numpy()
    values[np.isinf(values)] = np.nan
    return mark_identifiers(Table(tuple(columns), values), row_names=not sheet.names[0])
