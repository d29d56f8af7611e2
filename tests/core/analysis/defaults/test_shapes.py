"""With nothing set, the graph shows the shape that is there.

These are single clouds. The sweeps over all shapes and many seeds are in benchmarks/shapes.py.
"""

from itertools import cycle

import numpy as np
import pytest
from sklearn.datasets import load_digits

import mapperlab as ml
from support.shapes import is_right
from support.zoo import TUNED, ZOO, found_shape, purity


@pytest.mark.parametrize(("name", "rows"), list(zip(list(TUNED)[::2], cycle((600, 1000, 2500)))))
def test_a_cloud_gets_its_true_components_and_loops(name, rows):
    assert is_right(TUNED[name], rows, seed=77)


@pytest.mark.parametrize(
    "name", ["small ring beside large", "three sizes of ring", "sphere", "uniform square"]
)
def test_three_hundred_rows_show_small_loops_in_strands_and_no_chance_ones_in_sheets(name):
    assert is_right(ZOO[name], 300, seed=400)


@pytest.mark.parametrize("name", ["small ring beside large", "nested rings", "ring with outliers"])
def test_the_stray_rows_of_a_large_table_do_not_bridge_its_gaps(name):
    assert is_right(ZOO[name], 100_000, seed=77)


def test_chance_gaps_in_a_wide_table_are_no_groups_if_a_loop_outlasts_them():
    graph = ml.mapper(ZOO["eight in 100 dimensions"].cloud(600, 3006))
    assert graph.components == 1
    assert graph.loops


@pytest.mark.parametrize("order", [0, 1, 2])
def test_the_digits_stay_apart_in_many_dimensions(order):
    images, classes = load_digits(return_X_y=True)
    rows = np.random.default_rng(order).permutation(len(images)) if order else slice(None)
    pure, kept = purity(ml.mapper(images[rows]).nodes, classes[rows])
    assert pure >= 0.8
    assert kept >= 0.85


@pytest.mark.parametrize("file", ["diabetes.csv", "nki_272.csv.gz", "nba_2010_11.csv"])
def test_a_small_real_table_gives_more_than_a_bare_path(shared_data, file):
    table = ml.read_table(shared_data / "papers" / file)
    graph = ml.mapper(table)
    assert found_shape(graph.nodes, graph.edges.tolist(), table.row_count).kept >= 0.9
    assert graph.node_count >= 12
    assert np.bincount(graph.edges.ravel()).max() >= 3
    assert graph.components <= 0.05 * table.row_count
    assert ml.diagnose(table) is None


@pytest.mark.parametrize("method", ["ball", "rips", "reeb"])
@pytest.mark.parametrize("name", ["ring", "eight", "two rings", "Y", "uniform square"])
def test_the_other_methods_find_the_shape_in_a_readable_graph(method, name):
    shape = ZOO[name]
    pipeline = ml.pipeline(shape.cloud(2000, 77), method=method)
    assert (pipeline.graph.components, pipeline.loops) == (shape.components, shape.loops)
    assert pipeline.graph.node_count <= 500


@pytest.mark.parametrize("method", ["ball", "rips"])
def test_the_other_methods_see_both_loops_of_a_torus(method):
    assert ml.pipeline(ZOO["torus"].cloud(3000, 77), method=method).loops == 2


def test_two_lenses_find_a_loop():
    graph = ml.mapper(ZOO["annulus"].cloud(3000, 77), ["pca1", "pca2"])
    assert (graph.components, graph.loops) == (1, 1)


def test_many_small_clusters_are_not_merged_to_make_large_ones():
    rng = np.random.default_rng(0)
    centres = 30 * np.indices((7, 7)).reshape(2, -1).T * (1.3, 1)
    assert ml.mapper(centres.repeat(40, axis=0) + rng.normal(size=(1960, 2))).components == 49


@pytest.mark.parametrize("rows", [40, 60])
def test_a_circle_of_a_few_dozen_rows_shows_its_loop(rows):
    assert is_right(ZOO["ring"], rows, seed=0)


@pytest.mark.parametrize("name", ["digits", "breast_cancer"])
def test_a_shapeless_rips_complex_of_many_dimensions_is_sparse_enough_to_read(name):
    graph = ml.rips(ml.example(name))
    assert graph.node_count < len(graph.edges) < 600
    assert not len(graph.dropped)


def test_a_ring_in_many_dimensions_keeps_the_radius_that_closes_it():
    random = np.random.default_rng(0)
    angles, points = random.uniform(0, 2 * np.pi, 1500), random.normal(0, 0.05, (1500, 50))
    points[:, :2] += np.column_stack([np.cos(angles), np.sin(angles)])
    graph = ml.rips(points)
    assert (graph.components, graph.loops) == (1, 1)
