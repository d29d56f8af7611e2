"""The graph as the page shows it, cropped, with its legend."""

import numpy as np

from mapperlab.core.analysis.rowsets import selected_shares
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.arrows import shown_moves
from mapperlab.core.output.colours import NEUTRAL, Colouring
from mapperlab.core.output.export.arrows import arrow_key, arrow_layer
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.labels import label_layer, outline_layer
from mapperlab.core.output.export.legend import SELECTED, axis_key, legend_key
from mapperlab.core.output.export.placed import placed_key, placed_layer
from mapperlab.core.output.export.shapes import FONT_SIZE, Disc, Drawing, Key, Line, mixed
from mapperlab.core.output.labels.annotate import annotate
from mapperlab.core.output.labels.regions import regions_of
from mapperlab.core.output.layout.place import FRAME, edge_opacity, edge_widths
from mapperlab.core.output.pipeline import Pipeline

MAX_NODES, MAX_EDGES = 50_000, 300_000
_MARGIN = 16.0
_LEGEND_GAP = 36.0
_AXIS_HEIGHT = 64.0
_UNSELECTED = 0.25


def draw(pipeline: Pipeline, extras: Extras) -> Drawing:
    pipeline = pipeline.with_groups(extras.groups)
    graph = pipeline.graph
    if not graph.node_count:
        raise SettingError("The graph has no nodes to draw. Try a larger radius.")
    if graph.node_count > MAX_NODES or len(graph.edges) > MAX_EDGES:
        raise LimitError(
            f"A figure holds up to {MAX_NODES:,} nodes and {MAX_EDGES:,} edges; this graph has "
            f"{graph.node_count:,} and {len(graph.edges):,}. Use fewer intervals or a wider radius."
        )
    layout, colouring = pipeline.layout, pipeline.colouring
    positions = extras.shown_positions(pipeline)
    radii = layout.diameters[:, np.newaxis] / 2
    corner = (positions - radii).min(axis=0)
    size = (positions + radii).max(axis=0) - corner
    # Nodes may have been dragged out of the frame.
    zoom = min(1.0, float((FRAME / size).min()))
    places, radii, scale = (positions - corner) * zoom, radii[:, 0] * zoom, layout.scale * zoom
    annotations = annotate(graph, places, radii, regions_of(pipeline), FONT_SIZE)
    extremes = np.vstack([(0, 0), size * zoom, annotations.extremes])
    width, height = np.ptp(extremes, axis=0).tolist()

    shares = None if extras.selection is None else selected_shares(graph, extras.selection)
    moves, left = shown_moves(pipeline), _MARGIN + width + _LEGEND_GAP
    sections = [*arrow_key(moves), *placed_key(extras.placed, radii)]
    legend, legend_width, legend_height = legend_key(
        colouring, graph.memberships.sizes, radii, shares, left, _MARGIN, sections
    )
    below = _AXIS_HEIGHT if layout.axis else 0
    top = _MARGIN + max(legend_height - height - below, 0) / 2
    shift = (_MARGIN, top) - extremes.min(axis=0)
    places += shift
    axis = Key([], [], [], [])
    if layout.axis:
        low, high = layout.axis[0] + layout.axis[1] * (corner[0] + np.array([0, size[0]]))
        span = float(shift[0]), float(shift[0] + size[0] * zoom)
        axis = axis_key(pipeline, (low, high), span, top + height + 12)

    shown = np.ones(graph.node_count) if shares is None else shares
    strengths = np.where(shown > 0, 0.45 + 0.55 * shown, _UNSELECTED)
    points = [(x, y) for x, y in places.tolist()]
    opacities = (edge_opacity(graph) * strengths[graph.edges].min(axis=1)).tolist()
    edges = zip(graph.edges.tolist(), edge_widths(graph, scale).tolist(), opacities, strict=True)
    return Drawing(
        width + _LEGEND_GAP + legend_width + 2 * _MARGIN,
        max(height + below, legend_height) + 2 * _MARGIN,
        pipeline.summary,
        [Line(points[a], points[b], thick, NEUTRAL, opacity) for (a, b), thick, opacity in edges],
        _nodes(points, radii, colouring, strengths, shares, scale),
        axis,
        legend,
        under=(outline_layer(annotations, shift),),
        over=(
            arrow_layer(moves, places, radii),
            placed_layer(extras.placed, places, radii),
            label_layer(annotations, shift),
        ),
    )


def _nodes(
    points: list[tuple[float, float]],
    radii: Floats,
    colouring: Colouring,
    strengths: Floats,
    shares: Floats | None,
    scale: float,
) -> list[Disc]:
    fills: list[list[tuple[str, float]]] = [[(colour, 1.0)] for colour in colouring.node_colours]
    if colouring.shares is not None:
        palette = [swatch.colour for swatch in colouring.swatches]
        fills = [
            [pair for pair in zip(palette, row, strict=True) if pair[1] > 0]
            for row in colouring.shares.tolist()
        ]
    discs = []
    for node, fill in enumerate(fills):
        checkpoint()
        selected = shares is not None and shares[node] == 1
        missing = bool(np.isnan(colouring.node_values[node]))
        strength = float(strengths[node])
        slices = tuple((_faded(colour, strength), share) for colour, share in fill)
        outline = SELECTED if selected else _faded(NEUTRAL, strength)
        weight = scale * (2.5 if selected or missing else 1)
        discs.append(Disc(*points[node], float(radii[node]), slices, outline, weight, missing))
    return discs


def _faded(colour: str, strength: float) -> str:
    """Mixed with the white page, not transparent, so that edges do not show through."""
    return mixed(colour, "#ffffff", strength)
