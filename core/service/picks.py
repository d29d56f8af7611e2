"""From what a person clicked, drew or typed to a selection of rows."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from mapperlab.core.analysis.explain import select
from mapperlab.core.analysis.explain.findings import circular_columns, communities, graph_columns
from mapperlab.core.analysis.explain.named import group_masks
from mapperlab.core.analysis.explain.search import find_labels, rows_in_range
from mapperlab.core.analysis.rowsets import (
    COLOURED_BY,
    Selection,
    as_mask,
    picking_columns,
    rows_of_nodes,
)
from mapperlab.core.analysis.stability.cover_report import cell_rows
from mapperlab.core.analysis.stability.flares import find_flares
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.cloud import cloud_of
from mapperlab.core.output.lasso import lasso
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.loops.lasting import reported_homology

Pick: TypeAlias = Mapping[str, Any]


def after_pick(selection: Selection, pick: Pick, pipeline: Pipeline) -> Selection:
    """`pipeline` is that of the graph on which the pick was made."""
    rows = selection.rows
    picked, columns, missed = _picked(selection, pick, pipeline)
    if {"nodes", "outline"} & pick.keys():
        columns = columns | _colour_seen(pipeline)
    match pick.get("mode"):
        case "add":
            rows = rows | picked
        case "toggle":
            rows = rows & ~picked if rows[picked].all() else rows | picked
        case _:
            return Selection(picked, columns, missed)
    return Selection(rows, selection.picked_by | columns, missed)


def _colour_seen(pipeline: Pipeline) -> set[str]:
    """The column in whose colours the rows are drawn, unless it built the graph anyway."""
    name = pipeline.colouring.title
    is_other = name in pipeline.table.positions and name not in circular_columns(pipeline)
    return {COLOURED_BY + name} if is_other else set()


def _picked(selection: Selection, pick: Pick, pipeline: Pipeline) -> Selection:
    row_count = pipeline.table.row_count
    match pick:
        case {"tool": "search", "text": text}:
            return find_labels(pipeline.table, text)
        case {"tool": "invert"}:
            return Selection(~selection.rows, selection.picked_by)
        case {"tool": "group", "group": group}:
            rows = group_masks([group], pipeline.table)[group["name"]]
            return Selection(rows, picking_columns(group["rows"]))
        case {"tool": "range", "column": column, "low": low, "high": high, "narrow": narrow}:
            if not column:
                raise SettingError("Choose the column whose range to select.")
            among = selection if narrow else Selection(np.ones(row_count, np.bool_), set())
            rows = rows_in_range(pipeline.table, column, low, high) & among.rows
            if not rows.any():
                raise SettingError(f"No {'selected ' * narrow}row has {column} in that range.")
            return Selection(rows, among.picked_by | {column})
        case {"tool": _}:
            rows = _along_the_graph(selection.rows, pick, pipeline)
            return Selection(rows, selection.picked_by | graph_columns(pipeline))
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


def _along_the_graph(rows: Mask, pick: Pick, pipeline: Pipeline) -> Mask:
    match pick["tool"]:
        case "component":
            return select.whole_parts(pipeline.graph, rows, pipeline.graph.component_of)
        case "community":
            community_of = communities(pipeline, pick.get("resolution", 1.0))
            return select.whole_parts(pipeline.graph, rows, community_of)
        case "flare":
            return select.whole_flares(pipeline.graph, rows, _branches(pipeline))
        case "path":
            return select.with_path(pipeline.graph, rows)
        case "neighbours":
            return select.with_neighbours(pipeline.graph, rows)
    raise SettingError(f"There is no selection tool named {pick['tool']!r}.")


def _branches(pipeline: Pipeline) -> list[Indices]:
    """The nodes of each flare that Features lists, and of each branch too slight for that list."""
    graph = pipeline.graph
    homology, loops = reported_homology(pipeline.points, graph)
    flares = [flare.nodes for flare in find_flares(graph, homology, loops)]
    listed = {node for nodes in flares for node in nodes.tolist()}
    branches = find_flares(graph, homology, loops, every_branch=True)
    return flares + [each.nodes for each in branches if listed.isdisjoint(each.nodes.tolist())]
