"""The server's side of `mapperlab.watch`: a background job that follows the page's settings."""

import json
from collections.abc import Callable

from mapperlab.callbacks.channel import Message
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.core.service.jobs.background import Work
from mapperlab.core.service.storage.cache import digest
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
    wanted = digest(view.source.key, json.dumps([key, view.pipeline.stages.view]))
    watched = request.get("watched")
    if watched and (watched["key"] != wanted or request["do"] == "stop"):
        background.cancel(watched["id"])
    if not watched or watched["key"] != wanted:
        if request["do"] != "start":
            return {"watched": None}
        job_id = background.start(view.source.key, name, wanted, work, plan())
        watched = {"key": wanted, "id": job_id}
    progress = background.read(watched["id"])
    return {"watched": watched} | vars(progress)


def unwatch(request: Message) -> Message:
    """For when the new settings leave nothing to compute."""
    if watched := request.get("watched"):
        current_workspace().background.cancel(watched["id"])
    return {"watched": None}
