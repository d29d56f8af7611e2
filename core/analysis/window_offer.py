"""A table of a time and one number has no shape until its rows are joined into windows."""

import numpy as np

from mapperlab.core.analysis.defaults.first_graph import OF_ONE_KIND
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stability.remedies import Remedy
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.series import series_columns, time_columns
from mapperlab.core.geometry.points.window import in_time_order

_FEWEST_ROWS = 30
_MOST_COLUMNS = 4
_SHORTEST, _LONGEST = 4, 400
_WITHOUT_A_CYCLE = 5
_WEAKEST_CYCLE = 0.2


def window_offer(pipeline: GraphPipeline) -> Remedy:
    """Windows of one cycle, with everything that depends on the points chosen anew."""
    if is_on(pipeline.given, "window") or len(pipeline.points.columns) > _MOST_COLUMNS:
        return "", {}
    changes = pipeline.stages.hold("window offer", pipeline.points_key, lambda: _window(pipeline))
    if not changes:
        return "", {}
    chosen = ("keep_noise", "neighbors", "reduce", "scale", "metric", "ball_radius")
    anew = dict.fromkeys((*OF_ONE_KIND, *chosen))
    return f"Map windows of {changes['window']} rows", anew | changes


def _window(pipeline: GraphPipeline) -> dict[str, object]:
    table = pipeline.table
    times = time_columns(table)
    measured = [name for name in pipeline.points.columns if name not in times]
    if not times or len(measured) != 1 or table.column(measured[0]).kind != "number":
        return {}
    try:
        order, goes_on = in_time_order(table, *series_columns(table, pipeline.given))
    except ChoiceNeededError:  # Times repeat, as in a list of events.
        return {}
    longest = max(np.split(order, np.flatnonzero(~goes_on) + 1), key=len)
    values = table.column_values(measured[0])[longest]
    if np.count_nonzero(~np.isnan(values)) < _FEWEST_ROWS:
        return {}
    if period := _period(values):
        # Correlation ignores a window's level and amplitude, which would blur or double the loop.
        return {"window": period, "metric": "correlation"}
    return {"window": _WITHOUT_A_CYCLE}


def _period(values: Floats) -> int | None:
    """The first peak of the autocorrelation after it has turned negative, without the trend."""
    steps, known = np.arange(len(values)), ~np.isnan(values)
    values = np.interp(steps, steps[known], values[known])
    values /= unit_of(values)
    values -= np.polyval(np.polyfit(steps, values, 1), steps)
    power = np.abs(np.fft.rfft(values, 2 * len(values))) ** 2
    products = np.fft.irfft(power)[: min(len(values) // 3, 2 * _LONGEST)]
    lobes = np.split(np.arange(len(products)), np.flatnonzero(np.diff(products > 0)) + 1)
    for lobe in lobes[2::2]:
        lag = int(lobe[products[lobe].argmax()])
        if products[lag] > _WEAKEST_CYCLE * products[0] and _SHORTEST <= lag <= _LONGEST:
            return lag
    return None
