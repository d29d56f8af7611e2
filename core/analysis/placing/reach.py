"""How far a new row may lie from its nearest row: as far as the graph's own rows do."""

from dataclasses import replace
from math import ceil

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.window import in_time_order
from mapperlab.core.geometry.space import nearest, pair_distances

# The share of rows from the same source that are within reach.
COVERAGE = 0.995
# A distance this much smaller than another is rounding.
ROUNDING = 1e-6
_ROWS_JUDGED = 2000
# A row with more copies than this says nothing about the gaps between rows.
_MOST_COPIES = 16
_CELLS_AT_ONCE = 1 << 22


def reach_of(pipeline: GraphPipeline) -> float:
    """The conformal quantile of the distances from a row to the nearest that is no copy of it."""
    points, window = pipeline.points, pipeline.settings.window or 1
    judged = sample(len(points), _ROWS_JUDGED)
    lengths, near = nearest(points, judged, _MOST_COPIES + 2 * window)
    is_other = lengths > ROUNDING**2 * lengths.max()
    if window > 1:  # Windows that share rows are partly copies.
        order = in_time_order(pipeline.table, *series_columns(pipeline.table, pipeline.settings))[0]
        step = np.zeros(points.row_count, np.int64)
        step[order] = np.arange(len(order))
        is_other &= np.abs(step[points.rows[near]] - step[points.rows[judged, None]]) >= window
    if not (has_one := is_other.any(axis=1)).any():
        return 0.0
    chosen = np.flatnonzero(has_one), is_other[has_one].argmax(axis=1)
    gaps = lengths[chosen]
    if points.reduced_from:
        gaps = distances_in_columns(pipeline, near[chosen], _columns_of(pipeline, judged[has_one]))
    return float(np.sort(gaps)[min(ceil(COVERAGE * (len(gaps) + 1)), len(gaps)) - 1])


def distances_in_columns(pipeline: GraphPipeline, own: Indices, others: Floats) -> Floats:
    """From each of these points to its row of `others`, before the reduction.

    Principal components hide whatever lies off them, and would put noise in the table's middle.
    """
    metric, lengths = pipeline.points.metric, np.empty(len(own))
    step = max(_CELLS_AT_ONCE // others.shape[1], 1)
    for start in range(0, len(own), step):
        run = slice(start, start + step)
        ours, theirs = _columns_of(pipeline, own[run]), others[run]
        if metric.pairwise:
            pairs = zip(ours[:, None], theirs[:, None], strict=True)
            lengths[run] = [metric.pairwise(one, other)[0, 0] for one, other in pairs]
        else:
            numbers = np.arange(2 * len(ours), dtype=np.int32)
            both = Points(np.concatenate([ours, theirs]), numbers, len(numbers), metric)
            lengths[run] = pair_distances(both, *np.split(numbers, 2))
    return lengths


def _columns_of(pipeline: GraphPipeline, numbers: Indices) -> Floats:
    columns = replace(pipeline.column_points, distances=None)
    positions = columns.rows.searchsorted(pipeline.points.rows[numbers]).astype(np.int32)
    return columns.keeping(positions).dense().coordinates
