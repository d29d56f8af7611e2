"""Callbacks that the browser's scripts call: one request in flight, and always an answer."""

import logging
from collections.abc import Callable
from typing import Any, TypeAlias

from dash import ClientsideFunction, Dash, Input, set_props
from flask.json.provider import DefaultJSONProvider
from plotly.io.json import to_json_plotly

from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.choices import with_label
from mapperlab.components.ids import Id
from mapperlab.core.base.errors import (
    ChoiceNeededError,
    LimitError,
    MapperLabError,
    SettingError,
    StoppedError,
)
from mapperlab.core.base.query import setting_texts
from mapperlab.core.service.jobs.semaphore import BusyError
from mapperlab.core.service.view import View, open_view

Message: TypeAlias = dict[str, Any]

_UNEXPECTED = "Something went wrong on the server; its log has the details."
_log = logging.getLogger(__name__)


class GroupsNeededError(MapperLabError):
    """The script sends the request again, with the saved groups in it."""


def in_browser(function: str) -> ClientsideFunction:
    """A function that a script put in `dash_clientside.mapperlab`."""
    return ClientsideFunction("mapperlab", function)


def answer_channel(app: Dash, name: str, handler: Callable[[Message], Message]) -> None:
    """Answer `mapperlab.channel(name)`, as a job with progress, a time limit and a cancel.

    The script posts a JSON object to `channels/<name>`, the callback's `api_endpoint`.
    """

    def answer(**request: Any) -> Message:
        try:
            with current_workspace().jobs.run(request["job"]):
                return handler(request)
        except Exception as error:
            return {"error": describe_error(error)}

    # Dash requires an input. This one never changes, so only the script calls the callback.
    app.callback(Input(Id.COMMAND, "id"), api_endpoint=f"/channels/{name}")(answer)


def open_channels(app: Dash) -> None:
    """Add the routes of the channels. Call it once, after the last `answer_channel`."""
    app.server.json = _DashJSON(app.server)
    app.setup_apis()


class _DashJSON(DefaultJSONProvider):
    """Dash leaves an endpoint's answer to Flask, which knows no components or arrays, and writes
    NaN, which browsers refuse. This is the encoder of Dash's other callbacks."""

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return str(to_json_plotly(obj))


def view_at(address: str) -> View:
    return open_view(current_workspace(), address)


def show_error(error: Exception) -> None:
    """For ordinary callbacks: show the cause, and leave their outputs as they were."""
    set_props(Id.COMMAND, {"data": {"error": describe_error(error)}})


def describe_error(error: Exception) -> Message:
    if not isinstance(error, MapperLabError):
        _log.error("A callback failed", exc_info=error)
        return {"text": _UNEXPECTED}
    choices = error.choices if isinstance(error, ChoiceNeededError) else {}
    # Any other error would only come again if the same request were repeated.
    may_pass = isinstance(error, StoppedError | BusyError)
    return {
        "text": with_label(str(error)),
        "stopped": isinstance(error, StoppedError),
        "needsGroups": isinstance(error, GroupsNeededError),
        "badInput": not may_pass,
        "badSetting": isinstance(error, SettingError | LimitError) and not may_pass,
        "choices": [
            [label, {name: setting_texts(name, value) for name, value in changes.items()}]
            for label, changes in choices.items()
        ],
    }
