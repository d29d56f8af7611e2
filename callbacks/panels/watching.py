"""The server's side of `mapperlab.watch`: a background job that follows the page's settings."""

import json
from collections.abc import Callable

from mapperlab.callbacks.channel import Message
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.core.service.jobs.background import Work, id_of_job
from mapperlab.core.service.view import View


def watch(
    request: Message, view: View, name: str, key: object, work: Work, plan: Callable[[], object]
) -> Message:
    """How far `work(plan())` has come. It starts when `key` changes, and the old job is dropped.

    The request holds what the last answer said was `watched`, and what to `do`: "start", "stop",
    "follow", which starts nothing, or "drop", which stops and forgets it.
    """
    if request["do"] == "drop":
        return unwatch(request)
    background = current_workspace().background
    job = view.source.key, name, json.dumps([key, view.pipeline.stages.view])
    # Results are kept for every visitor, so the request never decides which job is read.
    wanted, watched = id_of_job(*job), request.get("watched")
    if watched and (watched != wanted or request["do"] == "stop"):
        background.cancel(watched)
    if watched != wanted:
        if request["do"] != "start":
            return {"watched": None}
        background.start(*job, work, plan())
    return {"watched": wanted} | vars(background.read(wanted))


def unwatch(request: Message) -> Message:
    """For when the new settings leave nothing to compute."""
    if watched := request.get("watched"):
        current_workspace().background.cancel(watched)
    return {"watched": None}
