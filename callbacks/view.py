"""From an address to everything that the page draws."""

import hashlib
import json
from typing import Any

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.selection import highlight
from mapperlab.components.cloud import cloud_caption, cloud_figure, drawn_points, overlay
from mapperlab.components.control_values import control_props
from mapperlab.components.graph import graph_drawing, graph_props
from mapperlab.components.header import title_props
from mapperlab.components.ids import Channel, Props
from mapperlab.components.legend import legend_props
from mapperlab.components.parts import typed_array
from mapperlab.components.status import notes_props, second_lens_props, summary_props
from mapperlab.core.cloud import cloud_key, cloud_of, drawn_members
from mapperlab.core.drawing import check_drawable, slider_ranges
from mapperlab.core.explain.picks import Selection
from mapperlab.core.query import query_text
from mapperlab.core.stability.remedies import second_lens
from mapperlab.core.view import View

# A longer list of columns is shown by its runs.
_MOST_COLUMNS_TICKED = 100


def register(app: Dash) -> None:
    answer_channel(app, Channel.VIEW, draw)


def draw(request: Message) -> Message:
    """`request["has"]` holds the keys of the parts on screen, which are not sent again."""
    view = view_at(request["address"])
    pipeline, table, has = view.pipeline, view.source.table, request["has"]
    check_drawable(pipeline.graph)
    cloud, colouring, keys = cloud_of(pipeline), pipeline.colouring, _keys(view)
    members, extra_rows = drawn_members(pipeline)
    selection = request["selection"] if has.get("table") == keys["table"] else None
    answer: Message = {
        "address": query_text(view.query),
        "keys": keys,
        "reasons": pipeline.reasons,
        "loops": pipeline.loops,
        "props": _props(view),
        "graph": graph_drawing(pipeline.graph, pipeline.layout, colouring),
        "members": {name: typed_array(part, "i4") for name, part in members._asdict().items()},
        "extra": drawn_points(cloud, table, colouring, extra_rows),
        "highlight": highlight(pipeline, Selection.of(selection, table.row_count)),
    }
    if pipeline.given.overlay or pipeline.given.method == "rips":
        answer["overlay"] = overlay(cloud, pipeline.graph)
    if has.get("colours") != keys["colours"]:
        answer["cloud"] = cloud_figure(cloud, table, colouring)
    if has.get("table") != keys["table"]:
        answer["columns"] = [[column.name, column.kind] for column in table.columns]
    return answer


def _props(view: View) -> Props:
    pipeline = view.pipeline
    columns = pipeline.points.columns
    if len(columns) > _MOST_COLUMNS_TICKED:
        columns = pipeline.settings.columns or ()
    return (
        summary_props(pipeline.graph, pipeline.loops)
        | second_lens_props(second_lens(pipeline))
        | control_props(pipeline.settings, columns, slider_ranges(pipeline), pipeline.colouring)
        | graph_props(pipeline.graph, pipeline.settings, pipeline.colouring)
        | legend_props(pipeline.colouring)
        | cloud_caption(cloud_of(pipeline))
        | notes_props(pipeline.notes)
        | title_props(view.data, view.source.title)
    )


def _keys(view: View) -> dict[str, str]:
    pipeline, table = view.pipeline, view.source.key
    cloud = [table, cloud_key(pipeline)]
    return {
        "table": _digest(table),
        "axes": _digest(cloud_of(pipeline).titles),
        "colours": _digest([cloud, pipeline.colours_key]),
        "graph": _digest([table, pipeline.graph_key]),
        "layout": _digest([table, pipeline.layout_key]),
    }


def _digest(key: Any) -> str:
    return hashlib.blake2b(json.dumps(key).encode(), digest_size=8).hexdigest()
