"""Wiring for the Selection panel: the explanation, and the choice of a column to filter by."""

from itertools import islice
from typing import Any

import numpy as np
from dash import Dash, Input, Output, State

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.panels import groups
from mapperlab.callbacks.panels.survival import offer, survival_panel
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.panels.contents import mean_images, some_names, wording_view
from mapperlab.components.panels.explanation import explanation_view, following_view, remark
from mapperlab.components.panels.selection import SelectionChannel, SelectionId
from mapperlab.core.analysis.contents.embeddings import why_left_out
from mapperlab.core.analysis.contents.texts import some_captions
from mapperlab.core.analysis.explain.columns import pair_text, sections
from mapperlab.core.analysis.explain.distributions import paired_distributions
from mapperlab.core.analysis.explain.explanation import Explanation
from mapperlab.core.analysis.explain.findings import explain_shown, following
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.output.contents import LARGE, coordinates_of, images_of, names_of, png_address
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.view import open_source

_MOST_OPTIONS = 200
_NAMES = 12
_NOTHING_TO_EXPLAIN = "Select some nodes or points to see what sets their rows apart."


def register(app: Dash) -> None:
    groups.register(app)
    answer_channel(app, SelectionChannel.EXPLAIN, explain)
    column, address = SelectionId.RANGE_COLUMN, State(SelectionId.RANGE_ADDRESS, "data")
    app.callback(
        Output(column, "options"), Input(column, "search_value"), State(column, "value"), address
    )(search_columns)
    app.callback(
        Output(SelectionId.RANGE_LOW, "placeholder"),
        Output(SelectionId.RANGE_HIGH, "placeholder"),
        Input(column, "value"),
        address,
    )(show_range)


def explain(request: Message) -> Message:
    pipeline = view_at(request["address"]).pipeline
    show = _following if request["following"] else _explanation
    show = survival_panel if request.get("shown") else show
    props = {SelectionId.EXPLANATION: {"children": show(pipeline, request)}}
    return {"props": props, "columns": _range_columns(pipeline.table, "", None)}


def search_columns(search: str | None, chosen: str | None, address: str | None) -> list[str]:
    if address is None:
        return []
    return _range_columns(_table_at(address), search or "", chosen)


def show_range(name: str | None, address: str | None) -> tuple[str, str]:
    if not name or address is None:
        return "From", "To"
    table = _table_at(address)
    column, position = table.column(name), table.position(name)
    low, high = pair_text(column, table.profile.low[position], table.profile.high[position])
    return f"From {low}", f"To {high}"


def _table_at(address: str) -> Table:
    return open_source(current_workspace(), address).table


def _explanation(pipeline: Pipeline, request: Message) -> list[Any]:
    outcome = OutcomeOptions.parse(request.get("outcome", {}))
    try:
        found = explain_shown(
            pipeline, request["selection"], request["groups"], request["comparison"], outcome
        )
    except SettingError as nothing_to_compare:
        return remark(str(nothing_to_compare))
    names = [found.table.names[position] for position in found.positions.tolist()]
    parts = sections(names, found.circular.tolist(), request["search"], request["limits"])
    pictures = {}
    for rank in (rank for part in parts for rank in part.ranks):
        checkpoint()
        by_share = found.difference(rank).category is not None
        pictures[rank] = paired_distributions(found.table, names[rank], found.groups, by_share)
    contents = _contents(pipeline, found)
    wordings = [
        wording_view(each, found.names, request["search"]) for each in found.wordings if each.tested
    ]
    return [
        *explanation_view(found, parts, pictures, _values_used(pipeline), contents, wordings),
        *offer(pipeline),
    ]


def _contents(pipeline: Pipeline, found: Explanation) -> list[Any]:
    table, parts = found.table, list[Any]()
    rows = [np.flatnonzero(group).astype(np.int32) for group in found.groups]
    if images := images_of(pipeline):
        means = [png_address(images.mean(table, each), LARGE) for each in rows]
        parts.append(mean_images(means, found.names))
    # Word vectors have nothing but their names to go by.
    if found.left_out and not found.words and (columns := names_of(pipeline)):
        parts.append(some_names(found.names[0], some_captions(table, columns, rows[0], _NAMES)))
    return parts


def _values_used(pipeline: Pipeline) -> str:
    said = {
        "These are the untransformed values.": pipeline.points.transformed,
        "Each window counts as the row that starts it.": is_on(pipeline.settings, "window"),
    }
    return " ".join(sentence for sentence, applies in said.items() if applies)


def _following(pipeline: Pipeline, request: Message) -> list[Any]:
    ranked = following(pipeline)
    names, circular = [each.column for each in ranked], [each.circular for each in ranked]
    parts = sections(names, circular, request["search"], request["limits"])
    hint = "" if request["selection"] else _NOTHING_TO_EXPLAIN
    return following_view(ranked, parts, f"{hint} {why_left_out(coordinates_of(pipeline))}".strip())


def _range_columns(table: Table, search: str, chosen: str | None) -> list[str]:
    wanted = search.casefold()
    names = (c.name for c in table.columns if c.levels is None and wanted in c.name.casefold())
    return list(dict.fromkeys([*islice(names, _MOST_OPTIONS), *filter(None, [chosen])]))
