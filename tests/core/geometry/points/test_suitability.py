"""Inputs that a metric would turn into a clean but meaningless graph."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph

import mapperlab as ml
from support.tables import noise, reader_in

ANGLES = np.linspace(0, 2 * np.pi, 100, endpoint=False)
CIRCLE = np.c_[np.cos(ANGLES), np.sin(ANGLES)]
SPARSE = {
    "radius": radius_neighbors_graph(CIRCLE, 0.2, mode="distance"),
    "keys": radius_neighbors_graph(CIRCLE, 0.2, mode="distance").todok(),
    "nearest": kneighbors_graph(CIRCLE, 5, mode="distance"),
}


@pytest.mark.parametrize("graph", SPARSE)
@pytest.mark.parametrize("lens", [CIRCLE[:, 0], None], ids=["x", "default"])
@pytest.mark.parametrize("settings", [{"intervals": 8, "overlap": 0.3, "radius": 0.4}, {}])
def test_an_absent_pair_is_far(graph, lens, settings):
    assert ml.pipeline(SPARSE[graph], lens, metric="precomputed", **settings).loops == 1


def test_only_stored_pairs_are_joined_and_a_stored_zero_is_one():
    twice = radius_neighbors_graph(np.r_[CIRCLE, CIRCLE[:1]], 0.2, mode="distance")
    graph = ml.rips(twice, 3, max_dim=1, metric="precomputed")
    assert len(graph.edges) == twice.nnz / 2


@pytest.mark.parametrize("metric", ["hamming", "jaccard"])
@pytest.mark.parametrize("values", [noise(8, 3), noise(200, 3).round(1) + 9, noise(50, 3) // 0.001])
def test_continuous_columns_are_refused(metric, values):
    with pytest.raises(ml.MapperLabError, match=f"{metric}.*continuous"):
        ml.mapper(values, metric=metric)


@pytest.mark.parametrize(
    ("metric", "values"),
    [("hamming", np.sign(noise(40, 5).round()) / 2), ("jaccard", noise(40, 9).clip(0))],
    ids=["genotypes", "abundances"],
)
def test_levels_and_abundances_are_not(metric, values):
    assert ml.pipeline(values, metric=metric).points.metric.name == metric


@pytest.mark.parametrize("metric", [None, "precomputed"])
@pytest.mark.parametrize("pairs", ["corr", "cov"])
def test_similarities_are_named(tmp_path, pairs, metric):
    square = getattr(pd.DataFrame(noise(30, 6), columns=[*"abcdef"]), pairs)()
    for data in (square, square.to_numpy(), reader_in(tmp_path)(square.round(2).to_csv())):
        with pytest.raises(ml.MapperLabError, match="similarities or correlations"):
            ml.mapper(data, metric=metric)
        assert len(ml.pipeline(data, metric="euclidean").points) == 6
