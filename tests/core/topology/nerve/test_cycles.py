from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.topology.loops.cycles import shortest_cycles
from mapperlab.core.topology.loops.lasting import (
    growth_note,
    loops_and_growth,
    reported_homology,
    reported_loops,
)
from mapperlab.core.topology.methods.ball import ball_graph
from support.comparisons import graph_of
from support.complexes import random_sets, simplex_tree, slow_nerve
from support.spaces import points_of


def new_cycles(cycles, edges, triangles):
    """Those that are no sum of triangles and earlier cycles, by elimination on bit sets."""
    bit = {frozenset(edge): 1 << at for at, edge in enumerate(edges)}
    basis, kept = {}, []
    for at, cycle in enumerate([*triangles, *cycles]):
        vector = sum(bit[frozenset(step)] for step in pairwise([*cycle, cycle[0]]))
        while vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if vector:
            basis[vector.bit_length()] = vector
            kept += [cycle] * (at >= len(triangles))
    return kept


def assert_shortest_basis(cycles, graph, edges, triangles):
    network = graph.to_networkx()
    for cycle in cycles:
        assert len(set(cycle)) == len(cycle)
        assert nx.is_path(network, [*cycle, cycle[0]])
    assert len(new_cycles(cycles, edges, triangles)) == len(cycles)
    # A shortest cycle is two shortest paths from one of its nodes, and an edge.
    candidates = [
        paths[a] + paths[b][:0:-1]
        for _, paths in nx.all_pairs_shortest_path(network)
        for a, b in network.edges(paths)
        if len(set(paths[a]) & set(paths[b])) == 1 and len(paths[a] + paths[b]) > 3
    ]
    shortest = new_cycles(sorted(candidates, key=len), edges, triangles)
    assert list(map(len, cycles)) == list(map(len, shortest))


def test_cycles_are_a_shortest_basis_of_the_loops():
    for seed in range(60):
        sets, rows = random_sets(seed)
        graph = graph_of(sets, rows)
        cycles = shortest_cycles(graph, graph.homology, graph.loops)
        assert len(cycles) == graph.loops
        assert_shortest_basis(cycles, graph, *slow_nerve(sets))


@pytest.mark.parametrize("min_weight", [1, 2])
def test_lasting_loops_equal_gudhis_persistent_betti_number(min_weight, monkeypatch):
    monkeypatch.setattr("mapperlab.core.topology.loops.lasting._CHEAP", 0)
    monkeypatch.setattr("mapperlab.core.topology.loops.lasting._COST_STEP", 1.5)
    monkeypatch.setattr("mapperlab.core.topology.loops.lasting.MAX_BALL_MEMBERS", 3000)
    lasting = []
    for seed in range(25):
        random = np.random.default_rng(seed)
        cloud = random.random((min_weight**2 * random.integers(60, 400), 2))
        holes = random.random((random.integers(3, 12), 2)) * 0.7 + 0.15
        cloud = cloud[cdist(cloud, holes).min(axis=1) > 0.1]
        radius = random.uniform(0.08, 0.14)
        points = points_of(cloud).subset(np.arange(2, len(cloud), dtype=np.int32))
        settings = Settings(method="ball", ball_radius=radius, min_weight=min_weight)
        graph = ball_graph(points, None, settings)
        distances = cdist(cloud[graph.origins], cloud[2:])
        small, grown = (
            slow_nerve([np.flatnonzero(row <= reach) for row in distances], min_weight)
            for reach in (radius, 1.5 * radius)
        )
        tree = simplex_tree(graph.node_count, *small)
        for simplex in (*grown[0], *grown[1]):
            tree.insert(simplex, 1.0)
        tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
        lasting.append([*tree.persistent_betti_numbers(0, 1), 0][1])
        assert reported_loops(points, graph) == lasting[-1]
        cycles = shortest_cycles(graph, *reported_homology(points, graph))
        assert_shortest_basis(cycles, graph, *grown)
    assert max(lasting) >= 2


def test_chance_holes_between_balls_are_not_reported():
    square = points_of(np.random.default_rng(0).random((2000, 2)))
    graph = ball_graph(square, None, Settings(method="ball", ball_radius=0.07))
    assert graph.loops > 10
    assert reported_loops(square, graph) == 0


def test_balls_find_both_loops_of_a_torus():
    torus = points_of(EXAMPLES["torus"].load().values)
    graph = ball_graph(torus, None, Settings(method="ball", ball_radius=0.7))
    assert reported_loops(torus, graph) == 2


def test_loops_that_close_early_are_judged_without_the_fully_grown_nerve(monkeypatch):
    noise = points_of(np.random.default_rng(0).normal(size=(5000, 20)))
    graph = ball_graph(noise, None, Settings(method="ball", ball_radius=4.8))
    monkeypatch.setattr("mapperlab.core.topology.nerve.MAX_PAIRS", 20_000_000)
    with pytest.raises(LimitError):
        ball_graph(noise, None, graph.settings.replace(ball_radius=7.2, landmarks=graph.origins))
    assert graph.loops > 0
    assert reported_loops(noise, graph) == 0


@pytest.mark.parametrize(("cost_step", "words"), [(1000, "could not grow"), (1.5, "by only")])
def test_past_a_limit_the_loops_so_far_are_given_with_a_note(cost_step, words, monkeypatch):
    square = points_of(np.random.default_rng(0).random((2000, 2)))
    graph = ball_graph(square, None, Settings(method="ball", ball_radius=0.04))
    (settled,) = loops_and_growth(square, graph)
    monkeypatch.setattr("mapperlab.core.topology.loops.lasting._CHEAP", 0)
    monkeypatch.setattr("mapperlab.core.topology.loops.lasting._COST_STEP", cost_step)
    monkeypatch.setattr("mapperlab.core.topology.nerve.MAX_EDGES", 3 * len(graph.edges) // 2)
    loops, growth = loops_and_growth(square, graph)
    assert settled < loops <= graph.loops
    assert (loops == graph.loops) == (growth == 1)
    assert words in growth_note(growth)
