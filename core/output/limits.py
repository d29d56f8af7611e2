"""What the page can draw, and how far its sliders reach."""

import math

import numpy as np

from mapperlab.core.analysis.defaults.ranges import (
    ball_radius_range,
    patch_count_range,
    radius_range,
)
from mapperlab.core.base.errors import LimitError
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

MAX_NODES = 10_000
MAX_EDGES = 60_000


def check_drawable(graph: Graph) -> None:
    if graph.node_count > MAX_NODES or len(graph.edges) > MAX_EDGES:
        raise LimitError(
            f"These settings give {graph.node_count:,} nodes and {len(graph.edges):,} edges; the "
            f"page draws up to {MAX_NODES:,} and {MAX_EDGES:,}. "
            + method_of(graph.settings).to_simplify
        )


def slider_ranges(pipeline: Pipeline) -> dict[str, tuple[float, float]]:
    points, settings = pipeline.points, pipeline.settings
    name = "radius" if pipeline.method.has_cells else "ball_radius"
    low, high = pipeline.stages.array(
        f"{name} range",
        lambda: pipeline.points_key | {"clusterer": settings.clusterer},
        lambda: np.array(
            radius_range(points, settings) if name == "radius" else ball_radius_range(points)
        ),
    )
    # Beyond about the square root of the rows, an interval holds too few to cluster.
    most = np.clip(round(2 * math.sqrt(len(points)), -1), 10, 100 // max(pipeline.lens.shape[1], 1))
    counts = (1, int(most)) if pipeline.lens_names else patch_count_range(points)
    return {"intervals": counts, "overlap": (0, 0.9), name: (float(low), float(high))}
