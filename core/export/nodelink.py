"""The graph as NetworkX's node-link JSON."""

from typing import Any

from pydantic_core import to_json

from mapperlab.core.export.extras import Extras
from mapperlab.core.pipeline import Pipeline


def node_link_json(pipeline: Pipeline, _: Extras) -> bytes:
    graph = pipeline.graph
    components = graph.component_of.tolist()
    nodes = [
        {"id": number, "size": len(rows), "component": components[number], "rows": rows}
        for number, rows in enumerate(graph.nodes)
    ]
    edges = [
        {"source": source, "target": target, "weight": weight}
        for (source, target), weight in zip(
            graph.edges.tolist(), graph.weights.tolist(), strict=True
        )
    ]
    about = {
        "rows": graph.row_count,
        "components": graph.components,
        "loops": graph.loops,
        "settings": vars(pipeline.settings),
        "notes": pipeline.notes,
        "dropped": graph.dropped,
    }
    return as_json(
        {"directed": False, "multigraph": False, "graph": about, "nodes": nodes, "edges": edges}
    )


def as_json(value: object) -> bytes:
    """Arrays become lists one at a time, so a million rows are never all Python objects at once."""
    return to_json(value, inf_nan_mode="null", fallback=_plain) + b"\n"


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
