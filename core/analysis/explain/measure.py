"""Each column's statistics for two disjoint sets of rows, from one sort of each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.analysis.explain.samples import MEASURES, Measures, measure_sorted
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.kernel import kernel
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.data.sparse_values import SparseValues, Values

_BLOCK_CELLS = 1 << 17
_CACHE_LINE = 8


def measure_columns(
    values: Values, columns: Indices, categorical: Mask, first: Mask, second: Mask
) -> Measures:
    """`levels` is 0 for a column measured as a quantity; `p` is set only by Fisher's test."""
    rows = np.flatnonzero(first | second)
    in_first = first[rows]
    split = int(in_first.sum())
    before = np.cumsum(in_first)
    slots = np.where(in_first, before - 1, split + np.arange(len(rows)) - before)
    width = max(_CACHE_LINE, _BLOCK_CELLS // len(rows))

    def measured(source: Any, columns: Indices, categorical: Mask) -> Measures:
        blocks = [
            (columns[start : start + width], categorical[start : start + width])
            for start in range(0, len(columns), width)
        ]
        parts = map_tasks(_measure_block, (source, rows, slots, split), blocks)
        return np.concatenate([np.empty(0, MEASURES), *parts])

    if not isinstance(values, SparseValues):
        return measured(values, columns, categorical)
    measures, places = np.empty(len(columns), MEASURES), values.slots[columns]
    stored, by_column = places >= 0, values.matrix[rows[np.argsort(slots)]].tocsc()
    by_column.data[np.isnan(by_column.data)] = np.inf
    measures[stored] = measured(by_column, places[stored], categorical[stored])
    measures[~stored] = measured(values.dense, ~places[~stored], categorical[~stored])
    return measures


def _measure_block(
    shared: tuple[Any, NDArray[np.intp], NDArray[np.intp], int], item: tuple[Indices, Mask]
) -> Measures:
    """`values` is the table's array, or a sparse matrix that holds only `rows`, in their slots."""
    values, rows, slots, split = shared
    columns, categorical = item
    if isinstance(values, np.ndarray):
        block = np.empty((len(columns), len(rows)))
        _gather(values, rows, slots, columns, block)
    else:
        block = values[:, columns].T.astype(np.float64).toarray()
    block[:, :split].sort()
    block[:, split:].sort()
    measures = np.zeros(len(columns), MEASURES)
    for field in MEASURES.names or ():
        if measures[field].dtype.kind == "f":
            measures[field] = np.nan
    measure_sorted(block, split, categorical, measures)
    return measures


@kernel
def _gather(
    values: Floats, rows: NDArray[np.intp], slots: NDArray[np.intp], columns: Indices, out: Floats
) -> None:
    for i in range(len(rows)):
        row, slot = np.uint64(rows[i]), np.uint64(slots[i])
        for j in range(len(columns)):
            value = values[row, np.uint64(columns[j])]
            out[j, slot] = value if abs(value) < np.inf else np.inf
