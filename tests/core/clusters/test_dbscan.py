import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from mapperlab.core.clusters import dbscan
from mapperlab.core.clusters.dbscan import dbscan_labels
from mapperlab.core.space import compare
from support.spaces import METRICS, SHAPES, awkward_points, tied_radii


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
def test_interrupted_walks_without_room_for_pairs_agree(shape, monkeypatch):
    monkeypatch.setattr(dbscan, "POSTPONED_PER_POINT", 0)
    monkeypatch.setattr(compare, "WORK_PER_CALL", 1)
    points, distances = awkward_points("euclidean", shape, 2)
    for radius in tied_radii(distances):
        assert_matches_scikit_learn(points, distances, radius, 6)
