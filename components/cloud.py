"""The 3D point cloud."""

from typing import Any

import numpy as np
from dash import dcc, html

from mapperlab.components.ids import Id, Props
from mapperlab.components.parts import (
    PLOT_TEXT,
    PLOTLY_CONFIG,
    TRANSPARENT,
    action,
    attributes,
    typed_array,
)
from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.data.table import Table
from mapperlab.core.output.cloud import Cloud, cloud_of
from mapperlab.core.output.colours import NEUTRAL, Colouring, date_label
from mapperlab.core.output.layout.projection import projection_name
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

# WebGL lines ignore transparency, so this is a solid grey between the two themes.
_GRID = "#a9b1bf"
_EYE = np.array([1.05, -1.65, 1.25])
# Without axes around it, a cloud can fill more of the stage.
_CLOSER = 0.85
_KEYS = "Arrow keys turn it, plus and minus zoom. Select rows in the graph or the Rows tab."
_LONGEST_TITLE = 28
# On an axis below this length, five ticks would overlap. The box's diagonal is 1.75.
_SHORT_AXIS = 0.6
_MAX_TRIANGLES = 20_000
# Beyond this ratio between the axes' spans, true proportions would flatten the cloud to a line.
_TRUE_SHAPE_RATIO = 20
_BARE_LAYOUT = {
    "paper_bgcolor": TRANSPARENT,
    "plot_bgcolor": TRANSPARENT,
    "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    "xaxis": {"visible": False},
    "yaxis": {"visible": False},
}


def cloud_view() -> html.Section:
    switch = [
        action(label, {"change": {"embedding": on, "axes": None}}, "small", id=name, title=title)
        for label, on, name, title in (
            ("PCA", False, Id.CLOUD_PROJECTED, "Project the rows onto straight axes"),
            ("Embedding", True, Id.CLOUD_EMBEDDED, "Place each row beside its neighbours"),
        )
    ]
    tools = [
        html.Div(switch, className="segments", role="group", **attributes(aria_label="Placement")),
        action(
            "Lasso",
            {"tool": "lasso"},
            "small",
            title="Draw around points (or hold Shift)",
            aria_pressed="false",
        ),
        action("Reset", {"tool": "camera"}, "small", title="Return to the first viewpoint"),
    ]
    plot = dcc.Graph(
        id=Id.CLOUD, figure={"layout": _BARE_LAYOUT}, config=PLOTLY_CONFIG, responsive=False
    )
    stage = html.Div(
        [plot, html.Canvas(id=Id.CLOUD_MARKS)],
        className="stage",
        tabIndex=0,
        role="application",
        **attributes(aria_label=f"The cloud. {_KEYS}"),
    )
    return html.Section(
        [
            html.Header([html.H2("Rows"), html.P(id=Id.CLOUD_CAPTION), *tools]),
            stage,
        ],
        className="view",
        **attributes(aria_label="The rows as a 3D point cloud"),
    )


def cloud_header_props(pipeline: Pipeline) -> Props:
    cloud = cloud_of(pipeline)
    caption = cloud.caption
    if len(cloud.sample) < len(cloud.placed):
        caption += f" · a sample of {len(cloud.sample):,} is drawn; selections use all rows"
    is_projected = not (pipeline.is_embedded or pipeline.given.axes)
    return {
        Id.CLOUD_CAPTION: {"children": caption, "title": caption},
        Id.CLOUD_PROJECTED: {
            "children": projection_name(pipeline.points),
            "aria-pressed": str(is_projected).lower(),
        },
        Id.CLOUD_EMBEDDED: {"aria-pressed": str(pipeline.is_embedded).lower()},
    }


def cloud_figure(cloud: Cloud, table: Table, colouring: Colouring) -> dict[str, Any]:
    """The browser picks and highlights points itself, which is far quicker than a redraw."""
    points = drawn_points(cloud, table, colouring, cloud.sample)
    # Large points would merge an embedding's tight groups into blots.
    largest = 5 if cloud.measured else 3
    size = float(np.clip(130 / np.sqrt(max(len(cloud.sample), 1)), 1.8, largest))
    trace = {
        "type": "scatter3d",
        "mode": "markers",
        "hoverinfo": "skip",
        "marker": {"size": size, "color": points.pop("colours"), "line": {"width": 0}},
        **{axis: points.pop(axis) for axis in "xyz"},
    }
    layout = _BARE_LAYOUT | {"font": {"color": PLOT_TEXT, "size": 11}, "scene": _scene(cloud)}
    return {"figure": {"data": [trace], "layout": layout}, **points}


def drawn_points(cloud: Cloud, table: Table, colouring: Colouring, rows: Indices) -> dict[str, Any]:
    values = colouring.row_values
    return {
        **_axes(cloud.coordinates[rows]),
        "colours": [NEUTRAL] * len(rows) if values is None else colouring.colours(values[rows]),
        "rows": typed_array(rows, "i4"),
        "labels": table.row_labels(rows),
    }


def overlay(cloud: Cloud, graph: Graph) -> dict[str, Any]:
    """The graph inside the cloud; for Vietoris–Rips with its triangles."""
    triangles = np.empty((0, 3), np.int32)
    if method_of(graph.settings).nodes_are_vertices and len(graph.simplices) > 2:
        triangles = graph.simplices[2]
        triangles = triangles[:: len(triangles) // _MAX_TRIANGLES + 1]
    return {**_axes(cloud.node_centres(graph)), "triangles": typed_array(triangles, "i4")}


def _axes(coordinates: Floats) -> dict[str, Any]:
    return {axis: typed_array(coordinates[:, i], "f8") for i, axis in enumerate("xyz")}


def _scene(cloud: Cloud) -> dict[str, Any]:
    drawn = cloud.coordinates[cloud.sample] if len(cloud.sample) else np.zeros((1, 3))
    spans = np.ptp(drawn, axis=0)
    flat = spans == 0
    comparable = spans.max() > 0 and spans.max() <= _TRUE_SHAPE_RATIO * spans[~flat].min()
    shape = np.where(flat, 0.02, spans / spans.max() if comparable else 1.0)
    ratios = shape * 1.75 / np.linalg.norm(shape)
    # A flat cloud is seen from nearly above and slightly turned, or Plotly puts the title of its
    # second axis among the ticks.
    above = (0 if flat[1] else -0.03, -0.6, 0.75 + 1.3 * float(ratios.max()))
    eye = above if flat[2] else _eye(drawn * shape / np.where(flat, 1, spans))
    if not cloud.measured:
        eye = [_CLOSER * part for part in eye]
    axes = [_axis(title, cloud.measured and not flat[i]) for i, title in enumerate(cloud.titles)]
    for axis, ratio in zip(axes, ratios, strict=True):
        axis["nticks"] = 5 if ratio > _SHORT_AXIS else 3
    for i in cloud.dated:
        ticks = (drawn[:, i].min() + spans[i] * np.array([0.1, 0.5, 0.9])).tolist()
        axes[i] |= {"tickvals": ticks, "ticktext": [date_label(tick, spans[i]) for tick in ticks]}
    return {
        **dict(zip(("xaxis", "yaxis", "zaxis"), axes, strict=True)),
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", ratios.tolist(), strict=True)),
        "camera": {"eye": dict(zip("xyz", eye, strict=True))},
        "hovermode": False,
    }


def _eye(points: Floats) -> list[float]:
    """From above and in front, turned so that a thin cloud is never seen edge-on."""
    centred = points - points.mean(axis=0)
    thinnest = np.linalg.eigh(centred.T @ centred).eigenvectors[:, 0]
    facing = float(_EYE @ thinnest)
    eye = _EYE + np.copysign(max(1.4 - abs(facing), 0), facing) * thinnest
    return [float(value) for value in eye * np.linalg.norm(_EYE) / np.linalg.norm(eye)]


def _axis(title: str, visible: bool) -> dict[str, Any]:
    """Hidden part by part, because Plotly never again draws the title of an invisible axis."""
    title = title if visible else ""
    if len(title) > _LONGEST_TITLE:
        title = title[: _LONGEST_TITLE - 1] + "…"
    return {
        # 3D titles decode entities and then read tags; a zero-width space stops both.
        "title": {"text": title.replace("<", "<\u200b").replace("&", "&\u200b")},
        "showgrid": visible,
        "showticklabels": visible,
        "showbackground": False,
        "showspikes": False,
        "zeroline": False,
        "gridcolor": _GRID,
    }
