"""From an address to everything that the page draws."""

import zlib
from dataclasses import replace

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.colour_sources import graph_digest, with_saved
from mapperlab.callbacks.panels.survival import has_survival
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.callbacks.selection import highlight
from mapperlab.components.cloud import cloud_figure, cloud_header_props, drawn_points, overlay
from mapperlab.components.control_values import control_props, table_control_props
from mapperlab.components.export import export_props
from mapperlab.components.graph import graph_drawing, graph_props
from mapperlab.components.header import title_props
from mapperlab.components.ids import Channel, Props
from mapperlab.components.legend import legend_props, swatch_commands
from mapperlab.components.panels.survival import survival_props
from mapperlab.components.parts import typed_array
from mapperlab.components.provenance import (
    columns_sentence,
    columns_used_props,
    join_sentence,
    preparation_sentence,
    reset_sentence,
)
from mapperlab.components.status import notes_props, offer_props, summary_props
from mapperlab.core.analysis.rowsets import Selection
from mapperlab.core.analysis.stability.remedies import Remedy, second_lens
from mapperlab.core.analysis.window_offer import window_offer
from mapperlab.core.base.query import Query, parse_query, query_text
from mapperlab.core.data.table import Table
from mapperlab.core.output.cloud import cloud_key, cloud_of, drawn_members
from mapperlab.core.output.contents import images_of, names_of
from mapperlab.core.output.limits import check_drawable, slider_ranges
from mapperlab.core.service.changes import apply_changes
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.service.storage.store import is_id
from mapperlab.core.service.view import View

# A longer list of columns is shown by its runs.
_MOST_COLUMNS_TICKED = 100


def register(app: Dash) -> None:
    answer_channel(app, Channel.VIEW, draw)


def draw(request: Message) -> Message:
    """Draws `address` after its `changes`. `has` holds the keys of the parts that are on screen,
    which are not sent again."""
    workspace, changes = current_workspace(), request.get("changes", ())
    changed = apply_changes(workspace, request["address"], changes, request.get("remembered", {}))
    view = view_at(changed.address)
    view = replace(view, pipeline=with_saved(view.pipeline, request))
    pipeline, table, has = view.pipeline, view.source.table, request["has"]
    check_drawable(pipeline.graph)
    if pipeline.given.image:
        images_of(pipeline)  # A shape that does not fit is refused when it is set.
    cloud, colouring, keys = cloud_of(pipeline), pipeline.colouring, _keys(view)
    members, extra_rows = drawn_members(pipeline)
    selection = request["selection"] if has.get("rows") == keys["rows"] else None
    lost_selection = bool(changes and request["selection"] and not selection)
    answer: Message = {
        "address": query_text(view.query),
        "keys": keys,
        "reading": _rows_read(view.whole.table),
        "remembered": changed.remembered,
        "reset": reset_sentence(_really_reset(changed.reset, view), lost_selection),
        "reasons": pipeline.reasons,
        "loops": pipeline.loops,
        "props": _props(view),
        "graph": graph_drawing(pipeline.graph, pipeline.layout, colouring),
        "members": {name: typed_array(part, "i4") for name, part in members._asdict().items()},
        "extra": drawn_points(cloud, table, colouring, extra_rows),
        "highlight": highlight(pipeline, Selection.of(selection, table.row_count)),
    }
    if pipeline.given.overlay or pipeline.method.nodes_are_vertices:
        answer["overlay"] = overlay(cloud, pipeline.graph)
    if has.get("colours") != keys["colours"]:
        answer["cloud"] = cloud_figure(cloud, table, colouring)
    if has.get("table") != keys["table"]:
        answer["columns"] = [[column.name, column.kind] for column in table.columns]
    # A link names a view and nothing else; once it is open, the address spells everything out.
    asked = parse_query(request["address"])
    if "view" in view.keys and not any(asked.get("data", ())):
        answer["state"] = workspace.open_shared(view.keys["view"][0]).state
    return answer


def _really_reset(reset: Query, view: View) -> Query:
    """A setting that was chosen anew may have got the value that it had."""
    now = view.query if reset else {}
    return {name: texts for name, texts in reset.items() if now.get(name) != texts}


def _rows_read(table: Table) -> str:
    """What a row's number refers to. Browsers file groups under this text: never change it."""
    first_line = "" if table.lines is None else table.lines[0]
    sheet, transposed = table.reading.get("sheet", ""), table.overrides.get("transpose", False)
    return f"{sheet}/{'columns' if transposed else 'rows'}/{first_line}/{table.row_count}"


def _columns_sentence(view: View) -> str | None:
    """Only for a user's own table: an example says what it is in the side bar."""
    pipeline = view.pipeline
    if not is_id(view.data):
        return None
    return pipeline.stages.hold(
        "columns used",
        pipeline.points_key,
        lambda: (
            columns_sentence(pipeline.table, pipeline.points.columns)
            + preparation_sentence(pipeline.settings, pipeline.points)
            + join_sentence(view.whole.table)
        ),
    )


def _samples_offer(view: View) -> Remedy:
    """The reader notes that it has not transposed a table only if the names suggest it."""
    table = view.source.table
    if table.reading.get("transpose") is not False or table.joined or "subset" in view.keys:
        return "", {}
    return "Map the samples instead", {"transpose": True}


def _props(view: View) -> Props:
    pipeline = view.pipeline
    columns = pipeline.points.columns
    if len(columns) > _MOST_COLUMNS_TICKED:
        columns = pipeline.settings.columns or ()
    return (
        summary_props(pipeline.graph, pipeline.loops, pipeline.losses)
        | offer_props(_samples_offer(view), window_offer(pipeline), second_lens(pipeline))
        | control_props(
            pipeline.settings,
            columns,
            slider_ranges(pipeline),
            pipeline.colouring,
            pipeline.is_coloured_by_codes,
        )
        | table_control_props(pipeline)
        | graph_props(pipeline.graph, pipeline.settings)
        | legend_props(pipeline.colouring, swatch_commands(pipeline))
        | cloud_header_props(pipeline)
        | columns_used_props(_columns_sentence(view))
        | survival_props(has_survival(pipeline))
        | export_props(has_survival(pipeline), bool(names_of(pipeline) or images_of(pipeline)))
        | notes_props(pipeline.notes)
        | title_props(view.data, view.source.title)
    )


def _keys(view: View) -> dict[str, str]:
    pipeline, table = view.pipeline, view.source.key
    cloud = [table, cloud_key(pipeline)]
    rows = [view.data, view.keys.get("subset"), _rows_read(view.whole.table)]
    # Dragged nodes stay where they are through any reading that gives the same picture.
    positions = zlib.crc32(pipeline.layout.positions.tobytes())
    return {
        "rows": digest(rows),
        "link": digest(view.keys.get("view")),
        "table": digest(table),
        "axes": digest(cloud_of(pipeline).titles),
        "colours": digest(cloud, pipeline.colours_key),
        "graph": graph_digest(pipeline),
        "layout": digest(rows, pipeline.layout_key, positions, len(pipeline.graph.edges)),
    }
