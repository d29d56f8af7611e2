from dataclasses import replace

import numpy as np
import pytest

from mapperlab.core.analysis.explain.following import rank_columns
from support.comparisons import graph_of, table_of


def scores(table, graph):
    return {each.column: each.score for each in rank_columns(table, graph)}


def test_columns_rank_by_how_well_they_follow_the_graph():
    x, noise = np.arange(1000.0), np.random.default_rng(0).normal(size=1000)
    table = table_of(
        noise=noise,
        noisy=x + np.resize([-290, 290], 1000),
        side=["left"] * 500 + ["right"] * 500,
        x=x + 1e12,
        constant=[1] * 1000,
        blank=[None] * 1000,
    )
    graph = graph_of([range(start, start + 100) for start in range(0, 901, 50)])
    ranked = rank_columns(table, graph, ["x"])
    assert [each.column for each in ranked] == ["x", "side", "noisy", "noise"]
    assert [each.score for each in ranked] == pytest.approx([0.99, 0.95, 0.5, 0], abs=0.04)
    assert [each.circular for each in ranked] == [True, False, False, False]


@pytest.mark.parametrize(("size", "step"), [(2, 1), (3, 3), (40, 4)])
def test_small_or_overlapping_nodes_do_not_flatter_noise(size, step):
    graph = graph_of([range(start, start + size) for start in range(0, 560, step)], 600)
    random = np.random.default_rng(0)
    numbers = {f"number {j}": random.normal(size=600) for j in range(50)}
    words = {f"word {j}": random.choice(list("abcdefgh"), 600).tolist() for j in range(50)}
    for columns in (numbers, words):
        assert abs(np.mean(list(scores(table_of(**columns), graph).values()))) < 0.02


def test_the_score_by_hand_with_missing_values():
    graph = graph_of([[0, 1, 2, 3], [4, 5, 6], [7]])
    x = [1, 2, 3, None, 11, 13, 15, 99]
    within, overall = (1 + 4) / 2, np.var([1, 2, 3, 11, 13, 15], ddof=1)
    assert scores(table_of(x=x), graph) == {"x": pytest.approx((1 - within / overall) * 6 / 7)}


def test_a_nearly_empty_column_does_not_win_by_chance():
    graph = graph_of([range(start, start + 10) for start in range(0, 100, 10)])
    sparse = np.full(100, np.nan)
    sparse[[0, 1, 20, 40, 60, 80]] = 5, 5, 1, 9, 3, 7
    assert scores(table_of(sparse=sparse), graph)["sparse"] == pytest.approx(0.02)


def test_two_categories_score_as_zero_and_one_do():
    graph = graph_of([range(6), range(4, 10)])
    found = scores(
        table_of(word=[*"aaababbbb", None], bit=[0, 0, 0, 1, 0, 1, 1, 1, 1, None]), graph
    )
    assert found["word"] == pytest.approx(found["bit"])


def test_a_rips_graph_of_single_rows_is_scored_along_its_edges():
    edges = np.column_stack([np.arange(49), np.arange(1, 50)]).astype(np.int32)
    graph = replace(graph_of([[row] for row in range(50)], method="rips"), edges=edges)
    assert scores(table_of(x=range(50)), graph)["x"] == pytest.approx(1 - 0.5 / 212.5)


@pytest.mark.parametrize("nodes", [[], [[0], [1]]])
def test_a_graph_with_no_two_rows_together_ranks_nothing(nodes):
    assert rank_columns(table_of(x=range(9)), graph_of(nodes, 9)) == []
