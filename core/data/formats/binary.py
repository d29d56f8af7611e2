"""Parquet and NumPy files. Each states its shape, which is checked before anything is unpacked."""

import io
import math
import tokenize
from dataclasses import replace

import numpy as np
import polars as pl

from mapperlab.core.base.errors import MapperLabError, TableError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.formats.frame import frame_sheet
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.formats.in_memory import table_of
from mapperlab.core.data.formats.source import damaged
from mapperlab.core.data.interpret import interpret
from mapperlab.core.data.table import Table

_PANDAS_INDEX = "__index_level_0__"


def parquet_table(data: bytes, options: ReadOptions) -> Table:
    # On some damage polars prints a panic, or aborts, which would end a server for everyone.
    frame = parse_in_worker("Parquet file", _parquet_frame, data)
    sheet = frame_sheet(frame)
    if _PANDAS_INDEX in sheet.names:
        position = sheet.names.index(_PANDAS_INDEX)
        del sheet.names[position]
        sheet.names.insert(0, "")
        sheet.cells.insert(0, sheet.cells.pop(position))
    sheet.reading["format"] = "parquet"
    return interpret(sheet, options)


def _parquet_frame(data: bytes) -> pl.DataFrame:
    scan = pl.scan_parquet(data)
    limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    return scan.collect()


def npy_table(data: bytes, options: ReadOptions) -> Table:
    table = table_of(_npy_array(data), options)
    return replace(table, reading={**table.reading, "format": "npy"})


def _npy_array(data: bytes) -> np.ndarray:
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise TableError(
                "The .npy file holds Python objects (a pickle), which are never loaded."
                " Save the array with a numeric dtype."
            )
        limits.check_shape(math.prod(shape[:1]), math.prod(shape[1:]))
        if math.prod(shape) * dtype.itemsize > len(data) - stream.tell():
            raise EOFError("it ends before its last value")
        return np.asarray(np.load(io.BytesIO(data), allow_pickle=False))
    except MapperLabError:
        raise
    except (ValueError, EOFError, TypeError, SyntaxError, tokenize.TokenError) as error:
        raise damaged(".npy file", error) from None
