"""The table's rows as CSV, with where each went in the graph."""

import codecs
import io
import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from mapperlab.core.analysis.placing.placement import REASONS, Placement
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.data.names import unique_names
from mapperlab.core.data.table import DAY_SECONDS, Column, Table
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import DROPPED_BECAUSE, Fate, Graph

# What a spreadsheet would run. A plain number with a sign is no formula.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)([\t\r\n]|\s*[-+=@＝＋－＠])")
# Where lists are separated by semicolons, a spreadsheet also starts cells inside our quotes.
_INNER_FORMULA = re.compile(r'(?<=[;\r\n])(?="*([=@]|[-+][^;\r\n]*[(|]))')


def rows_csv(pipeline: Pipeline, extras: Extras) -> bytes:
    """Each row once: those of the selection, or else all, the dropped ones included."""
    table, graph = pipeline.table, pipeline.graph
    rows = np.arange(table.row_count, dtype=np.int32)
    chosen = slice(None) if extras.selection is None else extras.selection
    rows, values = rows[chosen], table.values[chosen]
    ours = {
        "row": pl.Series(table.source_rows(rows)),
        **({} if table.lines is None else {"line": pl.Series(table.lines[rows])}),
        "nodes": _labels_by_row(graph, np.arange(graph.node_count), rows),
        # A row lies in several components only where light edges were left out.
        "component": _labels_by_row(graph, graph.component_of, rows),
        "groups": _group_names(extras.groups, rows),
        "dropped": pl.Series([DROPPED_BECAUSE.get(fate) for fate in Fate]).gather(
            graph.fates[rows]
        ),
        **{name: _numbers(pipeline.lens_values(name)[rows]) for name in pipeline.computed_lenses},
    }
    return _beside_cells(ours, table, rows, values)


def placed_csv(placement: Placement) -> bytes:
    """Each new row, with its nodes or the reason why it has none."""
    table, rows = placement.table, np.arange(len(placement), dtype=np.int32)
    ours = {
        "row": pl.Series(table.source_rows(rows)),
        **({} if table.lines is None else {"line": pl.Series(table.lines)}),
        "nodes": _listed_by_row(placement.membership),
        "unplaced": pl.Series(REASONS).gather(placement.fates),
        "nearest_row": pl.Series(placement.nearest).replace(-1, None),
        "distance": _numbers(placement.distances),
    }
    return _beside_cells(ours, table, rows, table.values[:])


def _beside_cells(ours: dict[str, pl.Series], table: Table, rows: Indices, values: Floats) -> bytes:
    # The user's columns keep their names; ours give way.
    names = unique_names([*map(as_text, table.names), *ours])
    count = len(table.columns)
    frame = pl.DataFrame(dict(zip(names[count:], ours.values(), strict=True)))
    cells = _cells(table.columns, values, names[:count])
    return csv_bytes(frame.hstack(_with_unread(cells, table, rows)))


def as_text(text: str) -> str:
    """An apostrophe before text that a spreadsheet would take for a formula."""
    text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def csv_bytes(frame: pl.DataFrame) -> bytes:
    frame.write_csv(written := io.BytesIO())
    contents = written.getvalue()
    # Excel needs the mark to read UTF-8, and some other programs trip over it.
    return contents if contents.isascii() else codecs.BOM_UTF8 + contents


def _cells(columns: Sequence[Column], values: Floats, names: list[str]) -> pl.DataFrame:
    """Made in one call, since a table may have thousands of columns."""
    frame = pl.DataFrame(values, names, orient="row", nan_to_null=True)
    whole = np.flatnonzero(_are_whole(values)).tolist()
    texts = []
    for column, cells, name in zip(columns, values.T, names, strict=True):
        if column.levels is not None:
            texts.append(_words(column.levels, cells).alias(name))
        elif column.kind == "date":
            texts.append(_dates(cells).alias(name))
    return frame.with_columns(pl.nth(whole).cast(pl.Int64)).with_columns(texts)


def _with_unread(cells: pl.DataFrame, table: Table, rows: Indices) -> pl.DataFrame:
    """Put back what the file held where a cell, such as <0.5, counts as missing."""
    if table.unread is None:
        return cells
    texts = pl.Series([as_text(text) for text in table.unread_texts])
    numbers = pl.Series(table.source_rows(rows))
    unread = pl.DataFrame(table.unread, ["row", "position", "code"], orient="row")
    restored = []
    for (position,), own in unread.group_by("position"):
        held = numbers.replace_strict(own["row"], texts.gather(own["code"]), default=None)
        restored.append(cells.to_series(position).cast(pl.String).fill_null(held))
    return cells.with_columns(restored)


def _dates(seconds: Floats) -> pl.Series:
    moments = pl.Series(np.rint(seconds * 1e6), nan_to_null=True).cast(pl.Int64)
    whole_days = not np.nan_to_num(seconds % DAY_SECONDS).any()
    return moments.cast(pl.Datetime("us")).dt.to_string("%F" if whole_days else "%F %T%.f")


def _words(levels: Sequence[str], codes: Floats) -> pl.Series:
    texts = pl.Series([as_text(level) for level in levels], dtype=pl.String)
    return texts.gather(pl.Series(codes, nan_to_null=True).cast(pl.Int64))


def _numbers(values: Floats) -> pl.Series:
    numbers = pl.Series(np.ascontiguousarray(values), nan_to_null=True)
    return numbers.cast(pl.Int64) if _are_whole(values) else numbers


def _are_whole(values: Floats) -> Mask:
    """For each column, whether integers hold it exactly."""
    is_inexact = (values != np.rint(values)) & ~np.isnan(values)
    largest = np.fmax(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
    return np.asarray(~is_inexact.any(axis=0) & (largest <= 2**53))


def _labels_by_row(graph: Graph, labels: np.ndarray, rows: Indices) -> pl.Series:
    """The distinct `labels` of each row's nodes, in order and parted by spaces."""
    members, count = graph.memberships.members, int(labels.max(initial=0)) + 1
    pairs = (members, labels[graph.memberships.owners])
    marks = np.ones(len(members), np.bool_)
    return _listed_by_row(sparse.csr_array((marks, pairs), (graph.row_count, count))[rows])


def _listed_by_row(held: sparse.csr_array) -> pl.Series:
    # Joined as one text and cut at each row's end, which is several times faster than grouping.
    is_filled = np.diff(held.indptr) > 0
    codes = 2 * held.indices.astype(np.int64)
    codes[held.indptr[1:][is_filled] - 1] += 1
    words = pl.Series([f"{label}{end}" for label in range(held.shape[1]) for end in " ,"])
    lists: pl.Series = words.gather(codes).str.join("").str.split(",")[0]
    return lists.gather(pl.Series(np.cumsum(is_filled) - 1).set(pl.Series(~is_filled), None))


def _group_names(groups: Mapping[str, Mask], rows: Indices) -> pl.Series:
    if not groups:
        return pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    held = [
        pl.when(pl.Series(mask[rows])).then(pl.lit(as_text(name))) for name, mask in groups.items()
    ]
    joined = pl.select(pl.concat_str(held, separator=" | ", ignore_nulls=True)).to_series()
    return joined.replace("", None)
