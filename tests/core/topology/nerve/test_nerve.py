import numpy as np
import pytest

from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.records import from_bytes, to_bytes
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.nerve import nerve_graph
from support.comparisons import graph_of
from support.complexes import random_sets, slow_nerve


@pytest.mark.parametrize("min_weight", [1, 3])
def test_edges_weights_and_dropped_rows_equal_brute_force(min_weight):
    for seed in range(60):
        sets, rows = random_sets(seed)
        graph = graph_of(sets, rows, min_weight=min_weight)
        weights, _ = slow_nerve(sets, min_weight)
        assert list(map(tuple, graph.edges.tolist())) == list(weights)
        assert graph.weights.tolist() == list(weights.values())
        assert set(graph.dropped) == set(range(rows)).difference(*sets)


def test_no_groups_give_an_empty_graph():
    graph = graph_of([], 10)
    assert repr(graph) == "<Graph: 0 nodes · 0 edges · 0 components · 0 loops · 0 of 10 rows>"
    assert graph.edges.shape == (0, 2)
    assert graph.component_of.size == 0


def test_points_become_table_rows_and_each_keeps_its_fate():
    points = Points(np.zeros((5, 1)), np.array([0, 2, 3, 5, 6], np.int32), 7)
    reasons = np.array([2, 2, 2, 2, 3], np.uint8)
    groups = Groups.of([[0, 1], [1, 2]])
    graph = nerve_graph(points, groups, np.zeros(2, np.int32), reasons, Settings(), "")
    assert [rows.tolist() for rows in graph.nodes] == [[0, 2], [2, 3]]
    assert graph.fates.tolist() == [0, 1, 0, 0, 1, Fate.NOISE, Fate.OUTSIDE_THE_COVER]


def test_merging_keeps_the_first_of_identical_nodes():
    graph = graph_of([[0], [1], [1], [1], [2]], 3, merge=True)
    assert [rows.tolist() for rows in graph.nodes] == [[0], [1], [2]]
    assert graph.origins.tolist() == [0, 1, 4]


def test_too_many_edges_are_refused_with_the_setting_to_change():
    with pytest.raises(LimitError, match=r"5,000,000 edges.*overlap"):
        graph_of([[0]] * 4000, 1)
    with pytest.raises(LimitError, match=r"100,000 nodes.*fewer landmarks"):
        graph_of([[0]] * 100_000, 1, method="ball", landmarks=100_000)


def test_too_many_distinct_overlaps_are_refused(monkeypatch):
    monkeypatch.setattr("mapperlab.core.topology.simplicial.overlaps.MAX_OVERLAPS", 1000)
    inside = np.random.default_rng(0).random((20, 5000)) < 0.5
    with pytest.raises(LimitError, match="overlap in too many ways"):
        graph_of([np.flatnonzero(each) for each in inside], 5000)


def test_components_are_numbered_by_their_distinct_rows():
    graph = graph_of([[0, 1], [0, 1], [0, 1], [2], [3, 4, 5]], 6)
    assert graph.component_of.tolist() == [1, 1, 1, 2, 0]


def test_a_graph_survives_storage_and_reaches_networkx():
    graph = graph_of([[0, 1], [1, 2], [0, 2, 3]], 5)
    stored = Graph.from_record(from_bytes(to_bytes(graph.to_record())), graph.settings)
    assert repr(stored) == "<Graph: 3 nodes · 3 edges · 1 component · 1 loop · 4 of 5 rows>"
    network = stored.to_networkx()
    assert network.nodes[2] == {"rows": [0, 2, 3], "size": 3}
    assert list(network.edges(data="weight")) == [(0, 1, 1), (0, 2, 1), (1, 2, 1)]
