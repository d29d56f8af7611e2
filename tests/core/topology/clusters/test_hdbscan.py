import numpy as np
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs

from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.clusters.hdbscan import hdbscan_labels
from support.complexes import partition
from support.spaces import points_of


def labels_of(cloud, metric="euclidean", **settings):
    points = points_of(cloud, metric)
    return hdbscan_labels(points, points.rows, Settings(**settings))


def blobs(seed):
    random = np.random.default_rng(seed)
    rows, width = random.integers(150, 900), random.choice([3, 5, 30])
    cloud, _ = make_blobs(
        rows, width, centers=5, cluster_std=random.uniform(0.3, 1, 5), random_state=seed
    )
    return np.vstack([cloud, random.uniform(-12, 12, (rows // 10, width))])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_without_tied_heights_it_equals_scikit_learns(metric):
    for seed in range(10):
        ours = labels_of(blobs(seed), metric, min_samples=1)
        theirs = HDBSCAN(5, 1, metric=metric, copy=True).fit_predict(blobs(seed))
        assert partition(ours) == partition(theirs)
        assert np.array_equal(ours < 0, theirs < 0)


@pytest.mark.parametrize("min_samples", [5, 12])
def test_it_differs_from_scikit_learns_only_in_rows_tied_between_clusters(min_samples):
    for seed in range(10):
        ours = labels_of(blobs(seed), min_samples=min_samples)
        theirs = HDBSCAN(min_samples, copy=True).fit_predict(blobs(seed))
        assert partition(ours[ours >= 0]) == partition(theirs[ours >= 0])
        assert (theirs[ours >= 0] >= 0).all()
        assert (theirs[ours < 0] >= 0).sum() <= len(set(theirs))


def test_the_order_of_rows_does_not_matter_even_with_ties():
    cloud = blobs(3)[:, :2].round(1)
    order = np.random.default_rng(0).permutation(len(cloud))
    assert partition(labels_of(cloud)[order]) == partition(labels_of(cloud[order]))


@pytest.mark.parametrize("rows", [1, 2, 9, 300, 2000])
def test_one_blob_is_one_cluster_that_loses_no_row(rows):
    assert not labels_of(np.random.default_rng(0).normal(size=(rows, 3))).any()
    assert not labels_of(np.ones((rows, 3))).any()


def test_core_distances_found_a_few_at_a_time_give_the_same_clusters(monkeypatch):
    cloud = np.random.default_rng(0).normal(size=(300, 2)) + 6 * (np.arange(300) % 3)[:, None]
    whole = labels_of(cloud, min_samples=12)
    monkeypatch.setattr("mapperlab.core.topology.clusters.hdbscan.NEIGHBOURS_AT_ONCE", 500)
    assert np.array_equal(labels_of(cloud, min_samples=12), whole)
    assert len(set(whole) - {-1}) == 3
