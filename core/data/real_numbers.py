"""A Python caller's values as numbers, with the meaning that they would have in a table."""

import sys
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.frames import as_table

_SECOND = np.timedelta64(1, "s")


def real_numbers(values: Any, refusal: str) -> Floats:
    """A new array, with NaN for every kind of blank. `refusal` is the message for anything else.

    Dates become seconds since 1970, durations seconds, and categories their codes.
    """
    try:
        if np.ma.isMaskedArray(values):
            present = ~np.ma.getmaskarray(values)
            numbers = np.full(values.shape, np.nan)
            numbers[present] = _numbers(np.asarray(values)[present])
            return numbers
        ranks = _ranks_of_ordered_words(values)
        return _numbers(np.asarray(values)) if ranks is None else ranks
    except (TypeError, ValueError, OverflowError):
        raise SettingError(refusal) from None


def is_blank(cell: Any) -> bool:
    # Only NaN and NaT differ from themselves.
    return cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None) or cell != cell


def _ranks_of_ordered_words(values: Any) -> Floats | None:
    """An ordered categorical of pandas, or an Enum of polars, keeps the order that it declares."""
    dtype: Any = getattr(values, "dtype", None)
    if getattr(dtype, "ordered", False) and dtype.categories.dtype.kind == "O":
        codes = getattr(values, "array", values).codes
        return np.where(codes < 0, np.nan, codes)
    if type(dtype).__name__ == "Enum":
        return np.array(values.to_physical(), np.float64)
    return None


def _numbers(array: np.ndarray) -> Floats:
    if array.dtype.kind in "biuf":
        return array.astype(np.float64)
    if array.dtype.kind in "Mm":
        durations = array - np.datetime64(0, "s") if array.dtype.kind == "M" else array
        return np.asarray(durations / _SECOND, np.float64)
    cells = [None if is_blank(cell) else cell for cell in array.ravel().tolist()]
    if not any(isinstance(cell, str) for cell in cells):
        return np.array([_number(cell) for cell in cells]).reshape(array.shape)
    with suppress(ValueError):
        return np.array(cells, np.float64).reshape(array.shape)
    table = as_table({"value": np.array(cells, object)})
    (column,) = table.columns
    if column.levels is not None and column.kind != "category":
        raise TypeError("Free text has no order.")
    return table.values[:].reshape(array.shape)


def _number(cell: Any) -> float:
    if isinstance(cell, datetime):
        return (cell if cell.tzinfo else cell.replace(tzinfo=UTC)).timestamp()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, date | np.datetime64 | np.timedelta64):
        return float(_numbers(np.array(np.datetime64(cell) if isinstance(cell, date) else cell)))
    return np.nan if cell is None else float(cell)
