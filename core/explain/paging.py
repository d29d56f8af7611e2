"""Rows in the order of a column, to be shown a page at a time."""

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.table.model import Table


def sorted_rows(table: Table, name: str, descending: bool = False) -> Indices:
    """All rows. Words go alphabetically, equal values keep the table's order, blanks come last."""
    keys = _sort_keys(table, name)
    return np.argsort(-keys if descending else keys, kind="stable").astype(np.int32)


def _sort_keys(table: Table, name: str) -> Floats:
    levels, values = table.column(name).levels, table.column_values(name)
    if levels is None:
        return values
    words = [level.casefold() for level in levels]
    ranks = np.full(len(words) + 1, np.nan)
    ranks[sorted(range(len(words)), key=words.__getitem__)] = np.arange(len(words))
    return ranks[np.nan_to_num(values, nan=len(words)).astype(np.intp)]
