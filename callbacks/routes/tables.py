"""Uploading a table, listing one's own, and deleting one."""

from contextlib import suppress

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from mapperlab.callbacks.routes.context import current_owner, current_workspace
from mapperlab.core.base.errors import NotFoundError, TableError
from mapperlab.core.base.server_options import MEGABYTE
from mapperlab.core.service.storage.store import refusing_when_full
from mapperlab.core.service.storage.uploads import Upload

routes = Blueprint("tables", __name__)

# Room for the multipart wrapping around the file.
ENVELOPE_BYTES = MEGABYTE


@routes.post("/upload")
def upload() -> ResponseReturnValue:
    """The multipart field `file`. With `?job=<id>`, reading it can be followed and cancelled."""
    workspace = current_workspace()
    least_size = (request.content_length or 0) - ENVELOPE_BYTES
    workspace.uploads.check_size(least_size)
    request.max_content_length = int(workspace.options.max_upload_mb * MEGABYTE) + ENVELOPE_BYTES
    with refusing_when_full():
        file = request.files.get("file")
    if file is None:
        raise TableError('No file was sent. Send it as the multipart field "file".')
    with workspace.jobs.run(request.args.get("job")):
        stored = workspace.add_upload(file.stream, file.filename or "", current_owner())
    return _describe(stored)


@routes.get("/tables")
def own_tables() -> ResponseReturnValue:
    """`?open=<id>` adds the table on the page, if it is a command-line file that may be deleted."""
    workspace, owner = current_workspace(), current_owner()
    tables = workspace.uploads.owned_by(owner)
    with suppress(NotFoundError):
        shown = workspace.uploads.get(request.args.get("open", ""))
        if shown not in tables and workspace.may_delete(shown, owner):
            tables.insert(0, shown)
    return {"tables": [_describe(table) for table in tables]}


@routes.delete("/tables/<upload_id>")
def delete_table(upload_id: str) -> ResponseReturnValue:
    current_workspace().delete(upload_id, current_owner())
    return {"deleted": upload_id}


def _describe(table: Upload) -> dict[str, object]:
    url = f"{current_workspace().options.prefix}?data={table.id}"
    facts = {"name": table.name, "size": table.size, "created": table.created}
    return {"id": table.id, "url": url, **facts}
