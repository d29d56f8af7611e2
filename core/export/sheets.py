"""The table's rows as CSV, with where each went in the graph."""

import codecs
import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from mapperlab.core.arrays import Floats, Indices, Mask
from mapperlab.core.explain.paging import REASONS
from mapperlab.core.export.extras import Extras
from mapperlab.core.graph import Fate, Graph
from mapperlab.core.lenses.registry import LENSES
from mapperlab.core.pipeline import Pipeline
from mapperlab.core.table.model import DAY_SECONDS, Column
from mapperlab.core.table.names import unique_names

# What a spreadsheet would run. A plain number with a sign is no formula.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)([\t\r\n]|\s*[-+=@＝＋－＠])")
# Where lists are separated by semicolons, a spreadsheet also starts cells inside our quotes.
_INNER_FORMULA = re.compile(r'(?<=[;\r\n])(?="*([=@]|[-+][^;\r\n]*[(|]))')


def rows_csv(pipeline: Pipeline, extras: Extras) -> bytes:
    """Each row once: those of the selection, or else all, the dropped ones included."""
    table, graph = pipeline.table, pipeline.graph
    rows = np.arange(table.row_count, dtype=np.int32)
    values = table.values
    if extras.selection is not None:
        rows, values = rows[extras.selection], values[extras.selection]
    computed = [name for name in pipeline.lens_names if name in LENSES or name in pipeline.arrays]
    ours = {
        "row": pl.Series(table.source_rows(rows)),
        **({} if table.lines is None else {"line": pl.Series(table.lines[rows])}),
        **_memberships(graph, rows),
        "groups": _group_names(extras.groups, rows),
        "dropped": pl.Series([REASONS.get(fate) for fate in Fate]).gather(graph.fates[rows]),
        **{name: _numbers(pipeline.lens_values(name)[rows]) for name in computed},
    }
    theirs = [_cells(column, values[:, at]) for at, column in enumerate(table.columns)]
    # The user's columns keep their names; ours give way.
    names = unique_names([*map(as_text, table.names), *ours])
    columns = [*map(pl.Series.alias, [*theirs, *ours.values()], names)]
    return csv_bytes(pl.DataFrame(columns[len(theirs) :] + columns[: len(theirs)]))


def as_text(text: str) -> str:
    """An apostrophe before text that a spreadsheet would take for a formula."""
    text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def csv_bytes(frame: pl.DataFrame) -> bytes:
    contents = frame.write_csv().encode()
    # Excel needs the mark to read UTF-8, and some other programs trip over it.
    return contents if contents.isascii() else codecs.BOM_UTF8 + contents


def _cells(column: Column, values: Floats) -> pl.Series:
    if column.levels is not None:
        return _words(column.levels, values)
    if column.kind == "date":
        moments = pl.Series(np.rint(values * 1e6), nan_to_null=True).cast(pl.Int64)
        moments = moments.cast(pl.Datetime("us"))
        whole_days = not np.nan_to_num(values % DAY_SECONDS).any()
        return moments.dt.to_string("%F" if whole_days else "%F %T%.f")
    return _numbers(values)


def _words(levels: Sequence[str], codes: Floats) -> pl.Series:
    texts = pl.Series([as_text(level) for level in levels], dtype=pl.String)
    return texts.gather(pl.Series(codes, nan_to_null=True).cast(pl.Int64))


def _numbers(values: Floats) -> pl.Series:
    values = np.ascontiguousarray(values)
    numbers = pl.Series(values, nan_to_null=True)
    inexact = (np.abs(values - np.rint(values)) > 0) | (np.abs(values) > 2**53)
    return numbers if inexact.any() else numbers.cast(pl.Int64)


def _memberships(graph: Graph, rows: Indices) -> dict[str, pl.Series]:
    """A row lies in several components only where light edges were left out."""
    owners = graph.memberships.owners
    pairs = pl.DataFrame(
        {"row": graph.memberships.members, "nodes": owners, "component": graph.component_of[owners]}
    )
    lists = pairs.group_by("row").agg("nodes", pl.col("component").unique().sort())
    found = pl.DataFrame({"row": rows}).join(lists, "row", "left", maintain_order="left")
    return {
        name: found[name].cast(pl.List(pl.String)).list.join(" ") for name in ("nodes", "component")
    }


def _group_names(groups: Mapping[str, Mask], rows: Indices) -> pl.Series:
    if not groups:
        return pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    held = [
        pl.when(pl.Series(mask[rows])).then(pl.lit(as_text(name))) for name, mask in groups.items()
    ]
    joined = pl.select(pl.concat_str(held, separator=" | ", ignore_nulls=True)).to_series()
    return joined.replace("", None)
