import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from threadpoolctl import threadpool_limits

from mapperlab.core.base.errors import SettingError, StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.lenses import blocks, geometry
from mapperlab.core.topology.lenses.registry import LENSES, lens_notes
from support.spaces import METRICS, SHAPES, awkward_points, points_of


def lens(name, points, **settings):
    return LENSES[name].compute(points, Settings.parse(settings))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_is_its_definition(metric, shape):
    points, distances = awkward_points(metric, shape, seed=1)
    close = np.testing.assert_allclose
    close(lens("eccentricity", points), distances.mean(axis=1))
    close(lens("eccentricity", points, exponent=2), np.sqrt((distances**2).mean(axis=1)))
    close(lens("centrality", points), distances.max(axis=1))
    if len(points) > 3:
        close(lens("knn", points, neighbors=3), np.sort(distances)[:, 3])
        if median := np.median(distances[np.triu_indices(len(points), 1)]):
            close(lens("density", points), np.exp(-((distances / median) ** 2) / 2).mean(axis=1))


def test_by_hand():
    line = points_of([0, 1, 3])
    assert lens("eccentricity", line).tolist() == [4 / 3, 1, 5 / 3]
    assert lens("centrality", line).tolist() == [3, 2, 3]
    assert lens("knn", line, neighbors=1).tolist() == [1, 1, 2]
    assert lens("density", line, sigma=1)[0] == pytest.approx((1 + np.e**-0.5 + np.e**-4.5) / 3)


@pytest.mark.parametrize(
    ("metric", "length"),
    [("euclidean", 5), ("cosine", 5), ("manhattan", 7), ("chebyshev", 4), ("hamming", 2)],
)
def test_the_norm_is_the_metrics_own(metric, length):
    assert lens("norm", points_of([[3, -4, 0]], metric)).tolist() == [length]


def test_the_norm_of_distances_is_from_their_centre():
    data = np.random.default_rng(0).normal(size=(30, 4))
    expected = np.linalg.norm(data - data.mean(axis=0), axis=1)
    np.testing.assert_allclose(lens("norm", points_of(cdist(data, data), "precomputed")), expected)


@pytest.mark.parametrize("margin", [blocks._MARGIN, 0])
@pytest.mark.parametrize("digits", [0, 9])
def test_the_median_is_exact_even_if_the_sample_misleads(monkeypatch, margin, digits):
    monkeypatch.setattr(blocks, "_MARGIN", margin)
    data = np.random.default_rng(0).normal(size=(1_500, 2)).round(digits)
    assert blocks.median_distance(points_of(data)) == np.median(pdist(data))


def test_extreme_settings_stay_finite():
    points = points_of(np.arange(20) * 1e6)
    np.testing.assert_allclose(
        lens("eccentricity", points, exponent=1e9), lens("centrality", points)
    )
    np.testing.assert_allclose(lens("density", points, sigma=1e-300), 1 / 20)
    np.testing.assert_allclose(lens("density", points, sigma=1e300), 1)


def test_density_still_finds_the_odd_rows_among_mostly_equal_ones():
    values = lens("density", points_of([0] * 30 + [5, 6]))
    assert values[0] > values[-2] > values[-1] > 0


def test_too_many_neighbours_are_refused():
    with pytest.raises(SettingError, match="below the number of usable rows, 5"):
        lens("knn", points_of(range(5)), neighbors=5)


@pytest.mark.parametrize(
    ("name", "error"), [("eccentricity", 0.01), ("density", 0.01), ("centrality", 0.005)]
)
def test_above_the_limit_it_is_a_close_seeded_estimate_and_says_so(name, error):
    data = np.random.default_rng(0).normal(size=(geometry.EXACT_UP_TO + 1, 3))
    points, distances = points_of(data), cdist(data[:200], data)
    exact = {
        "eccentricity": distances.mean(axis=1),
        "density": np.exp(-(distances**2) / 8).mean(axis=1),
        "centrality": distances.max(axis=1),
    }[name]
    values = lens(name, points, sigma=2)
    assert abs(values[:200] - exact).max() < error * exact.max()
    assert np.array_equal(values, lens(name, points, sigma=2))
    assert "above 20,000 rows" in lens_notes(name, points)[0]
    assert lens_notes(name, points_of(data[1:])) == ()


@pytest.mark.parametrize("name", ["eccentricity", "centrality", "density", "knn", "isomap1"])
def test_slow_lenses_report_progress_and_stop(name):
    reports = []

    def check():
        if reports:
            raise StoppedError("Cancelled.")

    points = points_of(np.random.default_rng(0).normal(size=(3_000, 3)))
    job = Job(check=check, report=lambda label, share: reports.append(label))
    with running(job), pytest.raises(StoppedError):
        lens(name, points)
    assert reports[0]


def test_the_sigma_that_was_chosen_is_told():
    points = points_of([0, 1, 3])
    assert "sigma 2," in lens_notes("density", points, Settings())[0]
    assert lens_notes("density", points, Settings(sigma=1)) == ()


@pytest.mark.parametrize("columns", [3, 90])
def test_the_sample_follows_the_seed_and_not_the_threads(columns):
    data = np.random.default_rng(0).normal(size=(30_000, columns))

    def drawn(threads, seed):
        with threadpool_limits(threads), running(Job(Threads(threads))):
            return blocks.even_sample(points_of(data), 500, seed).tolist()

    assert drawn(1, 0) == drawn(4, 0) != drawn(4, 1)
