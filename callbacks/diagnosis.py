"""The diagnosis is asked for once the sliders rest, so that it delays none of them."""

from dataclasses import replace

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.diagnosis import DiagnosisId, diagnosis_props
from mapperlab.core.analysis.stability.diagnosis import diagnose
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.query import settings_from_query
from mapperlab.core.service.view import View


def register(app: Dash) -> None:
    answer_channel(app, DiagnosisId.LINE, examine)


def examine(request: Message) -> Message:
    view = view_at(request["address"])
    fault = diagnose(view.pipeline)
    return {"props": diagnosis_props(None if fault and _is_as_published(view) else fault)}


def _is_as_published(view: View) -> bool:
    """An example's own graph is meant to look as it does."""
    own = view.source.defaults
    if not own or "subset" in view.keys:
        return False
    published = replace(view.pipeline, given=settings_from_query({}, own))
    try:
        return published.graph_key == view.pipeline.graph_key
    except MapperLabError:  # The table is now read in a way that its own settings do not suit.
        return False
