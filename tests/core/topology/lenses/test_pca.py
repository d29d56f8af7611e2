import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import mapperlab as ml
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.geometry.pca import principal_components
from mapperlab.core.output.layout.projection import project
from support.spaces import points_of


def stretched(rows, columns):
    noise = np.random.default_rng(0).normal(size=(rows, columns))
    return noise * (1 + 30 / np.arange(1, columns + 1))


def scores_of(data, metric="euclidean"):
    return principal_components(points_of(data, metric)).scores.T


@pytest.mark.parametrize("shape", [(40, 3), (70_000, 5), (60, 3_000), (900, 600), (600, 900)])
def test_scores_signs_and_shares_are_scikit_learns(shape):
    data = stretched(*shape)
    reference = PCA(3, svd_solver="full").fit(data)
    scores, shares = principal_components(points_of(data))
    np.testing.assert_allclose(scores.T, reference.transform(data), atol=1e-7)
    np.testing.assert_allclose(shares, reference.explained_variance_ratio_)


def test_a_table_both_long_and_wide_gives_the_same_by_iteration(monkeypatch):
    data = stretched(300, 200)
    direct = scores_of(data)
    monkeypatch.setattr("mapperlab.core.geometry.pca._LARGEST_SQUARE", 100)
    np.testing.assert_allclose(scores_of(data), direct, atol=1e-7)


@pytest.mark.parametrize(("factor", "offset"), [(1, 1e10), (1e-200, 0), (1e200, 0)])
def test_neither_the_origin_nor_the_unit_matters(factor, offset):
    data = stretched(500, 4)
    np.testing.assert_allclose(
        scores_of(data * factor + offset) / factor, scores_of(data), atol=1e-4
    )


def test_equal_rows_get_equal_scores():
    scores = scores_of(np.tile(stretched(7, 19), (3_001, 1)))
    assert len(np.unique(scores, axis=0)) == 7


def test_axes_past_the_rank_are_zero_not_rounding():
    line = np.outer(np.linspace(0, 1, 50), [0.3, 0.7, 0.1, 5]) + 0.1
    assert not scores_of(line)[:, 1:].any()
    assert not scores_of(np.full((9, 4), 0.1)).any()
    assert not scores_of(np.ones((1, 4))).any()


def test_a_regular_circle_keeps_its_own_axes():
    angles = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    np.testing.assert_allclose(scores_of(circle)[:, :2], circle, atol=1e-12)


@pytest.mark.parametrize("shape", [(90_000, 8), (300, 4_000)])
def test_the_number_of_threads_changes_no_bit(shape):
    data = stretched(*shape)
    with threadpool_limits(1), running(Job(Threads(1))):
        alone = scores_of(data)
    with threadpool_limits(4), running(Job(Threads(4))):
        assert np.array_equal(scores_of(data), alone)


def test_distances_alone_give_the_same_components():
    data = stretched(80, 5)
    np.testing.assert_allclose(
        abs(scores_of(cdist(data, data), "precomputed")), abs(scores_of(data)), atol=1e-8
    )


def test_the_projection_is_the_columns_or_else_the_shared_components():
    flat = project(points_of(stretched(20, 2)))
    assert np.array_equal(flat.coordinates, np.c_[stretched(20, 2), np.zeros(20)])
    wide = points_of(stretched(20, 6))
    assert np.shares_memory(project(wide).coordinates, principal_components(wide).scores)
    assert project(wide).caption.startswith("PCA of 6 columns")
    assert project(points_of(1 - np.eye(3), "precomputed")).titles[0] == "MDS 1"


def test_the_default_lens_does_not_import_scikit_learn():
    code = (
        "import sys, numpy, mapperlab as ml;"
        "ml.pipeline(numpy.random.default_rng(0).random((99, 5))).lens;"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("second", [1, 1e3, 1e9])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_column_of_unix_times_does_not_hide_the_other_axes(second, place):
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    times = second * np.random.default_rng(0).uniform(1e9, 1.7e9, 400)
    data = np.insert(np.column_stack([np.cos(angles), np.sin(angles)]), place, times, axis=1)
    lens = ml.pipeline(data, ["pca2", "pca3"]).lens
    np.testing.assert_allclose(np.ptp(lens, axis=0), 2, atol=0.2)
    np.testing.assert_allclose(np.corrcoef([times, *lens.T]), np.eye(3), atol=1e-6)


@pytest.mark.parametrize("shape", [(300, 4), (30, 200)])
def test_axes_of_very_different_lengths_are_each_found(shape):
    noise = np.random.default_rng(0).normal(size=(shape[0], 3))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * [1e18, 1e9, 1]
    data = np.zeros(shape)
    data[:, [2, 0, 3]] = scores
    np.testing.assert_allclose(abs(scores_of(data)), abs(scores), rtol=1e-5)


def test_a_plane_with_a_long_and_a_short_side_has_no_third_axis():
    long, short = np.random.default_rng(0).normal(size=(2, 500))
    scores = scores_of(np.column_stack([1e9 * long, 3e8 * long + short, short, 0.7 * short]))
    assert scores[:, 1].std() > 1
    assert not scores[:, 2].any()


@pytest.mark.parametrize("lens", ["pca2", "pca3", "mds2"])
def test_a_distance_matrix_gives_a_short_axis_or_says_that_rounding_took_it(lens):
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    shares = np.random.default_rng(0).random(400)

    days, years = (
        np.column_stack([1e9 + seconds * shares, np.cos(angles), np.sin(angles)])
        for seconds in (1e6, 7e8)
    )
    found = ml.pipeline(cdist(days, days), lens, metric="precomputed").lens
    np.testing.assert_allclose(abs(found), abs(ml.pipeline(days, lens).lens), atol=0.02)
    with pytest.raises(ml.MapperLabError, match=f"{lens} needs . dimensions.*scale the columns"):
        _ = ml.pipeline(cdist(years, years), lens, metric="precomputed").lens
