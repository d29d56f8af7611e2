"""What the page can draw, and how far its sliders reach."""

import math

import numpy as np

from mapperlab.core.analysis.defaults.ranges import ball_radius_range, radius_range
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
    points = pipeline.points
    name, measure = "radius", radius_range
    if not pipeline.method.slices_lens:
        name, measure = "ball_radius", ball_radius_range
    low, high = pipeline.stages.array(
        f"{name} range", lambda: pipeline.points_key, lambda: np.array(measure(points))
    )
    # Beyond about the square root of the rows, an interval holds too few to cluster.
    most = np.clip(round(2 * math.sqrt(len(points)), -1), 10, 100 // max(pipeline.lens.shape[1], 1))
    return {"intervals": (1, int(most)), "overlap": (0, 0.9), name: (float(low), float(high))}
