"""A click on a case study fetches its file. Nothing else on the page uses the network."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.studies import CHANNEL


def register(app: Dash) -> None:
    answer_channel(app, CHANNEL, _fetch)


def _fetch(request: Message) -> Message:
    current_workspace().studies.fetch(request["name"])
    return {}
