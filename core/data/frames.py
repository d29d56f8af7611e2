"""A table from what a Python caller passes: a path, an open file, an array, a frame or AnnData."""

from io import IOBase
from os import PathLike
from typing import IO, Any, cast

from mapperlab.core.base.read_options import DEFAULT_OPTIONS, ReadOptions
from mapperlab.core.data.formats.in_memory import table_of
from mapperlab.core.data.table import Table


def as_table(data: Any, options: ReadOptions = DEFAULT_OPTIONS) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | PathLike | IOBase):
        from mapperlab.core.data.read import read_table

        return read_table(cast("str | IO[Any]", data), options)
    if is_anndata(data):
        from mapperlab.core.data.formats.anndata import anndata_table

        return anndata_table(data, options)
    return table_of(data, options)


def is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("obs_names", "var_names", "layers"))
