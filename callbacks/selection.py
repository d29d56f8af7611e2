"""The one selection: every view sets it through here, and is told how to show it."""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.ids import Channel
from mapperlab.components.parts import typed_array
from mapperlab.components.status import selection_props
from mapperlab.core.arrays import Mask
from mapperlab.core.cloud import cloud_of, drawn_members
from mapperlab.core.explain.tools import apply_tool
from mapperlab.core.lasso import lasso
from mapperlab.core.pipeline import Pipeline
from mapperlab.core.rowsets import as_mask, decode_rows, encode_rows, rows_of_nodes, selected_shares
from mapperlab.core.stability.slices import cell_rows


def register(app: Dash) -> None:
    answer_channel(app, Channel.SELECT, select)
    answer_channel(app, Channel.PREVIEW, select)


def select(request: Message) -> Message:
    """Apply `picks` in order. Each names rows, and the address whose graph it was made on."""
    pipeline = view_at(request["address"]).pipeline
    rows = decode_rows(request.get("selection"), pipeline.table.row_count)
    for pick in request["picks"]:
        elsewhere = pick.get("address", request["address"]) != request["address"]
        seen = view_at(pick["address"]).pipeline if elsewhere else pipeline
        picked = apply_tool(seen, rows, pick) if "tool" in pick else _picked_rows(seen, pick)
        match pick.get("mode"):
            case "add":
                rows = rows | picked
            case "toggle":
                rows = rows & ~picked if rows[picked].all() else rows | picked
            case _:
                rows = picked
    return highlight(pipeline, rows)


def highlight(pipeline: Pipeline, rows: Mask) -> Message:
    count = int(np.count_nonzero(rows))
    if not count:
        return {"token": None, "count": 0, "props": selection_props(0, np.empty(0))}
    cloud, shares = cloud_of(pipeline), selected_shares(pipeline.graph, rows)
    drawn = np.concatenate([cloud.sample, drawn_members(pipeline)[1]])
    return {
        "token": encode_rows(rows),
        "count": count,
        "shares": typed_array(shares, "f4"),
        "points": typed_array(np.flatnonzero(rows[drawn]), "i4"),
        "props": selection_props(count, shares),
    }


def _picked_rows(pipeline: Pipeline, pick: Message) -> Mask:
    row_count = pipeline.table.row_count
    match pick:
        case {"nodes": nodes}:
            return rows_of_nodes(pipeline.graph, nodes)
        case {"rows": numbers}:
            return as_mask(numbers, row_count)
        case {"outline": outline, "camera": camera}:
            view = np.reshape(camera, (4, 4)), np.reshape(outline, (-1, 2))
            return lasso(cloud_of(pipeline).coordinates, *view)
        case {"swatch": number}:
            return pipeline.colouring.swatch_rows(number)
        case {"cell": cell}:
            return cell_rows(pipeline, cell)
        case {"fate": fate}:
            return np.equal(pipeline.graph.fates, fate)
        case _:
            return decode_rows(pick.get("token"), row_count)
