import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import mapperlab as ml
from mapperlab.core.geometry.points import reduce


def table(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns)) * 0.9 ** np.arange(columns) + 100


@pytest.mark.parametrize("shape", [(300, 40), (30, 200)])
def test_the_points_are_scikit_learns_scores(shape):
    stages, fitted = ml.pipeline(table(*shape), reduce=8), PCA(8, svd_solver="full")
    np.testing.assert_allclose(
        stages.points.coordinates, fitted.fit_transform(table(*shape)), 0, 1e-7
    )
    assert f"{fitted.explained_variance_ratio_.sum():.0%} of the variance" in stages.notes[0]
    assert stages.projection.titles[0] == f"PCA 1 ({fitted.explained_variance_ratio_[0]:.0%})"


def test_a_table_that_is_both_long_and_wide_is_estimated_and_says_so(monkeypatch):
    exact = ml.pipeline(table(300, 40), reduce=5).points.coordinates
    monkeypatch.setattr(reduce, "_LARGEST_EXACT", 20)
    monkeypatch.setattr(reduce, "FITTED_ROWS", 290)
    stages = ml.pipeline(table(300, 40), reduce=5)
    assert np.corrcoef(pdist(exact), pdist(stages.points.coordinates))[0, 1] > 0.99
    assert "sample of 290 rows" in stages.notes[0]
    assert "randomised" in stages.notes[0]


@pytest.mark.parametrize("unit", [1e-150, 1, 1e90])
def test_more_components_than_the_rows_span_keep_every_distance(unit):
    flat = table(50, 3) @ table(3, 60) * unit
    points = ml.pipeline(flat, reduce=50).points
    assert points.dimension == 3
    np.testing.assert_allclose(pdist(points.coordinates / unit), pdist(flat / unit), 1e-5)


def test_equal_rows_stay_equal():
    points = ml.pipeline(np.tile(table(61, 70), (9, 1)), reduce=50).points
    assert len(np.unique(points.coordinates, axis=0)) == 61


def test_the_metric_measures_the_components():
    scores = PCA(4).fit_transform(table(200, 20))
    settings = {"metric": "cosine", "radius": 0.2, "landmarks": "greedy"}
    ours, expected = (
        ml.ball_mapper(table(200, 20), reduce=4, **settings),
        ml.ball_mapper(scores, **settings),
    )
    assert np.array_equal(ours.membership.toarray(), expected.membership.toarray())


@pytest.mark.parametrize("metric", ["correlation", "jaccard", "braycurtis", "precomputed"])
def test_a_metric_that_needs_the_columns_is_refused(metric):
    with pytest.raises(ml.MapperLabError, match=f"{metric} metric does not apply"):
        ml.mapper(1 - np.eye(6), metric=metric, reduce=2)
