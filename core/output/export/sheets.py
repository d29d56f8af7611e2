"""The table's rows as CSV, with where each went in the graph."""

import codecs
import io
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from mapperlab.core.analysis.placing.placement import REASONS, Placement
from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.data.limits import MAX_BYTES
from mapperlab.core.data.names import unique_names
from mapperlab.core.data.table import DAY_SECONDS, Column, Table
from mapperlab.core.geometry.points.classes import outside
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formulas import as_text
from mapperlab.core.output.export.group_cells import BETWEEN_GROUPS, name_text, picks_text
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import DROPPED_BECAUSE, Fate, Graph

# A cell takes at least a digit and a comma. Only a sparse table can have so many.
_MOST_CELLS = MAX_BYTES // 2
_BLOCK_CELLS = 30_000_000


def rows_csv(pipeline: Pipeline, extras: Extras) -> bytes:
    """Each row once: those of the selection, or else all, the dropped ones included."""
    return _rows_csv(pipeline, extras, np.arange(len(pipeline.table.columns)))


def rows_csv_without_measurements(pipeline: Pipeline, extras: Extras) -> bytes:
    """The same, without the columns that the distance was measured on."""
    kept = outside(pipeline.table, pipeline.points.columns)
    return _rows_csv(pipeline, extras, np.flatnonzero(kept))


def _rows_csv(pipeline: Pipeline, extras: Extras, positions: Counts) -> bytes:
    table, graph = pipeline.table, pipeline.graph
    rows = np.arange(table.row_count, dtype=np.int32)
    membership = graph.membership
    if extras.selection is not None:
        rows = rows[extras.selection]
        membership = membership[rows]
    ours = {
        "row": pl.Series(table.source_rows(rows)),
        **({} if table.lines is None else {"line": pl.Series(table.lines[rows])}),
        "nodes": _listed_by_row(membership),
        "component": _components_by_row(graph, membership),
        **_group_columns(extras, rows),
        "dropped": pl.Series([DROPPED_BECAUSE.get(fate) for fate in Fate]).gather(
            graph.fates[rows]
        ),
        **{name: _numbers(pipeline.lens_values(name)[rows]) for name in pipeline.computed_lenses},
    }
    if {table.names[n] for n in positions} & {*pipeline.points.transformed}:
        ours["values"] = pl.repeat("untransformed", len(rows), eager=True)
    return _beside_cells(ours, table, rows, positions)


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
    return _beside_cells(ours, table, rows, np.arange(len(table.columns)))


def _beside_cells(
    ours: dict[str, pl.Series], table: Table, rows: Indices, positions: Counts
) -> bytes:
    if len(rows) * len(positions) > _MOST_CELLS:
        raise LimitError(
            f"A CSV spells out every zero, and {len(rows):,} rows of {len(positions):,} columns"
            f" would pass {MAX_BYTES / 1e9:g} GB. Export the rows without measurements"
            " (the format csv-without-measurements), or a selection of them."
        )
    columns = [table.columns[n] for n in positions]
    # The user's columns keep their names; ours give way.
    names = unique_names([*(as_text(column.name) for column in columns), *ours])
    names, own_names = names[: len(columns)], names[len(columns) :]
    frame = pl.DataFrame(dict(zip(own_names, ours.values(), strict=True)))
    texts = [
        _texts(column, table.column_values(column.name)[rows]).alias(name)
        for column, name in zip(columns, names, strict=True)
        if column.levels is not None or column.kind == "date"
    ]

    def block(start: int, count: int) -> pl.DataFrame:
        part = rows[start : start + count]
        cells = _number_cells(table.values[np.ix_(part, positions)], names)
        cells = cells.with_columns(text.slice(start, count) for text in texts)
        return frame.slice(start, count).hstack(_with_unread(cells, table, part, positions))

    step = _BLOCK_CELLS // max(len(positions), 1)
    return csv_bytes(block(start, step) for start in range(0, max(len(rows), 1), step))


def csv_bytes(rows: pl.DataFrame | Iterable[pl.DataFrame]) -> bytes:
    """A large table comes a block at a time."""
    written = io.BytesIO()
    for frame in [rows] if isinstance(rows, pl.DataFrame) else rows:
        checkpoint()
        frame.write_csv(written, include_header=not written.tell())
    contents = written.getvalue()
    # Excel needs the mark to read UTF-8, and some other programs trip over it.
    return contents if contents.isascii() else codecs.BOM_UTF8 + contents


def _number_cells(values: Floats, names: list[str]) -> pl.DataFrame:
    """Made in one call, since a table may have thousands of columns."""
    if not names:
        return pl.DataFrame()
    values = np.asfortranarray(values)  # Both steps read a column at a time.
    whole = _are_whole(values)
    frame = pl.DataFrame(values, names, orient="row", nan_to_null=True)
    return frame.with_columns(pl.nth(np.flatnonzero(whole).tolist()).cast(pl.Int64))


def _texts(column: Column, values: Floats) -> pl.Series:
    return _dates(values) if column.levels is None else _words(column.levels, values)


def _with_unread(
    cells: pl.DataFrame, table: Table, rows: Indices, positions: Counts
) -> pl.DataFrame:
    """Put back what the file held where a cell, such as <0.5, is no measured value."""
    if table.unread is None:
        return cells
    texts = pl.Series([as_text(text) for text in table.unread_texts])
    numbers = pl.Series(table.source_rows(rows))
    unread = pl.DataFrame(table.unread, ["row", "position", "code"], orient="row")
    restored = []
    for (position,), own in unread.group_by("position"):
        if position not in positions:
            continue
        held = numbers.replace_strict(own["row"], texts.gather(own["code"]), default=None)
        read = cells.to_series(int(positions.searchsorted(position)))
        restored.append(held.fill_null(read.cast(pl.String)).alias(read.name))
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


def _components_by_row(graph: Graph, membership: sparse.csr_array) -> pl.Series:
    """A row lies in several only where light edges were left out."""
    parts = membership.data, graph.component_of[membership.indices], membership.indptr
    held = sparse.csr_array(parts, (membership.shape[0], max(graph.components, 1)), copy=True)
    held.sum_duplicates()
    return _listed_by_row(held)


def _listed_by_row(held: sparse.csr_array) -> pl.Series:
    """The columns of each row's entries, in order and parted by spaces."""
    is_filled = np.diff(held.indptr) > 0
    places = pl.Series(np.cumsum(is_filled) - 1).set(pl.Series(~is_filled), None)
    if held.nnz == np.count_nonzero(is_filled):
        return pl.Series(held.indices).gather(places)
    # Joined as one text and cut at each row's end, which is several times faster than grouping.
    codes = 2 * held.indices.astype(np.int64)
    codes[held.indptr[1:][is_filled] - 1] += 1
    words = pl.Series([f"{label}{end}" for label in range(held.shape[1]) for end in " ,"])
    lists: pl.Series = words.gather(codes).str.join("").str.split(",")[0]
    return lists.gather(places)


def _group_columns(extras: Extras, rows: Indices) -> dict[str, pl.Series]:
    if not extras.groups:
        return {"groups": pl.repeat(None, len(rows), dtype=pl.String, eager=True)}
    members = [pl.Series(mask[rows]) for mask in extras.groups.values()]

    def joined(texts: Iterable[str]) -> pl.Series:
        held = [pl.when(own).then(pl.lit(text)) for own, text in zip(members, texts, strict=True)]
        cells = pl.select(pl.concat_str(held, separator=BETWEEN_GROUPS, ignore_nulls=True))
        return cells.to_series().replace("", None)

    columns = {"groups": joined(map(name_text, extras.groups))}
    if any(picks := [picks_text(extras.picked_by.get(name, ())) for name in extras.groups]):
        columns["picked_by"] = joined(picks)
    return columns
