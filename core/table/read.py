"""The one reader behind the page, the command and Python."""

from os import PathLike
from pathlib import Path

import polars as pl

from mapperlab.core.table.formats.frame import frame_sheet
from mapperlab.core.table.interpret import interpret
from mapperlab.core.table.model import Table
from mapperlab.core.table.options import DEFAULT_OPTIONS, ReadOptions


def read_table(path: str | PathLike[str], options: ReadOptions = DEFAULT_OPTIONS) -> Table:
    frame = pl.read_csv(Path(path).read_bytes(), infer_schema_length=None, null_values="NA")
    return interpret(frame_sheet(frame), options)
