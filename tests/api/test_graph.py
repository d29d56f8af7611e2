"""A graph as the one object that every analysis takes, and that goes back to pandas."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cityblock
from sklearn.decomposition import PCA
from sklearn.random_projection import GaussianRandomProjection

import mapperlab as ml

SETTINGS = {"intervals": 8, "overlap": 0.3, "radius": 0.4, "min_samples": 2}
ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False) + 0.01
RING = np.c_[2 * np.cos(ANGLES), np.sin(ANGLES)]


def nodes(graph):
    return sorted(node.tolist() for node in graph.nodes)


@pytest.mark.parametrize("analysis", [ml.features, ml.sweep, ml.diagnose, ml.following])
def test_an_analysis_of_the_graph_is_that_of_its_arguments(analysis):
    lens = RING[:, 1]
    assert analysis(ml.mapper(RING, lens, **SETTINGS)) == analysis(RING, lens, **SETTINGS)


def test_rows_are_explained_under_the_settings_of_their_graph():
    frame = pd.DataFrame({"x": RING[:, 0], "y": RING[:, 1], "z": ANGLES})
    graph = ml.mapper(frame, "x", columns=["x", "y"], **SETTINGS)
    found = ml.explain(graph, ml.communities(graph)[0])
    assert [found[name].circular for name in "xyz"] == [True, True, False]


def test_a_graph_cannot_be_analysed_under_other_settings():
    with pytest.raises(ml.MapperLabError, match="overlap cannot be given"):
        ml.features(ml.mapper(RING, **SETTINGS), overlap=0.1)


def test_a_graph_whose_array_has_changed_is_not_analysed():
    points = RING.copy()
    graph = ml.mapper(points, **SETTINGS)
    points[[0, 1]] = points[[1, 0]]
    with pytest.raises(ml.MapperLabError, match="array has changed"):
        ml.features(graph)


@pytest.mark.parametrize("method", ["mapper", "ball", "rips", "reeb"])
@pytest.mark.parametrize("suffix", ["svg", "json", "graphml", "csv", "html"])
def test_a_graph_exports_as_its_pipeline_does(method, suffix):
    exported = ml.export(ml.mapper(RING, method=method), suffix)
    assert exported == ml.export(ml.pipeline(RING, method=method), suffix)


def test_a_lens_may_be_a_function():
    graph = ml.mapper(RING, lambda rows: rows[:, 0] + rows[:, 1], **SETTINGS)
    assert nodes(graph) == nodes(ml.mapper(RING, RING.sum(axis=1), **SETTINGS))


def test_a_function_sees_the_columns_of_a_wide_table_unless_reduce_is_given():
    wide = np.random.default_rng(0).normal(size=(100, 70))
    assert ml.pipeline(wide, lambda rows: rows[:, 0]).lens[:, 0].tolist() == wide[:, 0].tolist()
    reduced = ml.pipeline(wide, lambda rows: rows[:, -1], reduce=5)
    assert reduced.lens[:, 0].tolist() == reduced.points.coordinates[:, 4].tolist()


def test_blanks_in_a_lens_cost_patches_no_rows():
    graph = ml.mapper(RING, np.where(ANGLES < 1, np.nan, ANGLES), cover="patches")
    assert nodes(graph) == nodes(ml.mapper(RING, cover="patches"))
    assert b"<svg" in ml.export(graph, "svg")


def test_a_lens_may_be_a_transformer_which_is_left_unfitted():
    transformer = PCA(2)
    graph = ml.mapper(RING, transformer, **SETTINGS)
    assert nodes(graph) == nodes(ml.mapper(RING, PCA(2).fit_transform(RING), **SETTINGS))
    assert not hasattr(transformer, "components_")


def test_a_random_transformer_follows_the_seed():
    def lens(seed):
        return ml.pipeline(RING, GaussianRandomProjection(1), seed=seed).lens.tolist()

    assert lens(1) == lens(1) != lens(2)


def test_a_colour_may_be_an_array():
    built = ml.pipeline(RING, color=ANGLES, **SETTINGS)
    means = [ANGLES[node].mean() for node in built.graph.nodes]
    assert built.colouring.node_values == pytest.approx(means)
    assert ml.export(ml.mapper(RING, **SETTINGS), "svg", color=ANGLES) == ml.export(built, "svg")


def test_a_categorical_colour_is_a_category_even_if_its_names_are_numbers():
    colouring = ml.pipeline(RING, color=pd.Categorical(["1", "2"] * 100), **SETTINGS).colouring
    assert [swatch.label for swatch in colouring.swatches] == ["1", "2"]


def test_a_metric_may_be_a_function():
    by_function = ml.mapper(RING, RING[:, 0], metric=cityblock, **SETTINGS)
    assert nodes(by_function) == nodes(ml.mapper(RING, RING[:, 0], metric="manhattan", **SETTINGS))
    assert ml.ball_mapper(RING, metric=cityblock).lasting_loops == 1


@pytest.mark.parametrize("wrong", [-1, np.nan, np.inf])
def test_a_metric_that_gives_no_distance_is_refused(wrong):
    with pytest.raises(ml.MapperLabError, match="negative, infinite or blank"):
        ml.mapper(RING, metric=lambda a, b: wrong)


def test_a_metric_on_the_slower_path_has_a_limit():
    with pytest.raises(ml.MapperLabError, match="limited to 20,000 rows"):
        ml.mapper(np.arange(20_001.0), metric=cityblock)


def test_a_notebook_shows_the_picture():
    graph = ml.mapper(RING, **SETTINGS)
    assert ElementTree.fromstring(graph._repr_svg_()).tag.endswith("svg")


def test_results_go_back_to_pandas_under_the_frames_own_index():
    frame = pd.DataFrame(RING, [f"cell {n}" for n in range(200)], ["x", "y"])
    frame.loc["cell 7", "y"] = np.nan
    graph = ml.mapper(frame, "x", **SETTINGS)
    rows, membership = graph.to_pandas(), graph.membership.toarray()
    assert rows.index.equals(frame.index)
    assert [np.flatnonzero(column).tolist() for column in membership.T] == [
        node.tolist() for node in graph.nodes
    ]
    assert rows["nodes"].tolist() == [np.flatnonzero(row).tolist() for row in membership]
    assert rows["dropped"].dropna().to_dict() == {"cell 7": "missing value"}


def test_a_graph_can_be_pickled_and_then_analysed():
    graph = pickle.loads(pickle.dumps(ml.mapper(RING, **SETTINGS)))
    assert (graph.lasting_loops, ml.diagnose(graph)) == (1, None)


def test_a_ball_graph_prints_the_loops_that_the_page_counts():
    graph = ml.ball_mapper(ml.example("torus"), radius=0.7, scale="none")
    assert repr(graph) == f"<Graph: {graph.pipeline.summary}>"
    assert (graph.lasting_loops, graph.loops) == (2, 27)
