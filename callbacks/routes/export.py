"""Downloads. The query is the page's own; a POST adds what only the browser knows."""

import io
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
from flask import Blueprint, Response, request, send_file

from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.core.errors import SettingError
from mapperlab.core.explain.findings import explain_shown
from mapperlab.core.explain.named import MAX_GROUPS, group_masks
from mapperlab.core.export.extras import Extras
from mapperlab.core.export.formats import FORMATS, export, suffix_of
from mapperlab.core.model import Options, option
from mapperlab.core.rowsets import decode_rows
from mapperlab.core.storage.store import is_id
from mapperlab.core.view import View, open_view

routes = Blueprint("export", __name__)


class _Group(Options):
    name: str
    rows: str
    length: int


class _OnScreen(Options):
    job: str | None = None
    positions: tuple[tuple[float, float], ...] | None = None
    selection: str | None = None
    groups: tuple[_Group, ...] = option((), "The named groups.", max_length=MAX_GROUPS)
    comparison: tuple[str | None, str | None] | None = None


@routes.route("/export/graph.<suffix>", methods=["GET", "POST"])
def download(suffix: str) -> Response:
    suffix = suffix_of(f"graph.{suffix}")
    body = request.get_json() if request.method == "POST" else {}
    if not isinstance(body, dict):
        raise SettingError("The body of an export must be a JSON object.")
    shown, workspace = _OnScreen.parse(body), current_workspace()
    with workspace.jobs.run(shown.job):
        view = open_view(workspace, request.query_string.decode(errors="replace"))
        contents = export(view.pipeline, suffix, _extras(view, shown, suffix))
    stem = PurePath(view.whole.title).name.partition(".")[0] if is_id(view.data) else view.data
    # Never the name of the user's own table, which a download into its folder could replace.
    name = f"{stem}-{'rows' if suffix == 'csv' else 'graph'}.{suffix}"
    return send_file(io.BytesIO(contents), FORMATS[suffix].media_type, True, name)


def _extras(view: View, shown: _OnScreen, suffix: str) -> Extras:
    table = view.pipeline.table
    named: Any = [vars(group) for group in shown.groups]
    extras = Extras(
        source=view.whole.title,
        example=None if is_id(view.data) else view.data,
        positions=None if shown.positions is None else np.array(shown.positions),
        selection=decode_rows(shown.selection, table.row_count) if shown.selection else None,
        groups=group_masks(named, table),
    )
    if suffix == "explanation.csv" and (shown.selection or any(shown.comparison or ())):
        found = explain_shown(view.pipeline, shown.selection, named, shown.comparison)
        return replace(extras, explanation=found)
    return extras
