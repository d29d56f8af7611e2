"""Uploading a table, listing one's own, and deleting one."""

from contextlib import suppress

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from mapperlab.callbacks.routes.context import current_owner, current_workspace
from mapperlab.core.base.errors import NotFoundError, TableError
from mapperlab.core.base.server_options import MEGABYTE
from mapperlab.core.service.several_files import File, add_files
from mapperlab.core.service.storage.store import refusing_when_full
from mapperlab.core.service.storage.uploads import Upload

routes = Blueprint("tables", __name__)

# Room for the multipart wrapping around the file.
ENVELOPE_BYTES = MEGABYTE


def received_files() -> list[File]:
    """The multipart field `file`, within the limit on uploads."""
    workspace = current_workspace()
    least_size = (request.content_length or 0) - ENVELOPE_BYTES
    workspace.uploads.check_size(least_size)
    request.max_content_length = int(workspace.options.max_upload_mb * MEGABYTE) + ENVELOPE_BYTES
    with refusing_when_full():
        files = [File(file.filename or "", file.stream) for file in request.files.getlist("file")]
    if not files:
        raise TableError('No file was sent. Send it as the multipart field "file".')
    return files


@routes.post("/upload")
def upload() -> ResponseReturnValue:
    """The multipart field `file`, which may repeat. With `?data=<id>`, it annotates that table.

    With `?job=<id>`, reading it can be followed and cancelled.
    """
    workspace, files = current_workspace(), received_files()
    data, owner = request.args.get("data"), current_owner()
    if data is not None and len(files) > 1:
        raise TableError("A table is joined to one file of annotations. Send one.")
    with workspace.jobs.run(request.args.get("job")):
        if data is not None:
            return _describe(workspace.add_upload(files[0].stream, files[0].name, owner, data=data))
        stored = add_files(workspace, files, owner)
    return _describe(stored[0]) | {"url": _url(stored[-1])}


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


def _describe(upload: Upload) -> dict[str, object]:
    facts = {"name": upload.name, "size": upload.size, "created": upload.created}
    if upload.data:
        facts["annotates"] = current_workspace().uploads.get(upload.data).name
    return {"id": upload.id, "url": _url(upload), **facts}


def _url(upload: Upload) -> str:
    query = f"data={upload.data}&join={upload.id}" if upload.data else f"data={upload.id}"
    return f"{current_workspace().options.prefix}?{query}"
