"""The files of SPSS and Stata, whose codes have labels. They are read by pyreadstat."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.formats.annotated import interpret_declared
from mapperlab.core.data.formats.frame import as_category, frame_sheet
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table

Labels = Mapping[Any, str]


def spss_table(data: bytes, options: ReadOptions) -> Table:
    return _table("SPSS", "read_sav", data, options)


def stata_table(data: bytes, options: ReadOptions) -> Table:
    return _table("Stata", "read_dta", data, options)


def _table(program: str, reader: str, data: bytes, options: ReadOptions) -> Table:
    frame, labels = parse_in_worker(f"{program} file", _parse, reader, data)
    partly = []
    for name, of_codes in labels.items():
        if f"{name}=number" in (options.kind or ()):
            continue
        codes = frame[name].drop_nulls().unique().to_list()
        if codes and all(code in of_codes for code in codes):
            frame = frame.with_columns(_labelled(frame[name], {c: of_codes[c] for c in codes}))
        elif any(code in of_codes for code in codes):
            partly.append(name)
    sheet = frame_sheet(frame)
    sheet.reading["format"] = program.lower()
    if partly:
        sheet.notes.append(
            f"Only some values have labels in {listed(partly)}, so the values are kept."
            " If one stands for a missing answer, name it under blank."
        )
    table = interpret_declared(sheet, options)
    # Codes give the labels an order, but regions or brands are coded too, and are no scale.
    return replace(table, columns=tuple(replace(each, ordinal=False) for each in table.columns))


def _labelled(codes: pl.Series, labels: Labels) -> pl.Series:
    """Codes that share a label stay apart."""
    uses = Counter(labels.values())
    words = {
        code: f"{label} ({str(code).removesuffix('.0')})" if uses[label] > 1 else label
        for code, label in labels.items()
    }
    return as_category(codes.replace_strict(words, default=None, return_dtype=pl.String), codes)


def _parse(reader: str, data: bytes) -> tuple[pl.DataFrame, dict[str, Labels]]:
    import pyreadstat

    # The labels come last, and the library would go on without them.
    if data.startswith(b"<stata_dta>") and b"</stata_dta>" not in data[-1000:]:
        raise EOFError("its end is missing")
    read = getattr(pyreadstat, reader)
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="polars")
    limits.check_shape(about.number_rows or 0, about.number_columns)
    # SPSS may leave the number of rows open. One row too many then shows that it is past a limit.
    most = min(limits.MAX_ROWS, limits.MAX_CELLS // max(about.number_columns, 1)) + 1
    row_limit = 0 if about.number_rows else most
    frame, about = read(io.BytesIO(data), row_limit=row_limit, output_format="polars")
    limits.check_shape(*frame.shape)
    return frame, about.variable_value_labels
