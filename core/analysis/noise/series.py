"""The series that a pipeline's windows were cut from."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.window import in_time_order


@dataclass(frozen=True)
class Series:
    """Unbroken runs of rows, end to end in `values`. Each window has `size` rows from its start."""

    values: Floats
    run_lengths: Counts
    starts: Counts
    size: int


def series_of(pipeline: GraphPipeline, rows: Indices) -> Series | None:
    """Its rows as they were prepared, with the windows that `rows` start. None without windows."""
    if not is_on(pipeline.given, "window"):
        return None
    table, points, size = pipeline.table, pipeline.column_points, pipeline.given.window or 1
    order, _ = in_time_order(table, *series_columns(table, pipeline.given))
    times = np.flatnonzero(np.isin(order, points.rows, kind="table"))
    # A run ends where the next window shares no row with it.
    steps = np.minimum(np.diff(times, prepend=-size), size)
    start_of = np.empty(table.row_count, np.int64)
    start_of[order[times]] = starts = steps.cumsum() - size
    values = np.empty((starts[-1] + size, points.dimension // size))
    own_starts = start_of[points.rows]
    for lag, block in enumerate(np.hsplit(points.coordinates, size)):
        values[own_starts + lag] = block
    return Series(values, np.diff(starts[steps == size], append=len(values)), start_of[rows], size)
