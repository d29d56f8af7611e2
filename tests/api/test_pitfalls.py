"""Faults that users of Mapper often meet, through the public functions."""

import numpy as np
import pytest

import mapperlab as ml


def test_the_default_radius_suits_rows_that_are_all_far_apart():
    graph = ml.mapper(np.random.default_rng(0).normal(size=(200, 100)))
    assert graph.node_count >= 3
    assert (graph.components, graph.loops) == (1, 0)
    assert len(graph.dropped) <= 20


@pytest.mark.parametrize("clusterer", ["dbscan", "single", "hdbscan"])
def test_a_cell_of_one_row_is_a_node(clusterer):
    x = np.array([0.0, 1, 2, 100])
    graph = ml.mapper(x, x, intervals=2, overlap=0.25, radius=1.5, clusterer=clusterer)
    assert [rows.tolist() for rows in graph.nodes] == [[0, 1, 2], [3]]
