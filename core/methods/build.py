"""From a method's name to its graph."""

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.graph import Graph
from mapperlab.core.methods.ball import ball_graph
from mapperlab.core.methods.mapper import mapper_graph
from mapperlab.core.methods.reeb import reeb_graph
from mapperlab.core.methods.rips import rips_graph
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings


def build_graph(
    points: Points, lens: Floats, settings: Settings, mesh: Indices | None = None
) -> Graph:
    """`settings` are resolved. `lens` has no columns where the method uses none."""
    match settings.method:
        case "mapper":
            return mapper_graph(points, lens, settings)
        case "ball":
            return ball_graph(points, settings)
        case "rips":
            return rips_graph(points, settings)
        case "reeb":
            return reeb_graph(points, lens, settings, mesh)
