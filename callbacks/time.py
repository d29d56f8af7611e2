"""The arrows and the range of time are asked for once the sliders rest, and so delay none."""

from typing import Any

from dash import Dash, Input

from mapperlab.callbacks.channel import Message, answer_channel, in_browser, view_at
from mapperlab.components.time import TimeId, time_props
from mapperlab.core.analysis.time.moves import Moves, moves_of
from mapperlab.core.analysis.time.timeline import time_stops, timeline_of
from mapperlab.core.base.errors import ChoiceNeededError, LimitError
from mapperlab.core.data.names import compact_names
from mapperlab.core.output.arrows import arrow_widths, shown_moves
from mapperlab.core.output.pipeline import Pipeline


def register(app: Dash) -> None:
    answer_channel(app, TimeId.CHANNEL, follow)
    app.clientside_callback(in_browser("timeRange"), Input(TimeId.SLIDER, "value"))


def follow(request: Message) -> Message:
    pipeline = view_at(request["address"]).pipeline
    if (timeline := timeline_of(pipeline)) is None:
        return {"props": time_props(None, 0, "", {}, None), "isTimeless": True}
    column, stops, shown = next(iter(timeline.times), None), [], None
    if column:
        key = {"column": column}
        stops = pipeline.stages.hold("stops", key, lambda: time_stops(pipeline.table, column))
    try:
        moves = moves_of(pipeline)
        note, remedies, shown = moves.summary, _remedies(pipeline, moves), shown_moves(pipeline)
    except (ChoiceNeededError, LimitError) as refusal:
        note, remedies = str(refusal), timeline.choices
    return {
        "props": time_props(column, len(stops), note, remedies, shown),
        "column": column,
        "stops": stops,
        "arrows": shown.arrows.tolist() if shown else [],
        "widths": arrow_widths(shown).round(2).tolist() if shown else [],
    }


def _remedies(pipeline: Pipeline, moves: Moves) -> dict[str, dict[str, Any]]:
    remedies: dict[str, dict[str, Any]] = {}
    others = [name for name in pipeline.points.columns if name not in moves.circular]
    if 0 < len(others) < len(pipeline.points.columns):
        remedies["Leave time out of the columns"] = {
            "columns": compact_names(pipeline.table, others)
        }
    if not pipeline.given.arrows and (moves.circular or pipeline.given.arrows is False):
        remedies["Show arrows"] = {"arrows": True}
    return remedies
