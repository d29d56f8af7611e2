"""Ball Mapper: a node for the points within the radius of each landmark."""

from mapperlab.core.graph import Fate, Graph
from mapperlab.core.nerve.assemble import nerve_graph
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.space.landmarks import ball_radius, choose_landmarks, greedy_balls
from mapperlab.core.space.neighbours import balls


def ball_graph(points: Points, settings: Settings) -> Graph:
    radius = ball_radius(settings)
    if settings.landmarks in (None, "greedy"):
        landmarks, groups = greedy_balls(points, radius)
    else:
        landmarks = choose_landmarks(points, settings)
        groups = balls(points, landmarks, radius)
    return nerve_graph(points, groups, points.rows[landmarks], Fate.IN_NO_BALL, settings)
