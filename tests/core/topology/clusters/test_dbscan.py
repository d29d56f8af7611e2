import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from mapperlab.core.base.groups import Groups
from mapperlab.core.geometry.kernels import compare
from mapperlab.core.topology.clusters import clumps, dbscan
from mapperlab.core.topology.clusters.dbscan import dbscan_labels
from support.spaces import METRICS, SHAPES, awkward_points, points_of, tied_radii


def assert_matches_scikit_learn(points, distances, radius, min_samples):
    expected = DBSCAN(radius, min_samples=min_samples, metric="precomputed").fit_predict(distances)
    labels = dbscan_labels(points, points.rows, radius, min_samples)
    numbered = np.unique([-1, *labels], return_inverse=True)[1][1:] - 1
    np.testing.assert_array_equal(numbered, expected)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_labels_are_scikit_learns(metric, shape):
    for seed in range(2):
        points, distances = awkward_points(metric, shape, seed)
        for radius in tied_radii(distances):
            typical = int(np.median((distances <= radius).sum(axis=1)))
            for min_samples in (1, 4, typical + 1):
                assert_matches_scikit_learn(points, distances, radius, min_samples)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS[:-1])
def test_wide_points_measured_in_stages_agree(metric, shape):
    size = (100, 2500) if metric in ("hamming", "jaccard") else (330, 210)
    points, distances = awkward_points(metric, shape, 1, size)
    for radius in tied_radii(distances)[1:]:
        for min_samples in (3, 9):
            assert_matches_scikit_learn(points, distances, radius, min_samples)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("room", [0, 8])
def test_a_larger_radius_resumes_with_the_same_labels(shape, room, monkeypatch):
    monkeypatch.setattr(dbscan, "POSTPONED_PER_POINT", room)
    for width in (2, 60):
        points, distances = awkward_points("euclidean", shape, 0, (400, width))
        radii = np.quantile(distances, np.geomspace(0.003, 1, 14), method="lower")
        for min_samples in (1, 5):
            growing = dbscan.Dbscan(points, Groups.of([points.rows]), min_samples)
            for radius in radii:
                afresh = dbscan_labels(points, points.rows, radius, min_samples)
                np.testing.assert_array_equal(growing.labels(radius), afresh)


@pytest.mark.parametrize("shape", SHAPES)
def test_interrupted_walks_without_room_for_pairs_agree(shape, monkeypatch):
    monkeypatch.setattr(dbscan, "POSTPONED_PER_POINT", 0)
    monkeypatch.setattr(compare, "WORK_PER_CALL", 1)
    points, distances = awkward_points("euclidean", shape, 2)
    for radius in tied_radii(distances):
        assert_matches_scikit_learn(points, distances, radius, 6)


@pytest.mark.parametrize("shape", ["clumps", "outliers"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_far_clumps_are_clustered_apart(metric, shape, monkeypatch):
    monkeypatch.setattr(clumps, "BLURRED_LEAVES", 0)
    for seed in range(4):
        points, distances = awkward_points(metric, shape, seed)
        for radius in tied_radii(distances):
            assert_matches_scikit_learn(points, distances, radius, 4)


@pytest.mark.parametrize("radius", [0.1, 0.0999999999, 0.2])
def test_many_equal_rows_at_about_the_radius(radius):
    values = np.random.default_rng(0).integers(0, 10, (1500, 1)) / 10
    assert_matches_scikit_learn(points_of(values), np.abs(values - values.T), radius, 160)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", ["noise", "lattice"])
def test_a_radius_that_spans_the_cell(metric, shape):
    points, distances = awkward_points(metric, shape, 1)
    for radius in np.array([1, 1.5, 2.1]) * (distances[0].max() or 1):
        for min_samples in (len(points), len(points) + 1):
            assert_matches_scikit_learn(points, distances, radius, min_samples)
