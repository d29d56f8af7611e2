"""Sharing a view, and reading back the part of it that lives in the page."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.core.base.errors import SettingError
from mapperlab.core.service.view import share_view

routes = Blueprint("views", __name__)


@routes.post("/views")
def share() -> ResponseReturnValue:
    """Takes `{"address", "state"}`. The answer's `url` may be relative to the page's host."""
    workspace = current_workspace()
    match request.get_json():
        case {"address": str(address), "state": dict(state)}:
            with workspace.jobs.run(request.args.get("job")):
                view_id = share_view(workspace, address, state)
        case _:
            raise SettingError('Send {"address": the query of the page, "state": an object}.')
    options = workspace.options
    url = f"{options.public_url or options.prefix}?view={view_id}"
    return {"id": view_id, "url": url, "exposed": options.exposed}


@routes.get("/views/<view_id>")
def page_state(view_id: str) -> ResponseReturnValue:
    return {"state": current_workspace().open_shared(view_id).state}
