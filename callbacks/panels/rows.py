"""Wiring for the Rows panel."""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.panels.rows import CHANNEL, grid_props
from mapperlab.core.analysis.explain.named import group_masks
from mapperlab.core.analysis.explain.paging import (
    COLUMNS_A_PAGE,
    columns_like,
    row_records,
    sorted_rows,
)
from mapperlab.core.analysis.rowsets import as_mask, decode_rows, encode_rows, picking_columns
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.output.contents import SMALL, coordinates_of, images_of, png_address
from mapperlab.core.output.pipeline import Pipeline

_LARGEST_BLOCK = 500


def register(app: Dash) -> None:
    answer_channel(app, CHANNEL, rows_block)


def rows_block(request: Message) -> Message:
    """Rows `start` to `stop` of those `listed` (by default all), in one `page` of the columns.

    With `whole`, the answer is the token of a selection of those rows, however many they are.
    """
    if request.get("mount"):
        return {"props": grid_props()}
    pipeline = view_at(request["address"]).pipeline
    table, start = pipeline.table, request["start"]
    order = _order(pipeline, request["sort"], request["descending"])
    if request["listed"]:
        order = order[decode_rows(request["listed"], table.row_count)[order]]
    if request.get("whole"):
        # A run of sorted rows is a range of that column's values.
        picked_by = picking_columns(request["listed"]) | ({request["sort"]} - {None})
        run = as_mask(order[start : request["stop"]], table.row_count)
        return {"token": encode_rows(run, picked_by)}
    matching = columns_like(table, request["search"], _unreadable(pipeline))
    first, rows = request["page"] * COLUMNS_A_PAGE, order[start : request["stop"]][:_LARGEST_BLOCK]
    columns = matching[first : first + COLUMNS_A_PAGE]
    records = row_records(
        table,
        pipeline.graph,
        rows,
        [column.name for column in columns],
        group_masks(request["groups"], table),
        decode_rows(request["selection"], table.row_count),
    )
    if images := images_of(pipeline):
        for record, image in zip(records, images.of_rows(table, rows), strict=True):
            record["image"] = png_address(image, SMALL)
    return {
        "rows": records,
        "hasImages": images is not None,
        "count": len(order),
        "label": table.label_column and table.label_column.name,
        "columns": [[column.name, column.kind] for column in columns],
        "hasLines": table.lines is not None,
        "first": first,
        "matching": len(matching),
    }


def _unreadable(pipeline: Pipeline) -> Mask:
    """Pixels and an embedding's coordinates, which would push the other columns out of sight."""
    marked = coordinates_of(pipeline).copy()
    if images := images_of(pipeline):
        marked[images.grid] = True
    return marked


def _order(pipeline: Pipeline, name: str | None, descending: bool) -> Indices:
    if name is None:
        rows = np.arange(pipeline.table.row_count, dtype=np.int32)
        return rows[::-1] if descending else rows
    key = {"column": name, "descending": descending}
    return pipeline.stages.hold("order", key, lambda: sorted_rows(pipeline.table, name, descending))
