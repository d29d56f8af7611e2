"""Tables from what a Python caller holds: arrays, nested lists and data frames."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mapperlab.core.base.errors import TableError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.sparse_values import SparseValues
from mapperlab.core.data.table import Column, Table, plain_names


def table_of(data: Any, options: ReadOptions) -> Table:
    """`data` as a table. An array of finite float64 is used in place, and never changed."""
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        data = {name: [row.get(name) for row in data] for name in names}
    library = type(data).__module__.partition(".")[0]
    is_columns = isinstance(data, dict) and library != "scipy"
    if library == "polars" or is_columns or hasattr(data, "iloc"):
        return _frame_table(data, options)
    if _stays_sparse(data, options):
        cells = SparseValues.of(data.T if options.transpose else data)
        return Table(_number_columns(cells.shape[1]), cells, bare=True)
    array = _as_array(data)
    if array.dtype.kind not in "biuf" or options.kind or options.blank or options.transpose:
        return _frame_table(array, options)
    values = array.astype(np.float64, copy=False)
    table = Table(_number_columns(values.shape[1]), values, bare=True)
    if table.is_in_range or not np.isinf(values).any():
        return table
    return replace(table, values=np.where(np.isinf(values), np.nan, values))


def _frame_table(data: Any, options: ReadOptions) -> Table:
    # Polars takes a while to import, and an array of numbers does without it.
    from mapperlab.core.data.formats.frame import frame_sheet
    from mapperlab.core.data.interpret import interpret

    return interpret(frame_sheet(data), options)


def _as_array(data: Any) -> np.ndarray:
    if hasattr(data, "toarray"):
        check_shape(data.shape[0], data.shape[-1])
        data = data.toarray()
    elif hasattr(data, "filled") and data.dtype.kind in "biuf":
        data = data.astype(np.float64).filled(np.nan)
    try:
        array = np.asarray(data)
    except ValueError:
        raise TableError(
            "The rows differ in length; give each the same number of values."
        ) from None
    if array.dtype.kind == "O":  # Lists of numbers with `None` for a blank arrive as objects.
        with suppress(TypeError, ValueError, OverflowError):
            array = array.astype(np.float64)
    if array.ndim not in (1, 2):
        got = f"an array of shape {array.shape}" if array.ndim else f"a {type(data).__name__}"
        raise TableError(f"Give the points as rows by columns, or as a data frame; got {got}.")
    if not array.size:
        raise TableError(f"The array is empty: its shape is {array.shape}.")
    if array.dtype.kind == "c":
        raise TableError("The array is complex; give its real and imaginary parts as columns.")
    array = array[:, None] if array.ndim == 1 else array
    check_shape(*array.shape)
    return array


def _stays_sparse(data: Any, options: ReadOptions) -> bool:
    """Any other sparse matrix is read, or refused, as an array is."""
    if not hasattr(data, "tocoo") or options.kind or options.blank:
        return False
    return len(data.shape) == 2 and all(data.shape) and data.dtype.kind in "biuf"


@lru_cache(maxsize=8)
def _number_columns(count: int) -> tuple[Column, ...]:
    return tuple(Column(name, "number") for name in plain_names(range(count)))
