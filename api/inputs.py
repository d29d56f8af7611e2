"""A Python caller's points, lenses, colours and rows, matched to the table's rows."""

import io
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypeVar

import numpy as np

from mapperlab.core.analysis.naming import named_groups
from mapperlab.core.analysis.placing.place import place
from mapperlab.core.analysis.placing.placement import Placement
from mapperlab.core.analysis.rowsets import as_mask
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import DEFAULT_LENS, Settings, SpaceSettings
from mapperlab.core.data.frames import as_table, is_anndata, table_as_told
from mapperlab.core.data.real_numbers import is_blank, real_numbers
from mapperlab.core.data.table import Table
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.clusters.estimator import seeded_clone

Stages = TypeVar("Stages", bound=Pipeline)

_LENS_RULE = (
    "lens must be one or two names of lenses or columns, functions or transformers; or for each "
    "row a real number, a date, a duration or a category."
)
_BY_POSITION = "To go by position instead, pass its .to_numpy()."


def pipeline_of_inputs(
    kind: type[Stages], points: Any, lens: Any, settings: Mapping[str, Any], copy: bool = False
) -> Stages:
    """With `copy`, the result is out of reach of the caller's later changes to an array."""
    table, given = table_as_told(points, settings), dict(settings)
    if given.get("join") is not None:
        given["join"] = table.overrides["join"]
    if copy and is_borrowed(table, points):
        table = replace(table, values=np.copy(table.values))
    index = _index_of(points, table)
    if hasattr(landmarks := given.get("landmarks"), "__array__"):
        rows = by_position(landmarks, index, "landmarks")
        is_mask = rows.shape == (table.row_count,) and rows.dtype == bool
        given["landmarks"] = rows.nonzero()[0] if is_mask else rows
    colours = _colours(given, table.row_count, index)
    names, arrays = [], {}
    for number, item in enumerate(_lenses(lens, table, given), start=1):
        name = item if isinstance(item, str) else f"lens {number}"
        if not isinstance(item, str):
            while name in table.positions:
                name += "*"
            arrays[name] = _lens_values(item, table.row_count, index)
        names.append(name)
    parsed = Settings.parse(given | {"lens": names or None})
    return kind(table, parsed, arrays=arrays, index=index, colours=colours)


def place_rows(pipeline: Pipeline, rows: Any, reading: Mapping[str, Any]) -> Placement:
    """What the graph's table was told about its cells applies to `rows` too, where it can."""
    if unknown := [name for name in reading if name not in ReadOptions.model_fields]:
        raise SettingError(f"New rows take the graph's settings, so {unknown[0]} cannot be given.")
    if hasattr(rows, "read") and not hasattr(rows, "iloc"):  # It may be read twice.
        content = rows.read()
        rows = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)

    def read(options: Mapping[str, Any]) -> Table:
        if isinstance(rows, io.IOBase):
            rows.seek(0)
        elif isinstance(rows, Table):
            options = {}
        elif not (isinstance(rows, str | PathLike) or is_anndata(rows)):
            options = {name: value for name, value in options.items() if name != "layer"}
        return table_as_told(rows, {**options, **reading})

    placement = place(pipeline, read)
    return replace(placement, labels=_index_of(rows, placement.table))


def _index_of(points: Any, table: Table) -> Any:
    if not (hasattr(points, "iloc") or is_anndata(points)):
        return None
    axes = (points.obs_names, points.var_names) if is_anndata(points) else points.axes
    labels = axes[-1] if table.overrides.get("transpose") else axes[0]
    return labels if len(labels) == table.row_count else None


def with_picture(pipeline: Pipeline, settings: dict[str, Any]) -> Pipeline:
    """The same graph, drawn under other picture settings."""
    if not settings:
        return pipeline
    recoloured = "color" in settings
    colours = _colours(settings, pipeline.table.row_count, pipeline.index)
    return pipeline.redrawn(settings, colours if recoloured else pipeline.colours)


def groups_of_inputs(pipeline: Pipeline, groups: Any) -> dict[str, Mask]:
    """From rows by name, or from a list of rows that are to be named."""
    if not isinstance(groups, Mapping | list | tuple) or any(
        map(np.isscalar, groups.values() if isinstance(groups, Mapping) else groups)
    ):
        raise SettingError('groups must be like {"name": rows, …} or [rows, …].')
    names = map(str, groups) if isinstance(groups, Mapping) else [None] * len(groups)
    masks = (
        as_mask(by_position(rows, pipeline.index, "groups"), pipeline.table.row_count)
        for rows in (groups.values() if isinstance(groups, Mapping) else groups)
    )
    return named_groups(pipeline.table, zip(names, masks, strict=True))


def picks_of_inputs(pipeline: Pipeline, picked_by: str | Collection[str]) -> list[str]:
    names = [picked_by] if isinstance(picked_by, str) else picked_by
    return [pipeline.table.column(name).name for name in names]


def is_borrowed(table: Table, points: Any) -> bool:
    """Whether the table may share its memory with an array that the caller can still change."""
    is_array = table.bare and isinstance(table.values, np.ndarray)
    return is_array and not isinstance(points, Table | str | PathLike | list | tuple)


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


def _colours(settings: dict[str, Any], row_count: int, index: Any) -> Table | None:
    """A colour that was given as values leaves `settings`, and is read as a column would be."""
    values = settings.get("color")
    if values is None or isinstance(values, str):
        return None
    settings["color"], values = None, _aligned(values, index, "color")
    if np.shape(values) not in ((row_count,), (row_count, 1)):
        raise SettingError(
            f"color must be a name, or one value for each of the {row_count:,} rows; "
            f"got shape {np.shape(values)}."
        )
    name = getattr(values, "name", None) or "color"
    if hasattr(values, "categories"):  # As an array it would lose its kind.
        values = sys.modules["pandas"].Series(values)
    table = as_table(values if hasattr(values, "to_frame") else np.asanyarray(values))
    # The labels of a Series, if they say anything, are read as a first column.
    return Table((replace(table.columns[-1], name=str(name)),), table.values[:, -1:].copy())


def _lenses(lens: Any, table: Table, settings: Mapping[str, Any]) -> Iterator[Any]:
    """Each lens as a name or as values. A function or a transformer may give two."""
    for item in _lens_items(lens):
        if not _is_computed(item):
            yield item
            continue
        space = {name: settings.get(name) for name in (*SpaceSettings.model_fields, "seed")}
        # Under a lens nothing is transformed or reduced unasked, as it would be with these alone.
        stages = Pipeline(table, Settings.parse(space | {"lens": DEFAULT_LENS}))
        points = stages.points
        # A copy, because the function may change what it is given.
        rows = np.array(points.coordinates if points.dimension else points.distances)
        if hasattr(item, "fit_transform"):
            item = seeded_clone(item, stages.given.seed, "lens").fit_transform
        values = real_numbers(item(rows), _LENS_RULE)
        if values.shape not in ((len(rows),), (len(rows), 1), (len(rows), 2)):
            raise SettingError(
                f"The lens must give one or two values for each of the {len(rows):,} usable rows; "
                f"got shape {values.shape}."
            )
        yield from stages.by_row(values.reshape(len(rows), -1)).T


def _is_computed(lens: Any) -> bool:
    return callable(lens) or hasattr(lens, "fit_transform")


def _lens_items(lens: Any) -> list[Any]:
    if lens is None:
        return []
    if isinstance(lens, str) or _is_computed(lens):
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
    return isinstance(item, str) or _is_computed(item) or np.ndim(item) == 1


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
