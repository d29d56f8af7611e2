"""A table from what a Python caller passes: a path, an open file, an array, a frame or AnnData."""

import io
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.read_options import DEFAULT_OPTIONS, JOIN_OPTIONS, ReadOptions
from mapperlab.core.data.formats.in_memory import table_of
from mapperlab.core.data.orientation import with_orientation_noted
from mapperlab.core.data.table import Table

_ONLY_FOR_FILES = ("separator", "header", "skip_rows", "encoding", "sheet")
# What notes and scripts call annotations that came from no file.
_NAMELESS = "annotations.csv"


def as_table(data: Any, options: ReadOptions = DEFAULT_OPTIONS) -> Table:
    if isinstance(data, Table):
        return data
    if _is_file(data):
        from mapperlab.core.data.read import read_table

        return read_table(data, options)
    if is_anndata(data):
        from mapperlab.core.data.formats.anndata import anndata_table

        return anndata_table(data, options)
    return with_orientation_noted(table_of(data, options))


def is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("obs_names", "var_names", "layers"))


def table_as_told(data: Any, settings: Mapping[str, Any]) -> Table:
    """Under those `settings` that are options of reading. `join` may be all that `data` may be.

    Here `join` opens a path, so a visitor's address must never come this way.
    """
    given = {name: value for name, value in settings.items() if name in ReadOptions.model_fields}
    if not given:
        return as_table(data)
    if (sheet := given.get("join")) is not None:
        given["join"] = fspath(sheet) if isinstance(sheet, str | PathLike) else _NAMELESS
    options = ReadOptions.parse(given)
    if isinstance(data, Table) and "join" in data.overrides:
        if not isinstance(sheet, str | PathLike | None):
            raise SettingError("The table is already joined. Merge the annotations into one.")
        return _read(data, options)
    if options.join:
        from mapperlab.core.data.join import joined_table

        return joined_table(_reader(data), _reader(sheet), options.join, options)
    for name in JOIN_OPTIONS:
        if getattr(options, name):
            raise SettingError(f"{name} applies to a join. Name the annotations with join.")
    return _read(data, options)


def _is_file(data: Any) -> bool:
    return isinstance(data, str | PathLike) or callable(getattr(data, "read", None))


def _reader(data: Any) -> Callable[[ReadOptions], Table]:
    """An open file or a pipe can be read only once, so its content is kept."""
    from mapperlab.core.data.formats.source import load

    is_path = isinstance(data, str | PathLike)
    if not _is_file(data) or (is_path and not Path(data).is_fifo()):
        return partial(_read, data)
    content = load(Path(data) if is_path else data)[:]
    if not is_path and isinstance(data.read(0), str):
        return lambda options: _read(io.StringIO(content.decode()), options)
    return lambda options: _read(io.BytesIO(content), options)


def _read(data: Any, options: ReadOptions) -> Table:
    """An option that cannot apply to `data` is refused."""
    changed = options.model_dump(mode="json", exclude_defaults=True)
    if not changed or _is_file(data):
        return as_table(data, options)
    if isinstance(data, Table):
        for name, value in changed.items():
            if data.overrides.get(name) != value:
                raise SettingError(
                    f"{name} says how to read a file, and this table is already read. "
                    "Give it to read_table, or pass the file's path."
                )
        return data
    for name in changed:
        if name in _ONLY_FOR_FILES:
            raise SettingError(f"{name} applies to a file, and not to an array or a data frame.")
    if options.layer and not is_anndata(data):
        raise SettingError("layer applies to AnnData, and not to an array or a data frame.")
    if options.transpose and isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
        # Turned here, its columns stay coordinates, as those of any array of numbers are.
        data, options = data.T, options.replace(transpose=False)
    return replace(as_table(data, options), overrides=changed)
