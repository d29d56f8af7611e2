"""The diagnosis is asked for once the sliders rest, so that it delays none of them."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.diagnosis import DiagnosisId, diagnosis_props
from mapperlab.core.stability.diagnosis import diagnose


def register(app: Dash) -> None:
    answer_channel(app, DiagnosisId.LINE, examine)


def examine(request: Message) -> Message:
    return {"props": diagnosis_props(diagnose(view_at(request["address"]).pipeline))}
