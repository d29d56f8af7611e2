"""A registry's entry appears on the page, in the command and in Python."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import cdist

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.components.controls import side_bar

COUNTS = np.random.default_rng(0).poisson(np.repeat([[40, 2, 9], [3, 50, 9]], 40, axis=0))
COVER = {"intervals": 3, "overlap": 0.3}


def nodes(graph):
    return sorted(node.tolist() for node in graph.nodes)


def check_is_offered(tmp_path, setting, name):
    assert name in [option["value"] for option in side_bar()[f"{setting}-input"].options]
    assert name in CliRunner().invoke(main, ["graph", "--help"]).stdout
    np.savetxt(path := tmp_path / "counts.csv", COUNTS, "%d", ",", header="a,b,c", comments="")
    printed = json.loads(
        CliRunner().invoke(main, ["graph", str(path), f"--{setting}", name]).stdout
    )
    graph = ml.mapper(path, **{setting: name})
    assert getattr(graph.settings, setting) == name
    assert sorted(node["rows"] for node in printed["nodes"]) == nodes(graph)


def test_a_transform_is_offered_everywhere(tmp_path):
    check_is_offered(tmp_path, "transform", "clr")


def test_bray_curtis_is_offered_everywhere(tmp_path):
    check_is_offered(tmp_path, "metric", "braycurtis")


@pytest.mark.parametrize("method", ["mapper", "ball", "rips"])
def test_bray_curtis_gives_the_graph_of_scipys_distances(method):
    settings = {"lens": COUNTS[:, 2], "method": method, "radius": 0.1, "ball_radius": 0.1, **COVER}
    expected = ml.mapper(cdist(COUNTS, COUNTS, "braycurtis"), metric="precomputed", **settings)
    assert nodes(ml.mapper(COUNTS, metric="braycurtis", **settings)) == nodes(expected)


def test_bray_curtis_needs_abundances():
    assert ml.mapper([*COUNTS, [0, 0, 0]], metric="braycurtis").fates[-1] == 5
    with pytest.raises(ml.MapperLabError, match="cannot be negative"):
        ml.mapper([*COUNTS, [1, -1, 4]], metric="braycurtis")


def test_k_means_is_offered_everywhere(tmp_path):
    check_is_offered(tmp_path, "clusterer", "kmeans")


@pytest.mark.parametrize("groups", [1, 2, 5])
def test_k_means_finds_how_many_groups_a_cell_has(groups):
    group = np.arange(200) % groups
    points = np.random.default_rng(0).normal(size=(200, 2)) + 30 * group[:, None]
    graph = ml.mapper(points, intervals=1, overlap=0, clusterer="kmeans")
    assert nodes(graph) == [np.flatnonzero(group == each).tolist() for each in range(groups)]


def test_k_means_leaves_a_strand_whole_and_keeps_a_circles_loop():
    assert len(ml.mapper(np.arange(90.0), clusterer="kmeans", **COVER).nodes) == 3
    graph = ml.mapper(ml.example("circle"), clusterer="kmeans", intervals=8, overlap=0.3)
    assert (graph.components, graph.loops) == (1, 1)


def test_k_means_takes_cells_of_few_or_equal_rows_and_no_other_metric():
    assert nodes(ml.mapper([0, 0, 0, 9], clusterer="kmeans", **COVER)) == [[0, 1, 2], [3]]
    with pytest.raises(ml.MapperLabError, match="needs the euclidean metric"):
        ml.mapper(COUNTS, clusterer="kmeans", metric="cosine", **COVER)
