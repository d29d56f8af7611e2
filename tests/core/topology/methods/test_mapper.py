from itertools import combinations

import kmapper
import numpy as np
import pytest
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans, MeanShift

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.kernels import split
from mapperlab.core.topology.clusters import cells
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.mapper import mapper_graph
from support.spaces import METRICS, SHAPES, awkward_points, points_of, tied_radii

LINE = {"intervals": 2, "overlap": 0.5, "radius": 1.5}


def graph_of(values, lens=None, metric="euclidean", **settings):
    points = points_of(values, metric)
    lens = points.coordinates[:, 0] if lens is None else lens
    return mapper_graph(points, lens.reshape(len(points), -1), Settings.parse(settings))


def nodes_of(graph):
    return [node.tolist() for node in graph.nodes]


def weighted_edges(graph):
    return dict(zip(map(tuple, graph.edges.tolist()), graph.weights.tolist(), strict=True))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_graph_is_brute_forces_on_any_number_of_threads(metric, shape, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_VALUES", 10_000)
    monkeypatch.setattr(split, "CACHED_VALUES", 100)
    points, distances = awkward_points(metric, shape, 6)
    rng = np.random.default_rng(len(points) + SHAPES.index(shape))
    lens = rng.exponential(size=(len(points), rng.integers(1, 3)))
    radius, overlap = tied_radii(distances)[-2:][0], rng.choice([0, 0.3, 0.65])
    settings = Settings(intervals=4, overlap=overlap, radius=radius, min_samples=rng.integers(1, 9))
    expected = []
    for cell in filter(len, cover_cells(lens, cover_intervals(lens, settings)).split()):
        clusterer = DBSCAN(radius, min_samples=settings.min_samples, metric="precomputed")
        labels = clusterer.fit_predict(distances[np.ix_(cell, cell)])
        expected += [cell[labels == label].tolist() for label in range(labels.max() + 1)]
    pairs = combinations(enumerate(map(set, expected)), 2)
    edges = {(i, j): len(a & b) for (i, a), (j, b) in pairs if a & b}
    for threads in (1, 5):
        with running(Job(Threads(threads))):
            graph = mapper_graph(points, lens, settings)
        assert nodes_of(graph) == expected
        assert weighted_edges(graph) == edges


@pytest.mark.parametrize("overlap", [0.1, 0.3, 0.5, 0.7])
@pytest.mark.parametrize("lenses", [1, 2])
@pytest.mark.parametrize("on_a_lattice", [False, True])
def test_padded_cover_gives_kepler_mappers_graph(overlap, lenses, on_a_lattice):
    values = np.random.default_rng(lenses).normal(size=(400, 3)) * 3
    values = values.round() if on_a_lattice else values
    lens = values[:, :lenses]
    theirs = kmapper.KeplerMapper().map(
        lens, values, cover=kmapper.Cover(5, overlap), clusterer=DBSCAN(1.5, min_samples=3)
    )
    graph = graph_of(
        values, lens, intervals=5, overlap=overlap, cover="padded", radius=1.5, min_samples=3
    )
    assert nodes_of(graph) == list(theirs["nodes"].values())
    number = {name: place for place, name in enumerate(theirs["nodes"])}
    links = {(number[a], number[b]) for a, others in theirs["links"].items() for b in others}
    assert set(weighted_edges(graph)) == links


def test_a_line_gives_two_nodes_that_share_four_rows():
    graph = graph_of(range(10), **LINE)
    assert nodes_of(graph) == [[*range(7)], [*range(3, 10)]]
    assert weighted_edges(graph) == {(0, 1): 4}


def test_a_circle_is_all_noise_or_one_loop():
    circle = np.column_stack([np.cos(range(1, 100)), np.sin(range(1, 100))])
    cover = {"lens": circle.sum(axis=1), "intervals": 10, "overlap": 0.5}
    assert graph_of(circle, **cover, radius=0.1, min_samples=5).fates.tolist() == [Fate.NOISE] * 99
    graph = graph_of(circle, **cover, radius=0.3)
    assert (graph.node_count, len(graph.edges), graph.loops) == (18, 18, 1)


def test_noise_is_dropped_and_never_drawn():
    graph = graph_of([*range(10), 100], intervals=2, overlap=0.25, radius=1.5, min_samples=3)
    assert graph.fates.tolist() == [Fate.IN_A_NODE] * 10 + [Fate.NOISE]
    graph = graph_of(range(0, 100, 10), intervals=2, overlap=0.5, radius=0.5, min_samples=5)
    assert (graph.node_count, len(graph.dropped)) == (0, 10)


def test_overlap_above_half_joins_cells_that_are_not_neighbours():
    graph = graph_of(range(11), intervals=3, overlap=0.75, radius=1.5)
    assert nodes_of(graph) == [[*range(7)], [*range(2, 9)], [*range(4, 11)]]
    assert (len(graph.edges), graph.loops) == (3, 0)


@pytest.mark.parametrize("cover", [{"lens_min": 0, "lens_max": 9}, {"cover": [(0, 6), (3, 9)]}])
def test_an_outlier_can_be_left_outside_the_cover(cover):
    graph = graph_of([*range(10), 1000], **LINE, **cover)
    assert nodes_of(graph) == [[*range(7)], [*range(3, 10)]]
    assert graph.fates[-1] == Fate.OUTSIDE_THE_COVER


def test_a_cover_that_misses_every_row_gives_no_nodes():
    assert graph_of(range(10), cover=[(20, 30)], radius=1).dropped.tolist() == [*range(10)]


@pytest.mark.parametrize(("merge", "count"), [(False, 5), (True, 3)])
def test_identical_nodes_merge_on_request(merge, count):
    assert (
        graph_of([0, 5, 10], intervals=3, overlap=0.75, radius=1, merge=merge).node_count == count
    )


@pytest.mark.parametrize(
    ("clusterer", "expected"),
    [
        ("dbscan", [[0, 1, 2], [3]]),
        ("single", [[0, 1, 2], [3]]),
        (AgglomerativeClustering(None, distance_threshold=5), [[0, 1, 2], [3]]),
        (KMeans(4), [[0, 1, 2], [3]]),
        (MeanShift(bandwidth=5), [[0, 1, 2], [3]]),
        (HDBSCAN(copy=True), []),
    ],
)
def test_cells_too_small_for_a_clusterer_do_not_raise(clusterer, expected):
    graph = graph_of([0, 1, 2, 100], intervals=2, overlap=0.25, radius=1.5, clusterer=clusterer)
    assert nodes_of(graph) == expected


@pytest.mark.parametrize("metric", METRICS)
def test_a_scikit_learn_clusterer_follows_the_metric(metric):
    points, distances = awkward_points(metric, "blobs", 1)
    radius = tied_radii(distances)[-2:][0] * 1.0001
    common = {"lens": np.arange(len(points)), "metric": metric, "intervals": 3, "overlap": 0.3}
    table = points.coordinates if points.dimension else distances
    theirs = graph_of(table, **common, clusterer=DBSCAN(radius, min_samples=1))
    assert nodes_of(theirs) == nodes_of(graph_of(table, **common, radius=radius))


def test_a_clusterer_that_draws_random_numbers_is_seeded():
    values = np.random.default_rng(0).random((300, 2))
    first, second = (graph_of(values, **LINE, clusterer=KMeans(9)) for _ in range(2))
    assert nodes_of(first) == nodes_of(second)


def test_a_clusterer_that_cannot_work_says_why():
    with pytest.raises(SettingError, match="Only distances are known"):
        graph_of(1 - np.eye(5), np.arange(5.0), metric="precomputed", **LINE, clusterer=KMeans(2))
    with pytest.raises(SettingError, match="eps"):
        graph_of(range(10), **LINE, clusterer=DBSCAN(-1))


def test_a_clusterer_given_as_a_class_is_refused():
    with pytest.raises(SettingError, match=r"write KMeans\(\)"):
        ml.mapper([0, 1, 2], intervals=1, overlap=0, clusterer=KMeans)


@pytest.mark.parametrize(
    "cover",
    [
        {"lens": "pca1", "intervals": 1000, "overlap": 0.999},
        {"lens": ["pca1", "pca2"], "intervals": 100, "overlap": 0.9},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "settings", [{}, {"radius": 1}, {"clusterer": "single"}, {"clusterer": "hdbscan"}], ids=str
)
def test_a_tangled_cover_is_refused_before_any_cell_is_clustered(cover, settings, monkeypatch):
    monkeypatch.delattr("mapperlab.core.topology.methods.mapper.cluster_cells")
    with pytest.raises(LimitError, match="Lower overlap or intervals"):
        ml.mapper(np.random.default_rng(0).random((2000, 2)), **cover, **settings)


def test_only_cells_that_share_a_row_count_toward_the_limit(monkeypatch):
    values = np.random.default_rng(0).random((300, 1))
    settings = {"intervals": 400, "overlap": 0.995, "radius": 1}
    pairs = len(ml.mapper(values, **settings).edges)
    monkeypatch.setattr("mapperlab.core.topology.methods.mapper.ALLOWED_PAIRS", pairs)
    assert len(ml.mapper(values, **settings).edges) == pairs
    monkeypatch.setattr("mapperlab.core.topology.methods.mapper.ALLOWED_PAIRS", pairs - 1)
    with pytest.raises(LimitError, match=f"more than {pairs - 1:,} pairs"):
        ml.mapper(values, **settings)


def test_a_distance_matrix_too_large_for_memory_is_refused():
    values = np.random.default_rng(0).random((100_000, 2))
    with pytest.raises(LimitError, match=r"100,000 rows.*Raise intervals"):
        ml.mapper(values, intervals=1, overlap=0, metric="manhattan", clusterer=DBSCAN())


@pytest.mark.parametrize("clusterer", ["dbscan", "single", "hdbscan"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_cover_that_holds_no_row(clusterer, metric):
    values = np.random.default_rng(0).random((50, 2))
    settings = {"cover": [(8, 9), (9, 10)], "radius": 1, "metric": metric}
    graph = ml.mapper(values, clusterer=clusterer, **settings)
    assert (graph.node_count, set(graph.fates)) == (0, {Fate.OUTSIDE_THE_COVER})
    assert ml.sweep(values, values=[1, 2], **settings)["cells"][0][1]["nodes"] == 0
