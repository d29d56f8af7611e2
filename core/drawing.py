"""What the page can draw, and how far its sliders reach."""

import math

import numpy as np

from mapperlab.core.defaults.ranges import ball_radius_range, radius_range
from mapperlab.core.errors import LimitError
from mapperlab.core.graph import Graph
from mapperlab.core.pipeline import Pipeline

MAX_NODES = 10_000
MAX_EDGES = 60_000
_REMEDIES = {
    "mapper": "Use fewer intervals, less overlap or a larger radius.",
    "ball": "Use a larger ball radius or fewer landmarks.",
    "rips": "Use a smaller radius or fewer landmarks.",
    "reeb": "Use a larger radius or a smoother lens.",
}


def check_drawable(graph: Graph) -> None:
    if graph.node_count > MAX_NODES or len(graph.edges) > MAX_EDGES:
        raise LimitError(
            f"These settings give {graph.node_count:,} nodes and {len(graph.edges):,} edges; the "
            f"page draws up to {MAX_NODES:,} and {MAX_EDGES:,}. {_REMEDIES[graph.settings.method]}"
        )


def slider_ranges(pipeline: Pipeline) -> dict[str, tuple[float, float]]:
    points = pipeline.points
    name, measure = "radius", radius_range
    if pipeline.given.method != "mapper":
        name, measure = "ball_radius", ball_radius_range
    low, high = pipeline.stages.array(
        f"{name} range", lambda: pipeline.points_key, lambda: np.array(measure(points))
    )
    # Beyond about the square root of the rows, an interval holds too few to cluster.
    most = np.clip(round(2 * math.sqrt(len(points)), -1), 10, 100 // max(pipeline.lens.shape[1], 1))
    return {"intervals": (1, int(most)), "overlap": (0, 0.9), name: (float(low), float(high))}
