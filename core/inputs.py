"""What a Python caller passes as points, lenses and rows, matched to the rows of one table."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.errors import SettingError
from mapperlab.core.real_numbers import is_blank, real_numbers
from mapperlab.core.table.frames import as_table
from mapperlab.core.table.model import Table
from mapperlab.core.table.options import DEFAULT_OPTIONS, ReadOptions

_ONLY_FOR_FILES = ("separator", "header", "skip_rows", "encoding", "sheet")
_LENS_RULE = (
    "lens must be one or two names of lenses or columns, or for each row a real number, a date, "
    "a duration or a category."
)
_BY_POSITION = "To go by position instead, pass its .to_numpy()."


@dataclass(frozen=True, eq=False)
class Inputs:
    """`index` is the pandas index of the table's rows, if they came with one.

    `lens` names the lenses, and `arrays` holds a copy of those that were passed as values.
    A `borrowed` table may share its memory with an array that the caller can still change.
    """

    table: Table
    index: Any = None
    lens: tuple[str, ...] = ()
    arrays: Mapping[str, Floats] = field(default_factory=dict)
    borrowed: bool = False

    def owned(self) -> "Inputs":
        """The same inputs, out of reach of the caller's later changes."""
        if not self.borrowed:
            return self
        table = replace(self.table, values=self.table.values.copy())
        return replace(self, table=table, borrowed=False)


def read_inputs(points: Any, lens: Any, settings: Mapping[str, Any]) -> Inputs:
    table = _table(points, settings)
    index = None
    if hasattr(points, "iloc"):
        labels = points.axes[-1] if table.overrides.get("transpose") else points.index
        index = labels if len(labels) == table.row_count else None
    names, arrays = [], {}
    for number, item in enumerate(_lens_items(lens), start=1):
        name = item if isinstance(item, str) else f"lens {number}"
        if not isinstance(item, str):
            while name in table.positions:
                name += "*"
            arrays[name] = _lens_values(item, table.row_count, index)
        names.append(name)
    borrowed = table.bare and not isinstance(points, Table | str | PathLike | list | tuple)
    return Inputs(table, index, tuple(names), arrays, borrowed)


def by_position(rows: Any, index: Any, name: str) -> Any:
    """Rows as row numbers or a plain mask, where pandas gave them by the labels of `index`."""
    if isinstance(rows, set | frozenset):
        return list(rows)
    if _is_mask(rows):
        # As in pandas and polars, a row whose condition is unknown is not selected.
        return real_numbers(_aligned(rows, index, name), f"{name} is no mask.") == 1
    if _is_pandas_index(rows):
        return _positions_of(rows, index, name)
    if hasattr(rows, "iloc") and index is not None and not _counts_from_zero(index):
        raise SettingError(
            f"{name} holds values that could be row numbers or labels of the frame's index. "
            "Pass pandas.Index(…) for labels, .to_numpy() for row numbers, or a boolean mask."
        )
    return rows.compressed() if np.ma.isMaskedArray(rows) else rows


def _table(points: Any, settings: Mapping[str, Any]) -> Table:
    given = {name: value for name, value in settings.items() if name in ReadOptions.model_fields}
    options = ReadOptions.parse(given) if given else DEFAULT_OPTIONS
    changed = options.model_dump(mode="json", exclude_defaults=True) if given else {}
    if not changed or isinstance(points, str | PathLike):
        return as_table(points, options)
    if isinstance(points, Table):
        for name, value in changed.items():
            if points.overrides.get(name) != value:
                raise SettingError(
                    f"{name} says how to read a file, and this table is already read. "
                    "Give it to read_table, or pass the file's path."
                )
        return points
    for name in changed:
        if name in _ONLY_FOR_FILES:
            raise SettingError(f"{name} applies to a file, and not to an array or a data frame.")
    if options.transpose and isinstance(points, np.ndarray) and points.dtype.kind in "biuf":
        # Turned here, its columns stay coordinates, as those of any array of numbers are.
        points, options = points.T, options.replace(transpose=False)
    return replace(as_table(points, options), overrides=changed)


def _lens_items(lens: Any) -> list[Any]:
    if lens is None:
        return []
    if isinstance(lens, str):
        return [lens]
    if isinstance(lens, list | tuple) and (
        all(isinstance(item, str) for item in lens)
        or (len(lens) <= 2 and all(map(_is_one_lens, lens)))
    ):
        return list(lens)
    shape = getattr(lens, "shape", None)
    if shape is None:
        lens = real_numbers(lens, _LENS_RULE)
        shape = lens.shape
    if len(shape) != 2 or not 1 <= shape[1] <= 2:
        return [lens]
    # Column by column, because each column of a frame has a type of its own.
    columns = getattr(lens, "iloc", lens)
    return [columns[:, position] for position in range(shape[1])]


def _is_one_lens(item: Any) -> bool:
    """A short plain list is instead one row's values under the lenses."""
    if isinstance(item, list | tuple):
        return len(item) > 2
    return isinstance(item, str) or np.ndim(item) == 1


def _lens_values(item: Any, row_count: int, index: Any) -> Floats:
    values = real_numbers(_aligned(item, index, "lens"), _LENS_RULE)
    if values.shape not in ((row_count,), (row_count, 1)):
        raise SettingError(
            f"lens must have one or two values for each of the {row_count:,} rows; "
            f"got shape {values.shape}."
        )
    return values.reshape(row_count)


def _aligned(values: Any, index: Any, name: str) -> Any:
    """A Series in the order of the frame's index. Without both indexes, positions count."""
    if index is None or not hasattr(values, "iloc") or values.index.equals(index):
        return values
    if not values.index.is_unique:
        raise SettingError(
            f"The index of {name} differs from the frame's and repeats labels, so its rows cannot "
            f"be matched. {_BY_POSITION}"
        )
    positions = values.index.get_indexer(index)
    if (positions < 0).any():
        raise SettingError(
            f"The index of {name} lacks the label {index[positions < 0].tolist()[0]!r} of the "
            f"frame's index. {_BY_POSITION}"
        )
    return values.iloc[positions]


def _positions_of(labels: Any, index: Any, name: str) -> Any:
    if index is None:
        raise SettingError(
            f"{name} holds labels of a pandas index, and the points have no index. "
            f"Pass the frame as the points. {_BY_POSITION}"
        )
    positions, unknown = index.get_indexer_non_unique(labels)
    if len(unknown):
        label = labels[unknown].tolist()[0]
        raise SettingError(f"{name} has the label {label!r}, which the frame's index lacks.")
    if len(positions) > len(labels):
        raise SettingError(
            f"{name} has a label that the frame's index repeats, so it names no single row. "
            "Pass a boolean mask or row numbers."
        )
    return positions


def _is_mask(rows: Any) -> bool:
    cells = np.asarray(rows)
    if cells.dtype != object or cells.ndim != 1:
        return cells.dtype == np.bool_
    known = [cell for cell in cells.tolist() if not is_blank(cell)]
    return bool(known) and all(isinstance(cell, bool | np.bool_) for cell in known)


def _is_pandas_index(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Index)


def _counts_from_zero(index: Any) -> bool:
    return np.array_equal(index, np.arange(len(index)))
