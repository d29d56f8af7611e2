"""The cycle of a series, and the metric under which its windows show that cycle as a loop."""

import numpy as np

from mapperlab.core.analysis.defaults.first_graph import OF_ONE_KIND, is_open
from mapperlab.core.analysis.defaults.reasons import Found
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.build import chosen_columns
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.window import in_time_order
from mapperlab.core.topology.methods.registry import method_of

# With these left out, the metric of windows is chosen, and a graph to suit it.
CHOSEN_FOR_WINDOWS = (
    *OF_ONE_KIND,
    *("keep_noise", "neighbors", "reduce", "scale", "metric", "sigma", "ball_radius"),
)
# Under correlation, windows of three rows lie on a circle whatever the series.
SHORTEST_CYCLE = 4
_LONGEST_CYCLE = 400
_WEAKEST_CYCLE = 0.2
_FEWEST_ROWS = 30


def is_metric_open(settings: GraphSettings) -> bool:
    """Whether there are windows, and nothing is given that depends on their distances."""
    if (settings.window or 1) < SHORTEST_CYCLE:
        return False
    if settings.metric or settings.reduce or settings.sigma or settings.ball_radius:
        return False
    return is_open(settings) if method_of(settings).has_cells else settings.lens is None


def choose_metric(table: Table, settings: GraphSettings) -> Found:
    """Correlation ignores a window's level and amplitude, which would blur or double the loop."""
    if not is_metric_open(settings):
        return {}
    size, runs = settings.window or 1, runs_of_one_number(table, settings)
    period = period_of(runs)
    if period and settings.missing == "median":
        median = np.nanmedian(np.concatenate(runs))
        runs = [np.nan_to_num(run, nan=median) for run in runs]
    # Half a cycle holds a whole rise or fall. A flat window has no correlation, and would be lost.
    if not period or 2 * size < period or any(_longest_flat(run) >= size for run in runs):
        return {}
    reason = f"The series repeats about every {period} rows, which the windows' shapes show best."
    return {"metric": ("correlation", reason)}


def runs_of_one_number(table: Table, settings: GraphSettings) -> list[Floats]:
    """The values in time order, series by series. There are none unless the windows of `settings`
    hold a single column of numbers, and some series is long enough to show a cycle."""
    columns = [table.columns[n] for n in chosen_columns(table, settings).positions]
    if len(columns) != 1 or columns[0].kind != "number":
        return []
    order, goes_on = in_time_order(table, *series_columns(table, settings))
    runs = np.split(table.column_values(columns[0].name)[order], np.flatnonzero(~goes_on) + 1)
    return runs if np.isfinite(max(runs, key=len)).sum() >= _FEWEST_ROWS else []


def period_of(runs: list[Floats]) -> int | None:
    """The first peak of the longest run's autocorrelation after it has turned negative, without
    the trend."""
    if not runs:
        return None
    values = max(runs, key=len)
    steps, known = np.arange(len(values)), np.isfinite(values)
    values = np.interp(steps, steps[known], values[known])
    values /= unit_of(values)
    values -= np.polyval(np.polyfit(steps, values, 1), steps)
    power = np.abs(np.fft.rfft(values, 2 * len(values))) ** 2
    products = np.fft.irfft(power)[: min(len(values) // 3, 2 * _LONGEST_CYCLE)]
    lobes = np.split(np.arange(len(products)), np.flatnonzero(np.diff(products > 0)) + 1)
    for lobe in lobes[2::2]:
        lag = int(lobe[products[lobe].argmax()])
        if products[lag] > _WEAKEST_CYCLE * products[0] and SHORTEST_CYCLE <= lag <= _LONGEST_CYCLE:
            return lag
    return None


def _longest_flat(values: Floats) -> int:
    changes = np.flatnonzero(values[1:] != values[:-1])
    return int(np.diff(changes, prepend=-1, append=len(values) - 1).max())
