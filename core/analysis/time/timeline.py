"""A table's rows as series in time, under the settings `order_by` and `series_by`."""

from dataclasses import dataclass, field

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.survival.columns import censored_times
from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.settings import NO_COLUMN
from mapperlab.core.base.wording import number_text
from mapperlab.core.data.table import Table, date_text
from mapperlab.core.geometry.points.series import group_numbers, series_columns, time_columns
from mapperlab.core.geometry.points.window import in_time_order

_MOST_STOPS = 1000


@dataclass(frozen=True, eq=False)
class Timeline:
    """`rows` are in time order, series by series, and `series` numbers the series of each.

    Rows of one series that share a time have no order, so the first in the table stands for them.
    The others are `tied`, and left out.
    If times repeat and no column explains it, there are no rows, and `choices` lists the answers.
    """

    times: tuple[str, ...]
    subjects: tuple[str, ...]
    rows: Indices
    series: Indices
    tied: int = 0
    choices: dict[str, dict[str, object]] = field(default_factory=dict)


def has_time(pipeline: GraphPipeline) -> bool:
    """Whether a column is recognised as the time of a row. A follow-up time is a duration."""

    def find() -> bool:
        return bool(set(time_columns(pipeline.table)).difference(censored_times(pipeline.table)))

    return pipeline.stages.hold("has time", {}, find)


def timeline_of(pipeline: GraphPipeline) -> Timeline | None:
    """None if no column gives a time, and the table's own order was not asked for."""
    given = pipeline.given
    key = {"order_by": given.order_by, "series_by": given.series_by, "window": given.window}
    return pipeline.stages.hold("timeline", key, lambda: _timeline(pipeline))


def _timeline(pipeline: GraphPipeline) -> Timeline | None:
    table, given = pipeline.table, pipeline.given
    times = tuple(series_columns(table, given.updated({"series_by": (NO_COLUMN,)}))[0])
    if not (times or given.order_by or given.series_by or (given.window or 1) > 1):
        return None
    try:
        timed = given.updated({"order_by": times or (NO_COLUMN,)})
        subjects = tuple(series_columns(table, timed)[1])
    except ChoiceNeededError as question:
        if not given.order_by and times[0] in censored_times(table):
            return None  # A follow-up time is a duration.
        *by_subject, (_, as_it_is) = question.choices.items()
        choices = {**dict(by_subject), "Use the first row of each time": as_it_is}
        return Timeline(times, (), np.empty(0, np.int32), np.empty(0, np.int32), choices=choices)
    rows, goes_on = in_time_order(table, times, subjects)
    series = np.append(0, np.cumsum(~goes_on))[: len(rows)].astype(np.int32)
    is_tied = np.zeros(len(rows), np.bool_)
    if times:
        is_tied[1:] = goes_on & (np.diff(group_numbers(table, times)[rows]) == 0)
    return Timeline(times, subjects, rows[~is_tied], series[~is_tied], int(is_tied.sum()))


def time_stops(table: Table, name: str) -> list[tuple[float, str]]:
    """Times that occur, with their labels, for a slider. Words have no range, and so no stops."""
    column, values = table.column(name), table.column_values(name)
    if column.levels is not None:
        return []
    times = np.unique(values[~np.isnan(values)])
    chosen = np.linspace(0, len(times) - 1, min(len(times), _MOST_STOPS)).round().astype(np.intp)
    label = date_text if column.kind == "date" else number_text
    return [(time, label(time)) for time in times[chosen].tolist()]
