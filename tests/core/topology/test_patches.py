"""The neighbour graph, the cover and the clusterer on it, each against its definition."""

from itertools import combinations

import networkx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, squareform

import mapperlab as ml
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry import neighbour_graph as module
from mapperlab.core.geometry.neighbour_graph import neighbour_graph
from mapperlab.core.topology.covers.average_linkage import merges
from mapperlab.core.topology.methods.mapper import mapper_cells
from support.complexes import partition
from support.spaces import METRICS, SHAPES, awkward_points, points_of

CLOUD = np.random.default_rng(0).normal(size=(400, 5))
PATCHES = {"cover": "patches", "intervals": 30, "overlap": 0.3, "radius": 1}


def nodes(graph):
    return sorted(node.tolist() for node in graph.nodes)


def ring(rows=600, seed=0):
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi, rows)
    return np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.03, (rows, 2))


def link_lengths(distances, count):
    ranks = distances.argsort(axis=1, kind="stable").argsort(axis=1)
    listed = (ranks > 0) & (ranks <= count)
    shares = np.where(listed, ranks / count, 2)
    return np.where(listed | listed.T, np.sqrt(shares * shares.T), 0)


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine"])
def test_a_links_length_is_the_geometric_mean_of_its_ranks(metric):
    graph = neighbour_graph(points_of(CLOUD, metric), ml.Settings())
    assert graph.count == 9
    expected = link_lengths(cdist(CLOUD, CLOUD, metric), 9)
    np.testing.assert_allclose(graph.lengths.toarray(), expected)
    assert np.array_equal(graph.weights.toarray() > 0, expected > 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_merges_are_scipys_average_linkage(seed):
    random = np.random.default_rng(seed)
    upper = np.triu(random.random((80, 80)) * (random.random((80, 80)) < 0.15), 1)
    weights = upper + upper.T
    tree = linkage(squareform(1 - weights, checks=False), "average")
    pairs = merges(csr_array(weights))
    for groups in (3, 10, 40):
        joined = networkx.empty_graph(80)
        joined.add_edges_from(pairs[: 80 - groups].tolist())
        found = sorted(map(sorted, networkx.connected_components(joined)))
        assert found == partition(fcluster(tree, groups, "maxclust"))


@pytest.mark.parametrize("radius", [0.2, 0.6, 1, 1.5])
@pytest.mark.parametrize("cover", [PATCHES, {"cover": "balanced", "intervals": 6, "overlap": 0.3}])
def test_the_graph_is_the_nerve_of_each_cells_linked_rows(cover, radius):
    stages = ml.pipeline(
        CLOUD, **cover | {"radius": radius, "clusterer": "neighbors", "min_samples": 1}
    )
    lengths, expected = link_lengths(cdist(CLOUD, CLOUD), 9), []
    ours = neighbour_graph(stages.points, stages.settings).lengths.toarray()
    for cell in mapper_cells(stages.points, stages.lens, stages.settings).split():
        inside = np.where(lengths > 0, ours, np.inf)[np.ix_(cell, cell)]
        joined = networkx.from_numpy_array(inside <= radius)
        linked = np.flatnonzero(np.isfinite(inside).any(axis=1))
        joined.add_edges_from(zip(linked, inside[linked].argmin(axis=1), strict=True))
        expected += [cell[sorted(each)].tolist() for each in networkx.connected_components(joined)]
    graph = stages.graph
    assert nodes(graph) == sorted(expected)
    pairs = combinations(enumerate(map(set, graph.nodes)), 2)
    assert graph.edges.tolist() == [[a, b] for (a, one), (b, other) in pairs if one & other]
    assert not len(graph.dropped)


def test_slices_along_links_have_no_twigs_and_drop_no_row():
    graph = ml.mapper(ml.example("digits"), "density", clusterer="neighbors")
    assert min(map(len, graph.nodes)) >= graph.settings.min_samples == 6
    assert not len(graph.dropped)


def test_each_slider_does_what_its_label_says():
    def along(name, values):
        return [ml.mapper(ml.example("digits"), **PATCHES | {name: each}) for each in values]

    counts = [len(each.nodes) for each in along("intervals", [10, 30, 100, 300])]
    assert counts == sorted(set(counts))
    assert counts[-1] > 200
    overlapping = along("overlap", [0, 0.2, 0.4, 0.6])
    shared = [(each.membership.sum(axis=1) > 1).mean() for each in overlapping]
    # Only rows within two links of a border can be lent, so large patches fall short at 60%.
    assert shared[:3] == pytest.approx([0, 0.2, 0.4], abs=0.06)
    assert shared[2] < shared[3] < 0.6
    edges = [len(each.edges) for each in overlapping]
    assert edges == sorted(edges)
    small, large = (list(map(set, each.nodes)) for each in along("radius", [0.3, 1]))
    assert len(small) > 3 * len(large)
    assert all(any(part <= whole for whole in large) for part in small)


def test_a_dense_and_a_sparse_ring_are_shown_alike():
    graph = ml.mapper(np.vstack([ring() / 1000 + 50, ring(seed=1)]), cover="patches")
    assert (graph.components, graph.lasting_loops, len(graph.dropped)) == (2, 2, 0)


@pytest.mark.parametrize("count", [30, 50, 70])
def test_small_patches_do_not_cut_a_ring_that_the_links_hold_together(count):
    for seed in range(4):
        graph = ml.mapper(ring(300, seed), **PATCHES | {"intervals": count, "neighbors": 16})
        assert (graph.components, graph.lasting_loops) == (1, 1)


@pytest.mark.parametrize("columns", [5, 50])
def test_the_chance_holes_of_a_blob_do_not_last(columns):
    blob = np.random.default_rng(1).normal(size=(1500, columns))
    graph = ml.mapper(blob, cover="patches")
    assert graph.loops > 5
    assert graph.lasting_loops == 0
    assert "0 loops" in repr(graph)


def test_repeats_go_with_their_first_row_and_change_nothing():
    once, twice = (ml.mapper(each, **PATCHES) for each in (CLOUD, np.tile(CLOUD, (30, 1))[:800]))
    assert nodes(twice) == [[*rows, *(row + 400 for row in rows)] for rows in nodes(once)]


def test_in_a_large_table_each_row_goes_with_its_nearest_landmark(monkeypatch):
    monkeypatch.setattr(module, "MOST_LANDMARKS", 150)
    stages = ml.pipeline(CLOUD, **PATCHES)
    landmarks = np.sort(np.random.default_rng(0).choice(400, 150, replace=False))
    held = stages.graph.membership.toarray()
    assert np.array_equal(held, held[landmarks[cdist(CLOUD, CLOUD[landmarks]).argmin(axis=1)]])
    assert np.array_equal(
        held[landmarks], ml.mapper(CLOUD[landmarks], **PATCHES).membership.toarray()
    )
    assert "sample of 150 rows" in stages.notes[-1]


@pytest.mark.parametrize("columns", [3, 30])
def test_separate_groups_that_the_sample_missed_or_barely_met_get_nodes(monkeypatch, columns):
    monkeypatch.setattr(module, "MOST_LANDMARKS", 150)
    cloud = np.random.default_rng(1).normal(size=(3000, columns))
    sampled = sample(3000, 150, 0)
    unsampled = np.setdiff1d(np.arange(3000), sampled)
    groups = unsampled[:12], np.union1d(unsampled[12:40], sampled[:2])
    cloud[groups[0], 0] += 25
    cloud[groups[1], 1] -= 25
    found = nodes(ml.mapper(cloud, **PATCHES, scale="none"))
    for group in map(set, groups):
        assert set().union(*(node for node in found if group & set(node))) == group


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_awkward_points_keep_every_row(metric, shape):
    for seed in range(2):
        points, _ = awkward_points(metric, shape, seed)
        cells = mapper_cells(points, None, ml.Settings.parse(PATCHES))
        assert set(np.bincount(cells.members, minlength=len(points))) <= {1, 2}


@pytest.mark.parametrize("clusterer", ["dbscan", "single", "hdbscan", "kmeans"])
def test_patches_take_any_clusterer(clusterer):
    graph = ml.mapper(ring(), cover="patches", intervals=12, clusterer=clusterer)
    assert graph.lasting_loops == 1


@pytest.mark.parametrize("lens", ["geodesic", "fiedler"])
def test_a_lens_along_the_links_unrolls_a_spiral(lens):
    turns = np.linspace(2, 20, 900)
    values = ml.pipeline(np.c_[turns * np.cos(turns), turns * np.sin(turns)], lens).lens[:, 0]
    assert (values.min(), values.max()) == (0, 1)
    assert abs(np.corrcoef(values.argsort().argsort(), turns)[0, 1]) > 0.999


def test_the_stability_map_holds_the_graphs_that_the_sliders_give():
    graph = ml.mapper(ml.example("breast_cancer"))
    found = ml.sweep(graph, counts=[10, 40], values=[0.3, 0.9, 1.4])
    for count, row in zip(found["intervals"], found["cells"], strict=True):
        for radius, cell in zip(found["values"], row, strict=True):
            settings = vars(graph.settings) | {"intervals": count, "radius": radius}
            there = ml.mapper(ml.example("breast_cancer"), **settings)
            expected = len(there.nodes), len(there.edges), there.lasting_loops
            assert (cell["nodes"], cell["edges"], cell["loops"]) == expected


def test_groups_that_barely_touch_are_not_mixed():
    dice, group = np.random.default_rng(0), np.arange(900) % 3
    points = dice.normal(size=(900, 40)) * dice.uniform(0.6, 1.3, (900, 1)) + 5 * np.eye(40)[group]
    graph = ml.mapper(points, cover="patches", intervals=3, overlap=0.3)
    assert graph.components == 1
    assert sum(np.bincount(group[rows]).max() for rows in graph.nodes) > 0.9 * graph.membership.nnz
