"""JSON with an object for each row, on lines of their own or in one list, read by polars."""

import re

import polars as pl

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.formats.frame import frame_sheet
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.interpret import interpret
from mapperlab.core.data.sheet import Sheet
from mapperlab.core.data.table import Table

_STRING_OR_NOT_FINITE = re.compile(rb"""("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity""")


def json_lines_table(data: bytes, options: ReadOptions) -> Table:
    return interpret(parse_in_worker("JSON lines file", _parse, data), options)


def json_list_table(data: bytes, options: ReadOptions) -> Table:
    return interpret(parse_in_worker("JSON file", _parse_list, data), options)


def _parse_list(data: bytes) -> Sheet:
    sheet = frame_sheet(pl.read_json(_with_nulls(data), infer_schema_length=None))
    sheet.reading["format"] = "json"
    return sheet


def _parse(data: bytes) -> Sheet:
    lines = data.count(b"\n")
    limits.check_lines(lines, 1)
    data = _with_nulls(data)
    # Every line is looked at, or a key that first appears late would be lost.
    schema = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
    limits.check_lines(lines, len(schema))
    sheet = frame_sheet(pl.read_ndjson(data, schema=schema))
    sheet.reading["format"] = "jsonl"
    return sheet


def _with_nulls(data: bytes) -> bytes:
    """Python writes NaN and Infinity, which JSON lacks and polars refuses."""
    if b"NaN" not in data and b"Infinity" not in data:
        return data
    return _STRING_OR_NOT_FINITE.sub(lambda found: found[1] or b"null", data)
