"""The test against noise, for points that are windows of a series."""

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d

import mapperlab as ml
from mapperlab.core.analysis.noise.links import local_links
from mapperlab.core.analysis.noise.null import strongest
from mapperlab.core.analysis.noise.series import series_of
from mapperlab.core.analysis.noise.surrogates import surrogates
from mapperlab.core.analysis.noise.verdict import NOTHING
from mapperlab.core.output.noise_graphs import noise_graph
from support.series import noise_series, noisy_sine


def drawn(values, *run_lengths, count=20):
    draw = surrogates(values.reshape(len(values), -1), np.array(run_lengths or [len(values)]))
    return np.array([draw(np.random.default_rng(seed)) for seed in range(count)])


def lagged(values, lag):
    """The correlation of the first column with the last, `lag` rows later."""
    return np.corrcoef(values[:-lag, 0], values[lag:, -1])[0, 1]


def test_the_series_is_put_together_from_shuffled_rows_of_several_subjects_with_a_blank():
    table = pd.DataFrame({"subject": np.repeat(["a", "b"], 50), "day": np.arange(100) % 50})
    table[["x", "y"]] = np.random.default_rng(0).normal(size=(100, 2))
    table.loc[20, "x"] = np.nan
    pipeline = ml.pipeline(table.sample(frac=1, random_state=0), window=4, scale="none")
    series = series_of(pipeline, pipeline.points.rows[::3])
    assert series.run_lengths.tolist() == [20, 29, 50]
    assert np.array_equal(series.values, table[["x", "y"]].dropna())
    windows = series.values[series.starts[:, None] + np.arange(4)].reshape(-1, 8)
    assert np.array_equal(windows, pipeline.points.coordinates[::3])


def test_a_surrogate_is_as_smooth_as_the_series_and_keeps_a_lag_between_columns():
    smooth = gaussian_filter1d(np.random.default_rng(0).normal(size=3010), 4)
    values = np.c_[smooth[10:], 5 + 3 * smooth[:-10]]
    copies = drawn(values)
    assert np.allclose(copies.mean(axis=1), values.mean(axis=0))
    assert np.allclose(copies.std(axis=1), values.std(axis=0))
    assert np.diff(copies, 2, axis=1).std() == pytest.approx(np.diff(values, 2, axis=0).std(), 0.15)
    assert min(lagged(each, 10) for each in copies) > 0.99
    assert abs(np.corrcoef(copies[0, :, 0], values[:, 0])[0, 1]) < 0.3


def test_a_surrogate_loses_a_strict_cycle_and_keeps_a_slow_swing():
    cycle = noisy_sine(1000, 12, 0.3, 0).to_numpy()
    assert lagged(cycle, 12) > 0.8
    assert max(lagged(each, 12) for each in drawn(cycle)) < 0.3
    swing = noisy_sine(1000, 500, 0.1, 0).to_numpy()
    assert min(lagged(each, 12) for each in drawn(swing)) > 0.8


def test_a_surrogate_keeps_the_trend_and_the_scatter_about_it():
    steps = np.arange(300)
    values = 0.05 * steps + np.random.default_rng(0).normal(size=300)
    line, scatter, *_ = np.polyfit(steps, values, 1, full=True)
    lines, scatters, *_ = np.polyfit(steps, drawn(values)[..., 0].T, 1, full=True)
    assert np.allclose(lines.T, line)
    assert np.allclose(scatters, scatter)


def test_short_runs_keep_the_covariance_between_their_visits():
    runs = np.random.default_rng(0).normal(size=(200, 6)).cumsum(axis=1) + np.arange(6)
    copies = drawn(runs.ravel(), *[6] * 200).reshape(-1, 6)
    assert np.allclose(copies.mean(axis=0), runs.mean(axis=0), atol=0.15)
    assert np.allclose(np.cov(copies.T), np.cov(runs.T), atol=0.4)


def test_a_constant_column_stays_constant():
    values = np.c_[np.random.default_rng(0).normal(size=130), np.full(130, 2.0)]
    assert np.allclose(drawn(values, 100, 30)[..., 1], 2)


@pytest.mark.parametrize(("name", "seed"), [("Gaussian filter", 0), ("random walk", 1)])
def test_windows_of_noise_beat_independent_rows_but_not_a_series(name, seed):
    graph = ml.mapper(noise_series(name, 400, seed), window=12)
    as_rows = ml.features(graph.pipeline.points.coordinates, scale="none", repeats=4)
    assert any(each["supported"] for each in as_rows["features"])
    report = ml.features(graph, repeats=4)
    assert report["verdict"] == NOTHING
    assert "Gaussian series" in report["note"]


@pytest.mark.parametrize(
    ("period", "noise", "settings"),
    [(18.8, 0.3, {}), (18.8, 0, {"metric": "correlation"}), (60.4, 0.3, {"reduce": 10})],
)
def test_the_loop_of_a_sine_is_supported(period, noise, settings):
    table = noisy_sine(400, period, noise, 0)
    report = ml.features(table, window=round(period), repeats=4, **settings)
    assert report["verdict"].startswith("1 loop beats noise.")


def test_a_ring_has_the_same_hole_by_angle_as_by_distance():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    ring = np.c_[np.cos(angles), np.sin(angles)]
    by_angle, by_distance = (
        strongest(local_links(ml.pipeline(ring, scale="none", metric=metric).points))
        for metric in ("cosine", "euclidean")
    )
    assert by_angle == pytest.approx(by_distance, 1e-3)


def test_the_yearly_cycle_of_sea_temperature_is_supported(shared_data):
    table = shared_data / "studies/elnino.csv"
    report = ml.features(table, window=12, repeats=10)
    (loop,) = (each for each in report["features"] if each["supported"])
    assert loop["kind"] == "loop"
    assert len({row % 12 for row in loop["rows"]}) == 12


def test_the_cycle_of_sunspots_is_supported_in_windows_of_eight_years(shared_data):
    report = ml.features(shared_data / "studies/sunspots.csv", window=8, repeats=10)
    assert report["verdict"].startswith("1 loop beats noise.")


def test_noise_that_seems_to_have_a_cycle_has_no_supported_loop():
    graph = ml.mapper(noise_series("band-pass filter", 400, 0), window=12)
    assert graph.settings.metric == "correlation"
    assert ml.features(graph, repeats=4)["verdict"] == NOTHING


def test_the_graphs_of_noise_are_those_of_a_series():
    """Consecutive windows share a node, which independent rows seldom would."""
    pipeline = ml.pipeline(noise_series("Gaussian filter", 400, 0), window=12, metric="correlation")
    graph = noise_graph(pipeline, 0)[0]
    rows = graph.membership.toarray()[pipeline.points.rows].astype(bool)
    assert (rows[1:] & rows[:-1]).any(axis=1).mean() > 0.6


def test_the_report_names_the_noise():
    graph = ml.mapper(noise_series("AR(1)", 100, 0), window=5)
    assert b"tested against windows of a Gaussian series" in ml.export(graph, "report")


def test_a_series_that_is_too_short_for_a_spectrum_is_not_tested_against_itself():
    short, longer = (
        ml.features(noisy_sine(n, 7.3, 0.02, 0), window=7, repeats=2) for n in (64, 72)
    )
    assert "needs 66 rows" in short["verdict"]
    assert {each["p"] for each in short["features"]} == {None}
    assert None not in {each["p"] for each in longer["features"]}
