"""Ball Mapper: a node for the points within the radius of each landmark."""

from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.landmarks import ball_radius, choose_landmarks, greedy_balls
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import balls
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.nerve import nerve_graph


def ball_graph(points: Points, _: object, settings: GraphSettings, *__: object) -> Graph:
    radius = ball_radius(settings)
    if settings.landmarks in (None, "greedy"):
        landmarks, groups = greedy_balls(points, radius)
    else:
        landmarks = choose_landmarks(points, settings)
        groups = balls(points, landmarks, radius)
    remedy = "Raise ball_radius, so that fewer balls cover the rows."
    if isinstance(settings.landmarks, int | tuple):
        remedy = "Use fewer landmarks, or lower ball_radius."
    return nerve_graph(points, groups, points.rows[landmarks], Fate.IN_NO_BALL, settings, remedy)
