"""The lens's histogram and the intervals over it."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.panels.cover import CoverId
from mapperlab.core.lenses.registry import LENSES, lens_column
from mapperlab.core.stability.slices import cover_report


def register(app: Dash) -> None:
    answer_channel(app, CoverId.CHANNEL, describe_cover)


def describe_cover(request: Message) -> Message:
    pipeline = view_at(request["address"]).pipeline
    names = pipeline.lens_names
    titles = [lens_column(pipeline.table, name) or LENSES[name].title for name in names]
    return cover_report(pipeline) | {"titles": titles}
