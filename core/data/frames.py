"""A table from whatever a Python caller passes: a path, an open file, an array or a frame."""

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
    return table_of(data, options)
