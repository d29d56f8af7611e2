"""The selection tools by name, as the page asks for them."""

from collections.abc import Mapping
from typing import Any

from mapperlab.core.analysis.explain.findings import communities
from mapperlab.core.analysis.explain.named import group_masks
from mapperlab.core.analysis.explain.search import rows_in_range, rows_labelled
from mapperlab.core.analysis.explain.select import (
    whole_flares,
    whole_parts,
    with_neighbours,
    with_path,
)
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.topology.loops.lasting import reported_homology


def apply_tool(pipeline: GraphPipeline, rows: Mask, pick: Mapping[str, Any]) -> Mask:
    """The selection that the tool named in `pick` makes of the selection `rows`."""
    table = pipeline.table
    match pick:
        case {"tool": "component"}:
            return whole_parts(pipeline.graph, rows, pipeline.graph.component_of)
        case {"tool": "flare"}:
            return whole_flares(pipeline.graph, rows, _branches(pipeline))
        case {"tool": "community"}:
            community_of = communities(pipeline, pick.get("resolution", 1.0))
            return whole_parts(pipeline.graph, rows, community_of)
        case {"tool": "path"}:
            return with_path(pipeline.graph, rows)
        case {"tool": "neighbours"}:
            return with_neighbours(pipeline.graph, rows)
        case {"tool": "invert"}:
            return ~rows
        case {"tool": "search", "text": text}:
            return rows_labelled(table, text)
        case {"tool": "group", "group": group}:
            return group_masks([group], table)[group["name"]]
        case {"tool": "range", "column": column, "low": low, "high": high, "narrow": narrow}:
            if not column:
                raise SettingError("Choose the column whose range to select.")
            found = rows_in_range(table, column, low, high) & (rows if narrow else True)
            if not found.any():
                raise SettingError(f"No {'selected ' * narrow}row has {column} in that range.")
            return found
    raise SettingError(f"There is no selection tool named {pick.get('tool')!r}.")


def _branches(pipeline: GraphPipeline) -> list[Indices]:
    """The nodes of each flare that Features lists, and of each branch too slight for that list."""
    from mapperlab.core.analysis.stability.flares import find_flares

    graph = pipeline.graph
    homology, loops = reported_homology(pipeline.points, graph)
    flares = [flare.nodes for flare in find_flares(graph, homology, loops)]
    listed = {node for nodes in flares for node in nodes.tolist()}
    branches = find_flares(graph, homology, loops, every_branch=True)
    return flares + [each.nodes for each in branches if listed.isdisjoint(each.nodes.tolist())]
