"""The lens's histogram and the intervals over it."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.panels.cover import CoverId, lens_labels
from mapperlab.core.analysis.stability.cover_report import cover_report


def register(app: Dash) -> None:
    answer_channel(app, CoverId.CHANNEL, describe_cover)


def describe_cover(request: Message) -> Message:
    pipeline = view_at(request["address"]).pipeline
    report = cover_report(pipeline)
    for lens, name in zip(report["lenses"], pipeline.lens_names, strict=False):
        lens |= lens_labels(lens, name, pipeline.table)
    return report
