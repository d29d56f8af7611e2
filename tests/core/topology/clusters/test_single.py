from functools import partial

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import squareform

from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels import compare
from mapperlab.core.geometry.kernels.kd_tree import whole_tree
from mapperlab.core.topology.clusters import prim
from mapperlab.core.topology.clusters.diameter import diameter
from mapperlab.core.topology.clusters.single import single_cells
from mapperlab.core.topology.clusters.spanning import merges
from mapperlab.core.topology.simplicial.forest import spanning_forest
from support.complexes import partition
from support.spaces import ANGULAR, METRICS, SHAPES, awkward_points, points_of


@pytest.fixture(params=["every pair", "index"])
def either_route(request, monkeypatch):
    monkeypatch.setattr(prim, "SMALL_CELL", 0 if request.param == "index" else 10**6)
    monkeypatch.setattr(compare, "WORK_PER_CALL", 500)


def single_labels(points, cell, bins=10):
    return single_cells(points, Groups.of([cell]), GraphSettings(bins=bins))


def slow_single(distances, bins):
    if len(distances) < 3 or not distances.any():
        return np.zeros(len(distances), int)
    merges = linkage(squareform(distances, checks=False), "single")
    heights = merges[merges[:, 2] > 0, 2]
    edges = np.linspace(heights.min(), distances.max(), bins + 1)
    counts, _ = np.histogram([*heights, distances.max()], edges)
    gaps = edges[:-1][(counts == 0) & (edges[:-1] >= np.median(heights)) & (np.diff(edges) > 0)]
    return fcluster(merges, np.nextafter(gaps[0], 0) if gaps.size else np.inf, "distance")


def awkward_cells(metric):
    for shape in SHAPES:
        for seed in range(3):
            points, distances = awkward_points(metric, shape, seed)
            cell = np.delete(points.rows, slice(1, None, 7))
            # Angles this small are rounding alone, so "equal" is not transitive among them.
            if metric not in ANGULAR or shape not in ("far", "clumps"):
                yield points, cell, distances[np.ix_(cell, cell)], seed


@pytest.mark.parametrize(
    ("values", "clusters"),
    [
        ([0, 1, 2, 3, 4], [[0, 1, 2, 3, 4]]),
        ([0, 0, 1, 2, 3, 4], [[0, 1, 2, 3, 4, 5]]),
        ([0, 1, 2, 10, 11, 12], [[0, 1, 2], [3, 4, 5]]),
        ([0, 1, 10], [[0, 1], [2]]),
        ([0, 100], [[0, 1]]),
        ([0, 0, 100], [[0, 1, 2]]),
        ([7, 7, 7], [[0, 1, 2]]),
    ],
)
def test_cases_that_can_be_checked_by_hand(values, clusters, either_route):
    points = points_of(values)
    assert partition(single_labels(points, points.rows)) == clusters


@pytest.mark.parametrize("metric", METRICS)
def test_clusters_equal_scipys_cut_by_the_definition(metric, either_route):
    for points, cell, distances, seed in awkward_cells(metric):
        bins = [10, 4, 60][seed]
        labels = single_labels(points, cell, bins)
        assert partition(labels) == partition(slow_single(distances, bins))


@pytest.mark.parametrize("metric", METRICS)
def test_small_and_large_cells_in_one_batch(metric, monkeypatch):
    monkeypatch.setattr(prim, "SMALL_CELL", 33)
    monkeypatch.setattr(prim, "_CHEAP_PAIRS", 1)
    points, distances = awkward_points(metric, "blobs", seed=1)
    random = np.random.default_rng(0)
    sizes = [32, 1, 60, 0, 33, 2, 17, 34, 16, 3, 31]
    cells = Groups.of([np.sort(random.permutation(len(points))[:size]) for size in sizes])
    labels = Groups(cells.offsets, single_cells(points, cells, GraphSettings()))
    for cell, own in zip(cells.split(), labels.split(), strict=True):
        assert partition(own) == partition(slow_single(distances[np.ix_(cell, cell)], 10))


@pytest.mark.parametrize("unit", [2.0**-700, 2.0**-330, 2.0**330, 2.0**700])
def test_values_whose_squares_would_be_lost(unit, either_route):
    points = points_of(unit * np.array([0, 1, 2, 10, 11, 12]))
    assert partition(single_labels(points, points.rows)) == [[0, 1, 2], [3, 4, 5]]


def test_few_rows_with_heights_at_every_scale(either_route):
    random = np.random.default_rng(0)
    for _ in range(500):
        values = (random.integers(0, 5, random.integers(3, 9)) ** 3).cumsum()
        points, distances = points_of(values), np.abs(values - values[:, None]).astype(float)
        labels = single_labels(points, points.rows)
        assert partition(labels) == partition(slow_single(distances, 10))


@pytest.mark.parametrize("metric", METRICS)
def test_the_merges_are_scipys(metric, either_route):
    for points, cell, distances, seed in awkward_cells(metric):
        core = np.sort(distances)[:, min(3 * seed, len(cell) - 1)].copy()
        reach = np.maximum(distances, np.maximum.outer(core, core))
        edges, heights = merges(points, cell, core)
        assert (len(edges), spanning_forest(len(cell), edges).tree_count) == (len(cell) - 1, 1)
        if len(cell) > 1:
            tree = linkage(squareform(reach, checks=False), "single")
            close = partial(np.testing.assert_allclose, rtol=0, atol=1e-14 * (metric in ANGULAR))
            close(np.sort(heights), tree[:, 2])
            close(heights, squareform(cophenet(tree))[tuple(edges.T)])


@pytest.mark.parametrize("metric", [name for name in METRICS if name != "precomputed"])
def test_the_diameter_is_exact(metric):
    for shape in SHAPES:
        for seed in range(3):
            points, distances = awkward_points(metric, shape, seed)
            assert diameter(points, whole_tree(points)) == distances.max()


def test_two_hundred_thousand_rows_in_one_cell():
    cloud = np.random.default_rng(0).random((200_000, 3))
    cloud[::2, 0] += 3
    points = points_of(cloud)
    labels = single_labels(points, points.rows)
    assert partition(labels) == [list(range(0, 200_000, 2)), list(range(1, 200_000, 2))]
