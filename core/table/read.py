"""The one reader behind the page, the command and Python."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from mapperlab.core.table.formats.binary import npy_array, parquet_sheet
from mapperlab.core.table.formats.delimited import delimited_sheet
from mapperlab.core.table.formats.source import load
from mapperlab.core.table.frames import as_table
from mapperlab.core.table.interpret import interpret
from mapperlab.core.table.model import Table
from mapperlab.core.table.options import DEFAULT_OPTIONS, ReadOptions


def read_table(
    path: str | PathLike[str], options: ReadOptions = DEFAULT_OPTIONS, **overrides: object
) -> Table:
    """Read a file, whose format is told from its content and not from its name.

    Keywords override how: `separator`, `decimal`, `header`, `skip_rows`, `encoding`, `sheet`,
    `date_order`, `blank`, `kind` and `transpose`.
    """
    options = options.replace(**overrides) if overrides else options
    changed = options.model_dump(
        mode="json", include=set(ReadOptions.model_fields), exclude_defaults=True
    )
    return replace(_read(Path(path), options), overrides=changed)


def _read(path: Path, options: ReadOptions) -> Table:
    data, form = load(path)
    if form == "npy":
        table = as_table(npy_array(data[:]), options)
        return replace(table, reading={**table.reading, "format": "npy"})
    if form == "text":
        sheet = delimited_sheet(data, path, options)
    elif form == "parquet":
        sheet = parquet_sheet(data[:])
    else:
        from mapperlab.core.table.formats.workbook import workbook_sheet

        sheet = workbook_sheet(data[:], options)
    del data
    return interpret(sheet, options)
