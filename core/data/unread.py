"""Cells that hold something, such as <0.5 or -999, and yet no measured value."""

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Indices
from mapperlab.core.data.cells.spellings import BLANK_WORDS
from mapperlab.core.data.columns.draft import Draft
from mapperlab.core.data.sheet import cell_texts


def unread_cells(draft: Draft) -> tuple[Indices | None, tuple[str, ...]]:
    """For `Table.unread` and `Table.unread_texts`. A plain blank, such as NA, is not kept."""
    found = []
    # A column's minimum is NaN if it has any blank.
    for position in np.flatnonzero(np.isnan(draft.values.min(axis=0))).tolist():
        cells, rows = draft.sheet.cells[position], np.isnan(draft.values[:, position]).nonzero()[0]
        if cells.null_count() == len(rows):
            continue
        texts = cell_texts(cells.gather(rows)).str.strip_chars()
        is_kept = ~texts.str.to_lowercase().is_in(list(BLANK_WORDS))
        columns = {"row": rows, "position": np.full(len(rows), position), "text": texts}
        found.append(pl.DataFrame(columns).filter(is_kept))
    if not sum(map(len, found)):
        return None, ()
    frame = pl.concat(found)
    coded = frame.with_columns(pl.col("text").rank("dense") - 1).cast(pl.Int32)
    return coded.to_numpy(order="c"), tuple(frame["text"].unique().sort())
