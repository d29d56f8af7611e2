import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.ball import ball_graph
from support.spaces import points_of


def test_only_distances_are_known():
    points = points_of(np.abs(np.subtract.outer(range(5), range(5))), "precomputed")
    graph = ball_graph(points, None, Settings(method="ball", ball_radius=1.5))
    assert graph.origins.tolist() == [0, 2, 4]
    assert [node.tolist() for node in graph.nodes] == [[0, 1], [1, 2, 3], [3, 4]]
    assert graph.edges.tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize("rule", [100, "greedy", "farthest", (7, 3, 999)])
@pytest.mark.parametrize(("major", "minor", "radius"), [(1, 0, 0.5), (3, 1, 1)])
def test_balls_and_edges_on_a_circle_and_a_torus_are_brute_forces(rule, major, minor, radius):
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 1000))
    ring = major + minor * np.cos(v)
    values = np.column_stack([ring * np.cos(u), ring * np.sin(u), minor * np.sin(v)])
    graph = ball_graph(
        points_of(values), None, Settings(method="ball", ball_radius=radius, landmarks=rule)
    )
    inside = cdist(values[graph.origins], values) <= radius
    assert [node.tolist() for node in graph.nodes] == [np.flatnonzero(b).tolist() for b in inside]
    assert graph.edges.tolist() == np.argwhere(np.triu(inside @ inside.T, 1)).tolist()
    assert graph.fates.tolist() == np.where(inside.any(axis=0), 0, Fate.IN_NO_BALL).tolist()
