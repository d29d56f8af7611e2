import gudhi
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.records import from_bytes, to_bytes
from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.rips import rips_graph
from support.complexes import betti
from support.spaces import points_of

SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]


def rips(cloud, radius, metric="euclidean", **settings):
    settings = Settings.parse({"method": "rips", "ball_radius": radius, **settings})
    return rips_graph(points_of(cloud, metric), None, settings)


@pytest.mark.parametrize(
    ("radius", "counts", "loops"), [(1, [4, 0, 0], 0), (1.1, [4, 4, 0], 1), (1.5, [4, 6, 4], 0)]
)
def test_the_unit_square(radius, counts, loops):
    graph = rips(SQUARE, radius)
    stored = Graph.from_record(from_bytes(to_bytes(graph.to_record())), graph.settings)
    for each in (graph, stored):
        assert (list(map(len, each.simplices)), each.loops) == (counts, loops)


@pytest.mark.parametrize("max_dim", [1, 2, 4])
@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine", "precomputed"])
def test_simplices_and_betti_numbers_equal_gudhis(metric, max_dim):
    for seed in range(15):
        random = np.random.default_rng(seed)
        cloud = random.normal(size=(random.integers(2, 150), random.integers(2, 20)))
        if metric != "cosine" and seed % 2:
            cloud = cloud.round()  # duplicates, and pairs at exactly the radius
        distances = cdist(cloud, cloud, "cityblock" if metric == "precomputed" else metric)
        radius = np.quantile(distances, random.uniform(0.02, 0.15), method="lower") or 1.0
        radius += 1e-9 * (metric == "cosine")
        graph = rips(
            distances if metric == "precomputed" else cloud, radius, metric, max_dim=max_dim
        )
        theirs = gudhi.RipsComplex(
            distance_matrix=distances, max_edge_length=np.nextafter(radius, 0)
        ).create_simplex_tree(max_dim)
        expected = sorted((s for s, _ in theirs.get_simplices()), key=lambda s: (len(s), s))
        assert [simplex for level in graph.simplices for simplex in level.tolist()] == expected
        assert (graph.components, graph.loops) == betti(theirs)
        assert [rows.tolist() for rows in graph.nodes] == [[row] for row in range(len(cloud))]


def test_a_landmark_holds_the_rows_nearest_to_it():
    graph = rips(np.arange(10), 5, landmarks=[9, 0, 4, 0])
    assert graph.origins.tolist() == [9, 0, 4]
    assert [rows.tolist() for rows in graph.nodes] == [[7, 8, 9], [0, 1, 2], [3, 4, 5, 6]]
    assert graph.edges.tolist() == [[1, 2]]


@pytest.mark.parametrize("landmarks", [None, "farthest", 600])
def test_a_large_torus_has_two_loops_on_landmarks(landmarks):
    ring, tube = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 20_000))
    reach = 3 + np.cos(tube)
    cloud = np.column_stack([reach * np.cos(ring), reach * np.sin(ring), np.sin(tube)])
    graph = rips(cloud, 1.4, landmarks=landmarks)
    assert graph.node_count <= 600
    assert (graph.components, graph.loops) == (1, 2)
    assert sorted(graph.memberships.members) == list(range(20_000))


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (100_000, {"landmarks": 100_000}, "edges. Lower ball_radius"),
        (3_500, {}, "edges. Lower ball_radius"),
        (1_000, {}, "triangles. Lower ball_radius"),
        (200, {"max_dim": 5}, "simplices. Lower ball_radius or max_dim"),
    ],
)
def test_a_complex_too_large_is_refused(rows, settings, message):
    with pytest.raises(LimitError, match=message):
        rips(np.random.default_rng(0).random((rows, 2)), 2, **settings)
