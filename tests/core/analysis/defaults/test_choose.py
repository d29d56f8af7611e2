import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import mapperlab as ml
from mapperlab.core.analysis.defaults.choose import choose_settings
from mapperlab.core.analysis.defaults.ranges import ball_radius_range, radius_range
from mapperlab.core.analysis.defaults.rounding import round_down, round_up
from mapperlab.core.base.settings import Settings
from support.spaces import METRICS, points_of
from support.zoo import ZOO

RING = ZOO["ring"].cloud(600, 0)
NOISE = np.random.default_rng(0).normal(size=(300, 4))
AWKWARD = {
    "two rows": NOISE[:2],
    "three rows": NOISE[:3],
    "all rows equal": np.ones((100, 3)),
    "four rows repeated": NOISE[:4].repeat(1000, axis=0),
    "one column": NOISE[:, :1],
    "a coarse grid": np.random.default_rng(0).integers(0, 20, (30_000, 2)).astype(float),
    "more columns than rows": np.random.default_rng(0).normal(size=(200, 400)),
}


def chosen(data, **settings):
    points = points_of(data)
    lens = points.coordinates[:, :1]
    return choose_settings(points, lens, Settings.parse(settings))


@pytest.mark.parametrize("method", ["mapper", "ball", "rips", "reeb"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_keep_their_rows_in_few_components(name, method):
    graph = ml.mapper(AWKWARD[name], method=method)
    assert len(graph.dropped) <= 0.1 * graph.row_count
    assert 1 <= graph.components <= max(3, graph.row_count // 10)


@pytest.mark.parametrize("lens", [["pca1"], ["pca1", "pca2"]])
@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_gets_a_graph(metric, lens):
    data = np.random.default_rng(0).normal(size=(300, 12))
    data = cdist(data, data) if metric == "precomputed" else data
    graph = ml.mapper(data > 0 if metric in ("hamming", "jaccard") else data, lens, metric=metric)
    assert graph.node_count >= 5
    assert len(graph.dropped) <= 30


@pytest.mark.parametrize("method", ["mapper", "ball"])
@pytest.mark.parametrize("unit", [1e-12, 1e-3, 1e9])
def test_the_unit_changes_the_radius_alone(method, unit):
    plain, scaled = (chosen(RING * each, method=method).values for each in (1, unit))
    name = "radius" if method == "mapper" else "ball_radius"
    assert scaled.pop(name) == pytest.approx(plain.pop(name) * unit, rel=0.011)
    assert scaled == plain


def test_each_choice_is_plain_json_with_a_reason():
    choices = chosen(RING)
    assert set(choices.values) == {"intervals", "overlap", "radius", "min_samples"}
    assert choices.reasons.keys() == choices.values.keys()
    assert json.loads(json.dumps(choices.values)) == choices.values
    assert choices.values["radius"] == float(f"{choices.values['radius']:.3g}")
    assert "1 component and 1 loop" in choices.reasons["radius"]


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ({"intervals": 9, "overlap": 0.3, "radius": 1, "min_samples": 2}, set()),
        ({"intervals": 9, "min_samples": 8}, {"overlap", "radius"}),
        ({"clusterer": "single"}, {"intervals", "overlap"}),
        ({"cover": [(-1e9, 1e9)]}, {"radius", "min_samples"}),
        ({"method": "ball", "ball_radius": 1}, {"landmarks"}),
        ({"method": "rips", "ball_radius": 1}, set()),
        ({"method": "reeb", "landmarks": 100}, {"ball_radius"}),
    ],
)
def test_only_what_is_left_out_and_needed_is_chosen(given, left):
    assert set(chosen(RING, **given).values) == left


def test_given_a_radius_alone_no_row_is_lost():
    graph = ml.mapper(NOISE, radius=0.01)
    assert graph.settings.min_samples == 1
    assert len(graph.dropped) == 0


@pytest.mark.parametrize("given", [{"min_samples": 20}, {"intervals": 60}, {"overlap": 0.1}])
def test_the_rest_is_chosen_to_suit_what_is_given(given):
    graph = ml.mapper(ZOO["torus"].cloud(5000, 0), **given)
    assert (graph.components, graph.loops) == (1, 1)
    assert len(graph.dropped) <= 500


@pytest.mark.parametrize(
    "given",
    [
        {"cover": [(-2, -0.2), (-0.6, 0.6), (0.2, 2)]},
        {"cover": "balanced"},
        {"lens_min": -1.5, "lens_max": 1.5},
        {"clusterer": "single"},
        {"metric": "cosine"},
    ],
)
def test_room_for_a_loop_is_found_under_any_cover(given):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 4000)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    graph = ml.mapper(circle, circle[:, 0], **given)
    assert (graph.components, graph.loops) == (1, 1)


def test_a_few_random_landmarks_get_balls_that_reach_the_rows():
    assert len(ml.ball_mapper(RING, landmarks=6).dropped) <= 0.03 * len(RING)


def test_a_lens_of_few_values_is_not_cut_between_them():
    rng = np.random.default_rng(0)
    levels = rng.integers(0, 7, 1000).astype(float)
    assert ml.mapper(rng.random((1000, 2)), levels).components == 1


def test_one_stray_row_does_not_hide_the_shape():
    stray = RING.mean(axis=0) + 1e6 * RING.std()
    graph = ml.mapper(np.vstack([RING, stray]))
    assert (graph.components, graph.loops) == (1, 1)
    assert graph.dropped.tolist() == [600]


def test_a_slider_runs_from_dust_to_one_piece():
    points = points_of(RING)
    low, high = radius_range(points, ml.Settings())
    assert ml.mapper(RING, intervals=1, radius=low).node_count > len(RING) / 2
    assert ml.mapper(RING, intervals=1, radius=high).node_count == 1
    assert low < chosen(RING).values["radius"] < high
    low, high = ball_radius_range(points)
    assert ml.ball_mapper(RING, low).node_count > 200
    assert ml.ball_mapper(RING, high).node_count <= 2


@pytest.mark.parametrize("name", AWKWARD)
def test_a_slider_always_has_room(name):
    points = points_of(AWKWARD[name])
    for low, high in (radius_range(points, ml.Settings()), ball_radius_range(points)):
        assert 0 < 2 * low <= high


def test_rounding_keeps_three_digits_and_its_side():
    assert [round_up(x) for x in (0.1, 2**0.5, 1234e-30)] == [0.1, 1.42, 1.24e-27]
    assert [round_down(x) for x in (0.3, 2**0.5, 9999)] == [0.3, 1.41, 9990]


def test_balls_stay_few_though_each_new_row_in_many_dimensions_wants_its_own():
    rng = np.random.default_rng(0)
    along = np.outer(rng.uniform(0, 10, 30_000), np.eye(50)[0])
    graph = ml.ball_mapper(along + rng.normal(0, 0.15, along.shape))
    assert 10 <= graph.node_count <= 1000
    assert len(graph.edges) <= 12_000
