from collections import Counter
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import mapperlab as ml
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.reeb import ARC, reeb_graph
from support.spaces import points_of


def slow_reeb(simplices, values):
    """Critical points and (bottom, arc, top), as rows, from the level set at and between values."""
    simplices = [{v for v in simplex if not np.isnan(values[v])} for simplex in simplices]
    simplices += [{v} for v in np.flatnonzero(~np.isnan(values))]
    levels = np.unique(values[~np.isnan(values)])

    def components(level):
        crossed = nx.Graph()
        for simplex in simplices:
            parts = [(v, v) for v in simplex if values[v] == level]
            parts += [(a, b) for a in simplex for b in simplex if values[a] < level < values[b]]
            nx.add_path(crossed, parts)
        return [(level, frozenset(piece)) for piece in nx.connected_components(crossed)]

    at = {level: {part: p for p in components(level) for part in p[1]} for level in levels}
    fine = nx.MultiDiGraph()
    fine.add_nodes_from(piece for level in at.values() for piece in level.values())
    for low, high in pairwise(levels):
        for _, parts in components((low + high) / 2):
            a, b = min(parts)
            fine.add_edge(
                at[low].get((a, b)) or at[low][a, a], at[high].get((a, b)) or at[high][b, b]
            )

    def rows(piece):
        return tuple(sorted(int(a) for a, b in piece[1] if a == b))

    critical = {p for p in fine if (fine.in_degree(p), fine.out_degree(p)) != (1, 1)}
    arcs = []
    for bottom, piece in fine.out_edges(critical):
        along = ()
        while piece not in critical:
            along, (piece,) = along + rows(piece), fine.successors(piece)
        along = along or (rows(bottom)[0], rows(piece)[0])
        arcs.append((rows(bottom), tuple(sorted(along)), rows(piece)))
    return Counter(map(rows, critical)), Counter(arcs)


def described(graph):
    rows = [tuple(node.tolist()) for node in graph.nodes]
    network = graph.to_networkx()
    arcs = [(*sorted(network[arc]), arc) for arc in np.flatnonzero(graph.origins == ARC)]
    assert len(graph.edges) == 2 * len(arcs)
    return (
        Counter(rows[node] for node in np.flatnonzero(graph.origins != ARC)),
        Counter((rows[bottom], rows[arc], rows[top]) for bottom, top, arc in arcs),
    )


@pytest.mark.parametrize("distinct_values", [1, 2, 5, 1000])
def test_any_complex_equals_the_slow_twin(distinct_values):
    """Random triangles: non-manifold, repeated, degenerate, with lone and missing vertices."""
    for seed in range(80):
        random = np.random.default_rng(seed)
        count = random.integers(2, 30)
        spread = random.integers(2, count + 1)
        triangles = random.integers(count, size=(random.integers(4 * count), 1))
        triangles = (triangles + random.integers(spread, size=(len(triangles), 3))) % count
        values = random.integers(distinct_values, size=count).astype(float)
        values[1:][random.random(count - 1) < 0.05] = np.nan
        graph = ml.reeb(triangles, values)
        assert described(graph) == slow_reeb(triangles, values)
        assert graph.dropped.tolist() == np.flatnonzero(np.isnan(values)).tolist()


def regular_torus(steps=24):
    grid = np.indices((steps, steps)).reshape(2, -1).T
    ring, tube = (2 * np.pi * grid / steps).T
    corners = (grid[:, None] + [[0, 0], [1, 0], [1, 1], [0, 1]]) % steps @ [steps, 1]
    upright, lying = (3 + np.cos(tube)) * np.cos(ring), np.sin(tube)
    return corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), upright, lying


def test_an_upright_torus_has_a_minimum_two_saddles_and_a_maximum():
    triangles, heights, _ = regular_torus()
    graph = ml.reeb(triangles, heights)
    critical = graph.origins != ARC
    assert heights[graph.origins[critical]] == pytest.approx([-4, -2, 2, 4])
    assert np.bincount(graph.edges.ravel())[critical].tolist() == [1, 3, 3, 1]
    assert (graph.node_count, len(graph.edges), graph.components, graph.loops) == (8, 8, 1, 1)
    assert sorted(graph.memberships.members) == list(range(len(heights)))


def test_a_lying_torus_has_a_whole_circle_at_each_end():
    triangles, _, heights = regular_torus()
    graph = ml.reeb(triangles, heights)
    assert graph.memberships.sizes.tolist() == [24, 264, 264, 24]
    assert graph.loops == 1


def test_a_table_without_a_mesh_uses_its_rips_complex():
    cloud = np.random.default_rng(0).random((60, 2))
    close = cdist(cloud, cloud) < 0.17
    simplices = [s for k in (2, 3) for s in combinations(range(60), k) if close[np.ix_(s, s)].all()]
    graph = reeb_graph(points_of(cloud), cloud[:, :1], Settings(method="reeb", ball_radius=0.17))
    assert described(graph) == slow_reeb(simplices, cloud[:, 0])


def test_on_landmarks_every_row_is_still_accounted_for():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 8000)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points = points_of(ring).subset(np.arange(3, 8000, dtype=np.int32))
    graph = reeb_graph(points, ring[3:, :1], Settings(method="reeb", ball_radius=0.3))
    assert (graph.components, graph.loops) == (1, 1)
    assert set(graph.memberships.members) == set(range(3, 8000))
    assert graph.fates[:3].tolist() == [Fate.MISSING_VALUE] * 3


@pytest.mark.parametrize(
    ("triangles", "values", "message"),
    [
        ([[1, 2, 3]], [0, 1, 2], "3 values from 0; got 1 to 3"),
        ([[0, 1, -1]], [0, 1, 2], "from 0"),
        ([[0, 1, np.inf]], [0, 1, 2], "whole vertex numbers"),
        ([[0, 1]], [0, 1, 2], r"shape \(1, 2\)"),
        ([[0, 1, 2], [0]], [0, 1, 2], "three whole"),
        ([[0, 1, 1.5]], [0, 1, 2], "fractions"),
        ([[0, 1, 2]], np.eye(3), "one number for each vertex"),
        ([[0, 1, 2]], ["a", "b", "c"], "must be numbers"),
        ([[0, 1, 2]], [0, 1, np.inf], "finite"),
        ([[0, 1, 2]], [np.nan] * 3, "all NaN"),
    ],
)
def test_bad_input_is_named(triangles, values, message):
    with pytest.raises(SettingError, match=message):
        ml.reeb(triangles, values)
