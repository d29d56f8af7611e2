"""What many graphs of the same points can share."""

from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import premeasured
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.methods.registry import uses_links


def for_many_graphs(points: Points, settings: GraphSettings) -> Points:
    """With their distances and their neighbour graph found once, and not by each task."""
    if not clusterer_of(settings).needs_coordinates:
        points = premeasured(points)
    if uses_links(settings):
        neighbour_graph(points, settings)
    return points
