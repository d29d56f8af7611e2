"""Each column's statistics for two disjoint sets of rows, from one sort of each."""

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.analysis.explain.samples import MEASURES, Measures, measure_sorted
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.kernel import kernel
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.data.sparse_values import Values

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
    blocks = [
        (columns[start : start + width], categorical[start : start + width])
        for start in range(0, len(columns), width)
    ]
    parts = map_tasks(_measure_block, (values, rows, slots, split), blocks)
    return np.concatenate([np.empty(0, MEASURES), *parts])


def _measure_block(
    shared: tuple[Values, NDArray[np.intp], NDArray[np.intp], int], item: tuple[Indices, Mask]
) -> Measures:
    values, rows, slots, split = shared
    columns, categorical = item
    block = np.empty((len(columns), len(rows)))
    if not isinstance(values, np.ndarray):
        values, columns = values[:, columns], np.arange(len(columns), dtype=np.int32)
    _gather(values, rows, slots, columns, block)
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
