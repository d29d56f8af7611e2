"""The graph as data for other programs: node-link JSON, GraphML and KeplerMapper's dictionary.

Rows have their numbers in the user's whole table, also when only a part of it was mapped.
"""

import io
from collections import Counter
from math import isnan
from typing import Any

import numpy as np
from pydantic_core import to_json

from mapperlab.core.base.arrays import Indices
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.labels.text import printable
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import DROPPED_BECAUSE


def node_link_json(pipeline: Pipeline, _: Extras) -> bytes:
    graph = pipeline.graph
    nodes = [{"id": number, **facts} for number, facts in enumerate(_node_facts(pipeline))]
    pairs = zip(graph.edges.tolist(), graph.weights.tolist(), strict=True)
    edges = [{"source": a, "target": b, "weight": weight} for (a, b), weight in pairs]
    dropped, fates = pipeline.table.source_rows(graph.dropped), graph.fates[graph.dropped]
    about = _facts(pipeline) | {
        "settings": _settings(pipeline),
        "notes": pipeline.notes,
        "dropped": dropped,
        "dropped_because": {
            reason: dropped[fates == fate]
            for fate, reason in DROPPED_BECAUSE.items()
            if fate in fates
        },
    }
    if pipeline.method.nodes_are_vertices:
        about["simplices"] = graph.simplices
    return as_json(
        {"directed": False, "multigraph": False, "graph": about, "nodes": nodes, "edges": edges}
    )


def graphml(pipeline: Pipeline, extras: Extras) -> bytes:
    """With the picture too. GraphML has no lists, so rows are text.

    Gephi draws a node with `size` as its radius and keeps no column of that name, so here the
    number of rows is `row_count`.
    """
    import networkx

    graph, colouring = pipeline.graph, pipeline.colouring
    network = graph.to_networkx()
    network.graph.update(
        _facts(pipeline),
        settings=printable(as_json(_settings(pipeline)).decode()).strip(),
        coloured_by=printable(f"{colouring.title}, {colouring.subtitle}"),
    )
    colours, values = colouring.node_colours, colouring.node_values.tolist()
    positions = extras.shown_positions(pipeline).tolist()
    radii = (pipeline.layout.diameters / 2).tolist()
    for number, facts in enumerate(_node_facts(pipeline)):
        node, (x, y), value = network.nodes[number], positions[number], values[number]
        rows = " ".join(map(str, facts["rows"].tolist()))
        node.update(facts, rows=rows, row_count=facts["size"])
        node.update(x=x, y=y, size=radii[number], color=colours[number])
        if colouring.shares is not None:
            node["category"] = printable(colouring.label(value))
        elif not isnan(value):
            node["value"] = value
    contents = io.BytesIO()
    networkx.write_graphml_xml(network, contents)
    return contents.getvalue()


def kepler_mapper_json(pipeline: Pipeline, _: Extras) -> bytes:
    """What `KeplerMapper.map` returns, for its `visualize` and its adapters."""
    graph, settings = pipeline.graph, pipeline.settings
    cubes = graph.origins.tolist() if pipeline.method.has_cells else range(graph.node_count)
    clusters: Counter[int] = Counter()
    names = []
    for cube in cubes:
        names.append(f"cube{cube}_cluster{clusters[cube]}")
        clusters[cube] += 1
    edges = [[names[a], names[b]] for a, b in graph.edges.tolist()]
    links: dict[str, list[str]] = {}
    for source, target in edges:
        links.setdefault(source, []).append(target)
    about = {
        "projection": ", ".join(pipeline.lens_names) or "none",
        "n_cubes": settings.intervals,
        "perc_overlap": settings.overlap,
        "clusterer": str(settings.clusterer if pipeline.method.has_cells else settings.method),
        "scaler": settings.scale,
    }
    return as_json(
        {
            "nodes": dict(zip(names, _node_rows(pipeline), strict=True)),
            "links": links,
            "simplices": [[name] for name in names] + edges,
            "meta_data": about,
            "meta_nodes": {},
        }
    )


def as_json(value: object) -> bytes:
    """Arrays become lists one at a time, so a million rows are never all Python objects at once."""
    return to_json(value, inf_nan_mode="null", fallback=_plain) + b"\n"


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _facts(pipeline: Pipeline) -> dict[str, Any]:
    graph = pipeline.graph
    return {
        "row_count": graph.row_count,
        "components": graph.components,
        "loops": pipeline.loops,
        "betti_1": graph.loops,
    }


def _node_rows(pipeline: Pipeline) -> list[Indices]:
    return [pipeline.table.source_rows(rows) for rows in pipeline.graph.nodes]


def _node_facts(pipeline: Pipeline) -> list[dict[str, Any]]:
    graph, origins = pipeline.graph, pipeline.graph.origins
    if not pipeline.method.has_cells:
        origins = np.where(origins < 0, origins, pipeline.table.source_rows(origins))
    names = ("size", "component", pipeline.method.origin, "rows")
    columns = (
        graph.memberships.sizes.tolist(),
        graph.component_of.tolist(),
        origins.tolist(),
        _node_rows(pipeline),
    )
    return [dict(zip(names, facts, strict=True)) for facts in zip(*columns, strict=True)]


def _settings(pipeline: Pipeline) -> dict[str, object]:
    """Joined annotations go by their file's name, and not by their id on a server."""
    return vars(pipeline.settings) | {"join": pipeline.table.overrides.get("join")}
