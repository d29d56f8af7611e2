"""From what a person clicked, drew or typed to a selection of rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from mapperlab.core.analysis.explain.findings import graph_columns
from mapperlab.core.analysis.explain.search import find_labels
from mapperlab.core.analysis.explain.tools import apply_tool
from mapperlab.core.analysis.rowsets import (
    as_mask,
    decode_rows,
    encode_rows,
    picking_columns,
    rows_of_nodes,
)
from mapperlab.core.analysis.stability.slices import cell_rows
from mapperlab.core.base.arrays import Mask
from mapperlab.core.output.cloud import cloud_of
from mapperlab.core.output.lasso import lasso
from mapperlab.core.output.pipeline import Pipeline

Pick: TypeAlias = Mapping[str, Any]


class Selection(NamedTuple):
    """A difference in a column that the rows were `picked_by` is no finding.

    Rows picked on a graph were picked by the columns that built it, whatever graph is on show
    later. Runs of columns are written `first..last`. `missed` are labels that Find did not find.
    """

    rows: Mask
    picked_by: set[str]
    missed: Sequence[str] = ()

    @property
    def token(self) -> str | None:
        return encode_rows(self.rows, self.picked_by)

    @classmethod
    def of(cls, token: str | None, row_count: int) -> Self:
        return cls(decode_rows(token, row_count), picking_columns(token))


def after_pick(selection: Selection, pick: Pick, pipeline: Pipeline) -> Selection:
    """`pipeline` is that of the graph on which the pick was made."""
    rows = selection.rows
    picked, columns, missed = _picked(selection, pick, pipeline)
    match pick.get("mode"):
        case "add":
            rows = rows | picked
        case "toggle":
            rows = rows & ~picked if rows[picked].all() else rows | picked
        case _:
            return Selection(picked, columns, missed)
    return Selection(rows, selection.picked_by | columns, missed)


def _picked(selection: Selection, pick: Pick, pipeline: Pipeline) -> Selection:
    row_count = pipeline.table.row_count
    match pick:
        case {"tool": "search", "text": text}:
            return Selection(*find_labels(pipeline.table, text))
        case {"tool": _}:
            rows = apply_tool(pipeline, selection.rows, pick)
            return Selection(rows, _tool_columns(pick, selection.picked_by, pipeline))
        case {"nodes": nodes}:
            return Selection(rows_of_nodes(pipeline.graph, nodes), graph_columns(pipeline))
        case {"rows": numbers}:
            return Selection(as_mask(numbers, row_count), set())
        case {"outline": outline, "camera": camera}:
            view = np.reshape(camera, (4, 4)), np.reshape(outline, (-1, 2))
            rows = lasso(cloud_of(pipeline).coordinates, *view)
            return Selection(rows, set(pipeline.given.axes or pipeline.settings.columns or ()))
        case {"swatch": number}:
            return Selection(pipeline.colouring.swatch_rows(number), {pipeline.colouring.title})
        case {"cell": cell}:
            return Selection(cell_rows(pipeline, cell), graph_columns(pipeline))
        case {"fate": fate}:
            return Selection(np.equal(pipeline.graph.fates, fate), graph_columns(pipeline))
        case _:
            return Selection.of(pick.get("token"), row_count)


def _tool_columns(pick: Pick, so_far: set[str], pipeline: Pipeline) -> set[str]:
    match pick["tool"]:
        case "range":
            return {pick["column"]} | (so_far if pick["narrow"] else set())
        case "group":
            return picking_columns(pick["group"]["rows"])
        case "invert":
            return so_far
        case _:  # The others extend the selection along the graph.
            return so_far | graph_columns(pipeline)
