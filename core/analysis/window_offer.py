"""A table of a time and one number has no shape until its rows are joined into windows."""

from mapperlab.core.analysis.defaults.cycles import (
    CHOSEN_FOR_WINDOWS,
    period_of,
    runs_of_one_number,
)
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stability.remedies import Remedy
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.series import time_columns

_MOST_COLUMNS = 4
_WITHOUT_A_CYCLE = 5


def window_offer(pipeline: GraphPipeline) -> Remedy:
    """Windows of one cycle, with everything that depends on the points chosen anew."""
    if is_on(pipeline.given, "window") or len(pipeline.points.columns) > _MOST_COLUMNS:
        return "", {}
    size = pipeline.stages.hold("window offer", pipeline.points_key, lambda: _size(pipeline))
    if not size:
        return "", {}
    return f"Map windows of {size} rows", dict.fromkeys(CHOSEN_FOR_WINDOWS) | {"window": size}


def _size(pipeline: GraphPipeline) -> int:
    """0 if there is nothing to offer."""
    times = time_columns(pipeline.table)
    if not times or {*pipeline.points.columns} <= {*times}:
        return 0
    try:
        runs = runs_of_one_number(pipeline.table, pipeline.given.replace(window=_WITHOUT_A_CYCLE))
    except ChoiceNeededError:  # Times repeat, as in a list of events.
        return 0
    return (period_of(runs) or _WITHOUT_A_CYCLE) if runs else 0
