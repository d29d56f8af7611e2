"""The graph, drawn by Cytoscape."""

from typing import Any

import dash_cytoscape
import numpy as np
from dash import html

from mapperlab.components.ids import Id, Props
from mapperlab.components.parts import action, attributes
from mapperlab.core.base.settings import Settings
from mapperlab.core.output.colours import NEUTRAL, Colouring
from mapperlab.core.output.layout.place import FRAME, Layout, edge_opacity, edge_widths
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

_ACCENT = "#e8590c"
_KEYS = "Arrow keys visit the nodes, Enter selects one, Shift and Enter adds it, Escape clears."


def graph_view() -> html.Section:
    tools = [
        action(
            "Box",
            {"tool": "box"},
            "small",
            title="Drag a box over nodes (or hold Shift)",
            aria_pressed="false",
        ),
        action("Fit", {"tool": "fit"}, "small", title="Show the whole graph"),
    ]
    network = dash_cytoscape.Cytoscape(
        id=Id.GRAPH,
        elements=[],
        layout={"name": "preset", "fit": False},
        style={"position": "absolute", "inset": 0},
        boxSelectionEnabled=True,
        # The selection is a set of rows, so Cytoscape's own stays out of it.
        autounselectify=True,
        autoRefreshLayout=False,
        minZoom=0.1,
        maxZoom=60,
    )
    stage = html.Div(
        [
            network,
            html.P("No nodes: these settings drop every row.", id=Id.GRAPH_EMPTY, hidden=True),
        ],
        className="stage",
        tabIndex=0,
        role="application",
        **attributes(aria_label=f"The graph. {_KEYS}"),
    )
    header = html.Header([html.H2("Graph"), html.P(id=Id.GRAPH_CAPTION), *tools])
    return html.Section([header, stage], className="view", **attributes(aria_label="The graph"))


def graph_props(graph: Graph, settings: Settings) -> Props:
    caption = method_of(settings).caption
    if settings.layout == "lens":
        caption = f"The lens rises from left to right. {caption}"
    return {
        Id.GRAPH: {"stylesheet": _stylesheet(edge_opacity(graph))},
        Id.GRAPH_EMPTY: {"hidden": graph.node_count > 0},
        Id.GRAPH_CAPTION: {"children": caption, "title": caption},
    }


def graph_drawing(graph: Graph, layout: Layout, colouring: Colouring) -> dict[str, Any]:
    """Columns of values, from which the browser updates Cytoscape's elements in one batch."""
    shares = colouring.shares
    return {
        "frame": FRAME,
        "positions": layout.positions.round(2).tolist(),
        "diameters": layout.diameters.round(2).tolist(),
        "scale": round(layout.scale, 3),
        "sizes": graph.memberships.sizes.tolist(),
        "colours": colouring.node_colours,
        "values": [colouring.describe(value) for value in colouring.node_values.tolist()],
        "missing": np.flatnonzero(np.isnan(colouring.node_values)).tolist(),
        "pies": None if shares is None else (shares * 100).round(1).tolist(),
        "palette": [swatch.colour for swatch in colouring.swatches],
        "edges": graph.edges.tolist(),
        "widths": edge_widths(graph, layout.scale).round(1).tolist(),
    }


def thumbnail_drawing(graph: Graph, layout: Layout, colouring: Colouring) -> dict[str, Any]:
    """What `mapperlab.paintThumbnail` needs."""
    drawing = graph_drawing(graph, layout, colouring)
    needed = ("frame", "positions", "diameters", "colours", "pies", "palette", "edges")
    return {name: drawing[name] for name in needed}


def _stylesheet(opacity: float) -> list[dict[str, Any]]:
    rules: dict[str, dict[str, Any]] = {
        "node": {
            "width": "data(diameter)",
            "height": "data(diameter)",
            "background-color": "data(colour)",
            "border-width": "data(border)",
            "border-color": NEUTRAL,
            "border-style": "solid",
            "opacity": 1,
        },
        "node[?missing]": {"border-style": "dashed", "border-width": "data(ring)"},
        "node[light < 1]": {"opacity": "data(light)"},
        "node[share = 1], node.previewed": {"border-color": _ACCENT, "border-width": "data(ring)"},
        "node.previewed": {"opacity": 1},
        "edge": {
            "width": "data(width)",
            "line-color": NEUTRAL,
            "line-opacity": opacity,
            "curve-style": "haystack",
            "events": "no",
        },
        "core": {"selection-box-color": _ACCENT, "selection-box-opacity": 0.2},
    }
    return [{"selector": selector, "style": style} for selector, style in rules.items()]
