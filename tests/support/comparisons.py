"""Small tables and graphs, written out by hand, for the tests of selecting and explaining."""

import numpy as np

from mapperlab.core.table.model import Column, Table


def table_of(**columns):
    """Lists of words become categories; None is missing."""
    made, values = [], []
    for name, cells in columns.items():
        if levels := sorted({cell for cell in cells if isinstance(cell, str)}):
            made.append(Column(name, "category", levels))
            values.append([np.nan if cell is None else levels.index(cell) for cell in cells])
        else:
            made.append(Column(name, "number"))
            values.append(np.array(cells, float))
    return Table(tuple(made), np.column_stack(values).astype(float))


def mask(size, rows):
    marked = np.zeros(size, bool)
    marked[list(rows)] = True
    return marked


def rows(marked):
    return np.flatnonzero(marked).tolist()
