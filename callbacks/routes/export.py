"""Downloads. The query is the page's own; a POST adds what only the browser knows."""

import io
import re
from dataclasses import replace
from pathlib import PurePath
from typing import Annotated

import numpy as np
from flask import Blueprint, Response, request, send_file
from pydantic import BaseModel, Field

from mapperlab.callbacks.panels.survival import survival_shown
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.core.analysis.explain.explanation import THE_SELECTION
from mapperlab.core.analysis.explain.findings import explain_shown
from mapperlab.core.analysis.explain.named import MAX_GROUPS, NamedGroup, group_masks
from mapperlab.core.analysis.rowsets import decode_rows, picking_columns
from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.options import Options, option
from mapperlab.core.base.outcome_options import RECOGNISED, OutcomeOptions
from mapperlab.core.data.limits import MAX_ROWS
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formats import CURVES, EXPORTS, export, file_ending, format_of
from mapperlab.core.service.storage.store import is_id
from mapperlab.core.service.view import View, open_view

routes = Blueprint("export", __name__)
# The format's extension, and an archive's after it. Other dots belong to the name.
_EXTENSIONS = re.compile(r"(?<=.)(\.[a-z]\w{1,6})?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)


class _Group(Options):
    name: str
    rows: str
    length: int


class _Feature(Options):
    kind: str
    name: str
    nodes: tuple[int, ...]


class _Result(BaseModel):
    name: str = ""
    nodes: tuple[int, ...] = ()
    p: Annotated[float, Field(ge=0, le=1)] | None
    supported: bool | None
    by_columns: bool | None


class _Verdict(BaseModel):
    verdict: str
    note: str
    results: list[_Result]
    communities: list[_Result]
    confidences: list[Annotated[float, Field(ge=0, le=1)] | None] = []


class _OnScreen(Options):
    job: str | None = None
    positions: tuple[tuple[float, float], ...] | None = None
    selection: str | None = None
    groups: tuple[_Group, ...] = option((), "The named groups.", max_length=MAX_GROUPS)
    features: tuple[_Feature, ...] | None = None
    comparison: tuple[str | None, str | None] | None = None
    outcome: OutcomeOptions = RECOGNISED
    every_group: bool = False
    verdict: _Verdict | None = None
    placed: tuple[Annotated[int, Field(ge=0, le=MAX_ROWS)], ...] | None = None

    @property
    def found(self) -> dict[str, Indices] | None:
        """The nodes of the features that beat noise, if the page has the verdict."""
        if self.features is None:
            return None
        return {each.name: np.array(each.nodes) for each in self.features}

    @property
    def named_groups(self) -> list[NamedGroup]:
        return [NamedGroup(name=g.name, rows=g.rows, length=g.length) for g in self.groups]


@routes.route("/export/graph.<suffix>", methods=["GET", "POST"])
def download(suffix: str) -> Response:
    suffix = format_of(suffix)
    body = request.get_json() if request.method == "POST" else {}
    if not isinstance(body, dict):
        raise SettingError("The body of an export must be a JSON object.")
    shown, workspace = _OnScreen.parse(body), current_workspace()
    with workspace.jobs.run(shown.job):
        view = open_view(workspace, request.query_string.decode(errors="replace"))
        extras = _extras(view, shown)
        if suffix in CURVES and (shown.selection or shown.groups):
            extras = replace(extras, survival=survival_shown(view.pipeline, shown.model_dump()))
        is_explanation = suffix == "explanation.csv"
        contents = _explain_page(view, shown, extras) if is_explanation else None
        contents = contents or export(view.pipeline.with_features(shown.found), suffix, extras)
    stem = file_stem(view.whole.title) if is_id(view.data) else view.data
    selected = "selected-" * (suffix == "csv" and bool(shown.selection))
    # Never the name of the user's own table, which a download into its folder could replace.
    name = f"{stem}-{selected}{file_ending(suffix)}"
    # Given a bare BytesIO, Flask would copy all of it to learn its size.
    file = io.BufferedReader(io.BytesIO(contents))
    response = send_file(file, EXPORTS[suffix].media_type, True, name)
    response.content_length = len(contents)
    return response


def file_stem(name: str) -> str:
    return _EXTENSIONS.sub("", PurePath(name).name)


def _explain_page(view: View, shown: _OnScreen, extras: Extras) -> bytes | None:
    """The comparison on show, or else each group against the rest, as the page explains them."""
    from mapperlab.core.output.export.explanation import (  # polars is slow to import.
        divides,
        explanations_csv,
    )

    comparisons = [(name, None) for name, rows in extras.groups.items() if divides(rows)]
    on_show = shown.selection or any(shown.comparison or ())
    found = [
        explain_shown(view.pipeline, shown.selection, shown.named_groups, comparison, shown.outcome)
        for comparison in ([shown.comparison] if on_show else comparisons)
    ]
    return explanations_csv(found) if found else None


def _extras(view: View, shown: _OnScreen) -> Extras:
    table = view.pipeline.table
    tokens = {THE_SELECTION: shown.selection} | {each.name: each.rows for each in shown.groups}
    return Extras(
        source=view.whole.title,
        example=None if is_id(view.data) else view.data,
        positions=None if shown.positions is None else np.array(shown.positions),
        selection=decode_rows(shown.selection, table.row_count) if shown.selection else None,
        groups=group_masks(shown.named_groups, table),
        picked_by={name: picking_columns(token) for name, token in tokens.items()},
        outcome=shown.outcome,
        verdict=shown.verdict.model_dump() if shown.verdict else None,
        placed=None if shown.placed is None else np.array(shown.placed),
    )
