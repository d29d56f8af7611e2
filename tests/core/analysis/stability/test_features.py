import json
from functools import partial
from itertools import product

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.stability import confidence
from mapperlab.core.analysis.stability.features import find_features
from mapperlab.core.analysis.stability.matching import Sought, recurring
from mapperlab.core.analysis.stability.text import features_text
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.topology.methods.registry import build_graph
from support.shapes import of_kind, steady
from support.zoo import BLOBS, ZOO

scored = partial(ml.features, against_noise=False)


def star(*lengths):
    """Arms of unit steps along the axes, from a shared row 0."""
    arms = [np.outer(np.arange(1, n + 1), np.eye(len(lengths))[at]) for at, n in enumerate(lengths)]
    return np.vstack([np.zeros(len(lengths)), *arms])


def chain_features(points):
    return scored(points, method="rips", ball_radius=1.1, repeats=0)


def test_flares_are_whole_arms_ranked_by_their_length():
    flares = of_kind(chain_features(star(5, 20, 8)), "flare")
    assert [each["persistence"] for each in flares] == [20, 8, 5]
    assert [each["rows"] for each in flares] == [
        list(range(6, 26)),
        list(range(26, 34)),
        list(range(1, 6)),
    ]


@pytest.mark.parametrize("lengths", [(20, 20), (20, 20, 4)], ids=["path", "path with a twig"])
def test_a_path_has_no_flares(lengths):
    assert [each["kind"] for each in chain_features(star(*lengths))["features"]] == ["component"]


def test_the_bar_between_two_loops_is_no_flare():
    report = scored(ZOO["dumbbell"].cloud(2000, 0), repeats=0)
    assert [each["name"] for each in report["features"]] == ["Component 1", "Loop 1", "Loop 2"]


def test_specks_are_listed_as_one_and_every_row_is_somewhere():
    x = np.concatenate([np.arange(6), 100 + np.arange(30), 200 + 10 * np.arange(7)])[:, None]
    features = scored(x, intervals=1, radius=1.5)["features"]
    assert [(each["name"], each["rows"]) for each in features] == [
        ("Component 1", list(range(6, 36))),
        ("Component 2", list(range(6))),
        ("7 specks", list(range(36, 43))),
    ]
    assert features[-1]["confidence"] is None


def test_rows_are_the_table_s_when_some_are_blank():
    points = ZOO["ring"].cloud(600, 0)
    points[:50, 0] = np.nan
    (loop,) = of_kind(scored(points), "loop")
    assert min(loop["rows"]) >= 50
    assert loop["confidence"] >= 0.9


@pytest.mark.parametrize(
    "name", ["unequal eight", "theta", "nested rings", "lollipop", "Y", "five flares"]
)
def test_true_loops_and_flares_are_steady(name):
    shape = ZOO[name]
    report = scored(shape.cloud(1500, 77))
    assert steady(report, "component") == shape.components
    assert steady(report, "loop") == shape.loops
    assert steady(report, "flare") == (shape.flares or 0)


@pytest.mark.parametrize("name", ["Gaussian blob in 2 dimensions", "uniform blob in 10 dimensions"])
def test_blobs_have_no_steady_loop_or_flare(name):
    report = scored(BLOBS[name].cloud(600, 0), repeats=20)
    assert steady(report, "loop") + steady(report, "flare") == 0


def test_chance_loops_at_a_small_radius_score_low():
    points = np.random.default_rng(0).random((600, 2))
    loops = of_kind(scored(points, intervals=20, overlap=0.45, radius=0.07), "loop")
    assert len(loops) >= 5
    assert np.quantile([each["confidence"] for each in loops], 0.75) < 0.75


@pytest.mark.parametrize("method", ["ball", "rips", "reeb"])
@pytest.mark.parametrize(("name", "kind", "count"), [("ring", "loop", 1), ("Y", "flare", 3)])
def test_the_other_methods_have_steady_features_too(method, name, kind, count):
    assert steady(scored(ZOO[name].cloud(2000, 0), method=method, repeats=10), kind) == count


@pytest.mark.parametrize("method", ["ball", "rips"])
def test_the_holes_of_a_surface_are_steady_though_many_short_cycles_ring_each(method):
    surface = ml.example("double_torus")
    report = scored(surface, columns=["x", "y", "z"], scale="none", method=method, repeats=10)
    assert steady(report, "loop") == 2


def test_chance_loops_of_a_sparse_complex_are_not_steady():
    points = np.random.default_rng(0).random((2000, 2))
    report = scored(points, method="rips", ball_radius=0.04, repeats=10)
    assert len(of_kind(report, "loop")) >= 50
    assert steady(report, "loop") <= 0.1 * len(of_kind(report, "loop"))


def test_the_short_flares_of_a_small_table_get_a_cover_fine_enough_to_keep_them():
    assert steady(scored(ZOO["five flares"].cloud(300, 400), repeats=10), "flare") == 5


@pytest.mark.parametrize("name", ["unequal eight", "small ring beside large"])
def test_a_small_loop_gets_settings_with_room_on_every_side(name):
    assert steady(scored(ZOO[name].cloud(600, 400)), "loop") == 2


@pytest.mark.parametrize(
    "given", [{"overlap": 0.6}, {"overlap": 0.75}, {"lens": ["pca1", "pca2"]}, {"method": "rips"}]
)
@pytest.mark.parametrize("name", ["lollipop", "Y", "dumbbell"])
def test_filled_triangles_neither_hide_a_flare_nor_make_one(name, given):
    reports = [scored(ZOO[name].cloud(1000, seed), repeats=0, **given) for seed in range(3)]
    assert [len(of_kind(each, "flare")) for each in reports] == [ZOO[name].flares] * 3


def test_a_loop_recurs_under_every_cover_that_shows_it_though_its_forks_move():
    points = ZOO["chain of three"].cloud(300, 2)
    own = ml.pipeline(points, intervals=14, overlap=0.49)
    loops = [each for each in find_features(own.points, own.graph) if each.kind == "loop"]
    fixed = {"radius": own.settings.radius, "min_samples": own.settings.min_samples}
    for count, overlap in product((13, 14, 15), (0.47, 0.49, 0.51, 0.53)):
        other = ml.mapper(points, intervals=count, overlap=overlap, **fixed)
        assert other.loops == recurring(Sought.of(own.graph, loops), own.points, other).sum() == 3


def test_the_rim_of_a_disc_is_no_flare():
    points = np.random.default_rng(0).random((3000, 2))
    report = scored(points, method="ball", ball_radius=0.08, repeats=0)
    assert [each["kind"] for each in report["features"]] == ["component"]


def test_a_loop_recurs_only_while_it_is_closed_and_open():
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])

    def at(points=circle, intervals=10, radius=0.1):
        return ml.pipeline(points, circle[:, 0], intervals=intervals, overlap=0.4, radius=radius)

    features = find_features(at().points, at().graph)
    cut = circle.copy()
    cut[45:55] = np.nan
    others = [at(intervals=25), at(radius=3), at(cut), at(radius=0.01)]
    sought = Sought.of(at().graph, features)
    found = [recurring(sought, each.points, each.graph).tolist() for each in others]
    assert found == [[True, True], [True, False], [True, False], [False, False]]


def test_components_that_merge_do_not_recur():
    x = np.concatenate([np.arange(20), 25 + np.arange(20)])[:, None]
    apart, merged = (ml.pipeline(x, intervals=1, radius=radius) for radius in (2, 9))
    features = find_features(apart.points, apart.graph)
    sought = Sought.of(apart.graph, features)
    assert recurring(sought, merged.points, merged.graph).tolist() == [False] * 2


def test_scores_are_json_and_the_same_on_any_number_of_threads():
    points = ZOO["sphere"].cloud(400, 0)
    reports = []
    for threads in (1, 3):
        with running(Job(Threads(threads))):
            reports.append(scored(points, intervals=15, min_samples=1, repeats=12))
    assert reports[0] == reports[1] == json.loads(json.dumps(reports[0]))


def test_an_empty_graph_has_no_features():
    assert scored(star(3, 3), radius=0.1, min_samples=5)["features"] == []


def test_the_text_says_what_confidence_is_not():
    text = features_text(scored(ZOO["ring"].cloud(2000, 0), repeats=5))
    assert text.splitlines()[2].startswith("Loop 1")
    assert "no p-value" in " ".join(text.split())


@pytest.mark.parametrize("size", [{"min_weight": 150}, {"min_samples": 750}])
def test_a_least_size_shrinks_with_the_resample_of_a_large_table(size):
    random = np.random.default_rng(0)
    angle = random.uniform(0, 2 * np.pi, 30_000)
    ring = np.column_stack([np.cos(angle), np.sin(angle)]) + random.normal(0, 0.05, (30_000, 2))
    settings = {"cover": "uniform", "clusterer": "neighbors", "intervals": 6, "overlap": 0.3}
    graph = ml.mapper(ring, radius=1, **settings, **size)
    (loop,) = (each for each in scored(graph, repeats=2)["features"] if each["kind"] == "loop")
    assert loop["resamples"] == 1


def test_a_graph_that_passes_a_limit_does_not_count_against_a_feature(monkeypatch):
    def within(most_intervals, points, lens, settings):
        if settings.intervals[0] > most_intervals:
            raise LimitError("Too many nodes.")
        return build_graph(points, lens, settings)

    graph = ml.mapper(ZOO["ring"].cloud(2000, 0), intervals=12)
    monkeypatch.setattr(confidence, "build_graph", partial(within, 12))
    report = scored(graph, repeats=10)
    assert [each["settings"] for each in of_kind(report, "loop")] == [1]
    assert "of 20 graphs that passed a size limit" in report["note"]
    monkeypatch.setattr(confidence, "build_graph", partial(within, 1))
    assert {each["confidence"] for each in scored(graph, repeats=2)["features"]} == {None}
