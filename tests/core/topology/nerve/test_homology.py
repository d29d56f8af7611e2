import numpy as np
import pytest

from mapperlab.core.topology.simplicial import homology
from support.comparisons import graph_of
from support.complexes import betti, random_sets, simplex_tree, slow_nerve


def assert_betti_numbers_equal_gudhis(sets, rows, min_weight=1):
    graph = graph_of(sets, rows, min_weight=min_weight)
    expected = betti(simplex_tree(len(sets), *slow_nerve(sets, min_weight)))
    assert (graph.components, graph.loops) == expected


def test_three_nodes_make_a_loop_unless_they_share_a_row():
    assert graph_of([[0, 1], [1, 2], [0, 2]], 3).loops == 1
    assert graph_of([[0, 1, 3], [1, 2, 3], [0, 2, 3]], 4).loops == 0


@pytest.mark.parametrize("min_weight", [1, 2, 5])
def test_betti_numbers_equal_gudhis(min_weight):
    for seed in range(150):
        assert_betti_numbers_equal_gudhis(*random_sets(seed), min_weight)


@pytest.mark.parametrize("triangles", [300, 1500, 2200, 3000, 9000])
def test_random_triangles_with_buffers_that_overflow(triangles, monkeypatch):
    monkeypatch.setattr(homology, "_FIRST_CAPACITY", 2)
    monkeypatch.setattr(homology, "_WITNESS_WORDS", 1)
    monkeypatch.setattr(homology, "_NODES_BETWEEN_CHECKPOINTS", 7)
    corners = np.random.default_rng(triangles).random((triangles, 70)).argsort(axis=1)[:, :3]
    sets = [np.flatnonzero((corners == node).any(axis=1)) for node in range(70)]
    assert_betti_numbers_equal_gudhis(sets, triangles)
