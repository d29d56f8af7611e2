import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.stages import Stages
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.storage.cache import StageCache
from mapperlab.core.topology.graph import Fate
from support.line import LINE_SETTINGS, X, line_pipeline


class Watched(StageCache):
    """A real cache that also lists the stages it had to compute."""

    def __init__(self, directory):
        super().__init__(directory, 2**30, 2**30)
        self.computed = []

    def stage(self, table_key, name, key, compute, pack, unpack):
        def watched():
            self.computed.append(name)
            return compute()

        return super().stage(table_key, name, key, watched, pack, unpack)


def nodes(graph):
    return [rows.tolist() for rows in graph.nodes]


def draw(cache, **settings):
    pipeline = Pipeline(ml.example("flares"), ml.Settings.parse(settings), Stages(cache, "flares"))
    return (
        nodes(pipeline.graph),
        pipeline.layout.positions.tolist(),
        pipeline.colouring.node_colours,
    )


def test_the_torus_has_twenty_nodes_and_one_loop():
    pipeline = ml.pipeline(
        ml.example("torus"),
        "x",
        intervals=15,
        overlap=3 / 7,
        cover="trailing",
        radius=1,
        aggregate="max",
    )
    graph, x = pipeline.graph, pipeline.table.column_values("x")
    assert (len(graph.nodes), len(graph.edges), graph.components, graph.loops) == (20, 20, 1, 1)
    assert pipeline.colouring.node_values.tolist() == [x[rows].max() for rows in graph.nodes]


def test_each_change_recomputes_only_the_stages_behind_it(tmp_path):
    cache, settings = Watched(tmp_path), {"intervals": 8, "overlap": 0.3, "radius": 0.5}
    first = draw(cache, **settings)
    assert {"lens", "graph", "layout"} <= set(cache.computed)

    cache.computed.clear()
    draw(cache, **settings | {"overlap": 0.4})
    assert "graph" in cache.computed
    assert not {"lens", "projection"} & set(cache.computed)

    cache.computed.clear()
    draw(cache, **settings, aggregate="max", color="size")
    assert cache.computed == []

    restarted = Watched(tmp_path)
    assert draw(restarted, **settings) == first
    assert restarted.computed == []


@pytest.mark.parametrize(
    "change",
    [
        {"lens": "pca2"},
        {"sigma": 0.1},
        {"metric": "manhattan"},
        {"scale": "standard"},
        {"cover": "balanced"},
        {"min_samples": 20},
        {"min_weight": 60},
        {"lens_max": 0.4},
        {"clusterer": "single"},
        {"layout": "lens"},
        {"method": "ball"},
    ],
    ids=str,
)
def test_the_cache_never_answers_for_other_settings(change, tmp_path):
    cache = StageCache(tmp_path, 0, 2**30)
    settings = {"lens": "density", "scale": "none", "intervals": 6, "overlap": 0.3, "radius": 0.1}
    before = draw(cache, **settings)
    assert draw(cache, **settings | change) == draw(None, **settings | change) != before


@pytest.mark.parametrize("method", ["mapper", "ball", "rips", "reeb"])
def test_the_chosen_settings_give_the_same_graph_when_spelled_out(method):
    table = ml.example("breast_cancer")
    graph = ml.mapper(table, method=method)
    assert len(graph.nodes) > 1
    assert nodes(ml.mapper(table, **vars(graph.settings))) == nodes(graph)


@pytest.mark.parametrize("lens", [X, list(X), X[:, None], [X], pd.Series(X), "column1"])
def test_a_lens_may_be_given_in_any_natural_form(lens):
    graph = ml.mapper(X[:, None], lens, intervals=2, overlap=0.5, radius=1.5)
    assert nodes(graph) == [list(range(7)), list(range(3, 10))]


def test_two_lenses_may_mix_names_and_values():
    points = np.random.default_rng(0).random((200, 2))
    settings = {"intervals": [3, 2], "overlap": 0.2, "radius": 1}
    mixed = ml.mapper(points, ["column1", points[:, 1]], **settings)
    assert len(mixed.nodes) == 6
    assert nodes(mixed) == nodes(ml.mapper(points, points, **settings))


def test_two_arrays_are_two_lenses_even_on_two_rows():
    lenses = [np.array([1.0, 2.0]), np.array([30.0, 40.0])]
    assert ml.pipeline(np.eye(2), lenses).lens.tolist() == [[1, 30], [2, 40]]


def test_a_masked_lens_value_is_missing():
    assert line_pipeline(lens=np.ma.masked_equal(X, 9)).graph.dropped.tolist() == [9]


def test_a_second_lens_costs_a_reeb_graph_no_rows():
    pipeline = line_pipeline(
        {"gaps": np.where(X > 0, X, np.nan)}, lens=["x", "gaps"], method="reeb"
    )
    assert len(pipeline.points) == 10


@pytest.mark.parametrize("as_column", [True, False])
def test_a_row_with_no_lens_value_is_dropped_and_the_rest_keep_their_numbers(as_column):
    x = np.arange(20.0)
    lens = np.where(x == 1, np.nan, x)
    settings = LINE_SETTINGS | {"lens": "l" if as_column else lens, "intervals": 1, "radius": 2}
    graph = ml.mapper(pd.DataFrame({"x": x, "l": lens}), **settings)
    assert nodes(graph) == [[0, *range(2, 20)]]
    assert graph.fates[1] == Fate.MISSING_VALUE
    assert any(note.startswith("Dropped 1 row with") for note in graph.pipeline.notes)


@pytest.mark.parametrize(
    ("lens", "message"),
    [
        (X[:9], r"each of the 10 rows; got shape \(9,\)"),
        (np.ones((10, 3)), r"got shape \(10, 3\)"),
        (X * np.nan, "no finite value"),
        (X * 1j, "a real number"),
        ("pca", "pca"),
        ({"a": 1}, "names of lenses or columns"),
    ],
)
def test_a_bad_lens_is_named(lens, message):
    with pytest.raises(ml.MapperLabError, match=message):
        _ = line_pipeline(lens=lens).graph


def test_loops_that_could_not_be_settled_come_with_a_note(monkeypatch):
    square = np.random.default_rng(0).random((2000, 2))
    whole, cut = (ml.pipeline(square, method="ball", ball_radius=0.04) for _ in range(2))
    assert not any("chance holes" in note for note in whole.notes)
    monkeypatch.setattr("mapperlab.core.topology.nerve.MAX_EDGES", len(whole.graph.edges))
    assert whole.loops < cut.loops == cut.graph.loops
    assert "chance holes" in cut.notes[-1]


def test_a_lens_is_computed_once_even_without_a_cache():
    pipeline = line_pipeline(lens="density")
    assert pipeline.colouring.row_values is pipeline.lens_values("density")
