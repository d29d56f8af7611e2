"""Putting the rows of a second table on the graph of a first."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.placing.matching import matched, read_like
from mapperlab.core.analysis.placing.nodes import Arrivals, nodes_of
from mapperlab.core.analysis.placing.placement import FATES, Placement
from mapperlab.core.analysis.placing.reach import ROUNDING, distances_in_columns, reach_of
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.errors import SettingError, TableError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import listed
from mapperlab.core.data.ordering import as_lens
from mapperlab.core.data.sparse_values import SparseValues
from mapperlab.core.data.table import LARGEST, Table
from mapperlab.core.geometry.across import Across
from mapperlab.core.geometry.points.alike import prepared_like, reduced_like
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.lenses.registry import lens_column

_CELLS_AT_ONCE = 1 << 25


def place(pipeline: GraphPipeline, read: Callable[[Mapping[str, Any]], Table]) -> Placement:
    """`read` gives the new table under some options of reading."""
    from scipy.sparse import vstack

    _check_placeable(pipeline)
    first, needed = pipeline.table, _needed_columns(pipeline)
    table = read_like(first, needed, read)
    if not table.row_count:
        raise TableError("The new table has no rows to place.")
    new = matched(first, needed, table)
    checkpoint("Placing the new rows")
    key = pipeline.points_key
    reach = pipeline.stages.hold("reach", key, lambda: reach_of(pipeline)) * (1 + ROUNDING)
    # A wide table is made dense a part at a time, but a window may span any of the rows.
    is_whole = is_on(pipeline.settings, "window") or new.row_count * len(needed) <= _CELLS_AT_ONCE
    rows = np.arange(new.row_count, dtype=np.int32)
    runs = np.array_split(rows, 1 + new.row_count * len(needed) // _CELLS_AT_ONCE)
    tables = [new] if is_whole else map(new.take, runs)
    parts = [_place_rows(pipeline, each, reach) for each in tables]
    held, *columns = zip(*parts, strict=True)
    fates, nearest, distances = map(np.concatenate, columns)
    notes = (*table.notes, *_unseen_values(pipeline, new))
    return Placement(vstack(held, format="csr"), fates, nearest, distances, reach, table, notes)


def _check_placeable(pipeline: GraphPipeline) -> None:
    if not pipeline.graph.node_count:
        raise SettingError("The graph has no nodes in which to place rows. Try a larger radius.")
    if pipeline.is_exact and set(pipeline.points.columns) <= {*_lens_columns(pipeline).values()}:
        raise SettingError(
            "This Reeb graph knows only its vertices' values, which do not say where on the mesh a"
            " new row lies. Build it from a table with the coordinates of the vertices."
        )
    if pipeline.points.metric.reads_distances and isinstance(pipeline.table.values, SparseValues):
        raise SettingError(
            "The graph is built on a sparse matrix of distances, which does not say how far its"
            " rows are from others. Give all the distances, or the measurements."
        )


def _needed_columns(pipeline: GraphPipeline) -> list[str]:
    table, settings = pipeline.table, pipeline.settings
    times, subjects = series_columns(table, settings) if is_on(settings, "window") else ((), ())
    names = (*_measured(pipeline), *times, *subjects, *_lens_columns(pipeline).values())
    return list(dict.fromkeys(names))


def _measured(pipeline: GraphPipeline) -> list[str]:
    """The columns of the distance. In a table of distances, one for each point."""
    points, table = pipeline.points, pipeline.table
    if not points.metric.reads_distances:
        return list(points.columns)
    rows = points.rows if len(points.columns) == table.row_count else table.source_rows(points.rows)
    return [points.columns[row] for row in rows.tolist()]


def _lens_columns(pipeline: GraphPipeline) -> dict[str, str]:
    """By lens. Only slices use the values: a Reeb graph's nodes have no cells to look up."""
    if not (pipeline.method.has_cells or pipeline.is_exact):
        return {}
    named = (name for name in pipeline.lens_names if name not in pipeline.arrays)
    return {name: column for name in named if (column := lens_column(pipeline.table, name))}


def _place_rows(pipeline: GraphPipeline, table: Table, reach: float) -> tuple[Any, ...]:
    """The fields of a `Placement`, up to the distances."""
    from scipy.sparse import csr_array

    own, points = pipeline.points, _prepared(pipeline, table)
    lenses = {
        name: as_lens(pipeline.table.column(column), table.column_values(column))
        for name, column in _lens_columns(pipeline).items()
    }
    for values in lenses.values():
        points = points.subset(points.numbers[~np.isnan(values[points.rows])])
    fates = np.full(table.row_count, Fate.MISSING_VALUE, np.uint8)
    for cause, rows in points.dropped.items():
        fates[rows] = FATES[cause]
    nearest, distances = np.full(table.row_count, -1, np.int32), np.full(table.row_count, np.nan)
    shape = table.row_count, pipeline.graph.node_count
    if not len(points):
        return csr_array(shape, dtype=np.int64), fates, nearest, distances

    across = Across(own, reduced_like(own, points))

    def measure(new: Indices, old: Indices) -> Floats:
        if own.reduced_from:
            return distances_in_columns(pipeline, old, points.coordinates[new])
        return across.distances(new, old)

    def reaches(new: Indices, old: Indices) -> Mask:
        return measure(new, old) <= reach

    leaders = across.nearest(points.numbers, own.numbers)
    lengths = measure(points.numbers, leaders)
    lenses = {name: values[points.rows] for name, values in lenses.items()}
    near, is_copy = lengths <= reach, lengths <= ROUNDING * reach
    placed, nodes, causes = nodes_of(
        pipeline, Arrivals(across, leaders, near, is_copy, lenses, reaches)
    )
    fates[points.rows] = np.where(near, causes, FATES["FAR_FROM_EVERY_ROW"])
    fates[points.rows[placed]] = Fate.IN_A_NODE
    nearest[points.rows] = pipeline.table.source_rows(own.rows[leaders])
    distances[points.rows] = lengths
    held = csr_array((np.ones(len(nodes), np.int64), (points.rows[placed], nodes)), shape)
    return held, fates, nearest, distances


def _prepared(pipeline: GraphPipeline, table: Table) -> Points:
    if not pipeline.points.metric.reads_distances:
        return prepared_like(pipeline.table, pipeline.column_points, pipeline.settings, table)
    # The columns are the distances to the graph's points, of which some may be unknown.
    lengths = table.values[:, : len(pipeline.points)]
    rows = np.flatnonzero(~np.isnan(lengths).all(axis=1)).astype(np.int32)
    return Points(np.nan_to_num(lengths[rows], nan=LARGEST), rows, table.row_count)


def _unseen_values(pipeline: GraphPipeline, new: Table) -> list[str]:
    notes = []
    for name in pipeline.points.columns:
        if known := pipeline.table.column(name).levels:
            unseen = (new.column(name).levels or ())[len(known) :]
            count = int(np.count_nonzero(new.column_values(name) >= len(known)))
            notes += [
                f"In {counted(count, 'new row')}, {listed([name])} has a value that the graph's"
                f" table lacks, and that matches none of its rows: {listed(unseen)}."
            ] * bool(count)
    return notes
