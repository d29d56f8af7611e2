"""Curves, sheets and small groups, which need another number of neighbours or kind of graph."""

import numpy as np
import pytest

import mapperlab as ml
from support.zoo import TURN, ZOO


def shape(graph):
    return graph.components, graph.lasting_loops


def winding_curve(rows, seed, share=1):
    """Sixty sensors, each of which responds near one angle."""
    random = np.random.default_rng([seed, rows])
    angles = random.uniform(0, share * TURN, (rows, 1)) - np.arange(60) * TURN / 60
    return np.exp(8 * (np.cos(angles) - 1)) + random.normal(0, 0.05, angles.shape)


def folded_sheet(rows, seed, hole=0):
    random = np.random.default_rng([seed, rows])
    places = random.uniform(-1, 1, (2 * rows, 2))
    places = places[np.hypot(*places.T) > hole][:rows]
    waves = np.cos(places @ random.normal(0, 2, (2, 30)) + random.uniform(0, TURN, 30))
    return waves + random.normal(0, 0.02, waves.shape)


def bulk_counts(sizes, seed):
    """In each group, a tenth of the genes are changed."""
    random, group = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    changes = random.normal(0, 1.5, (len(sizes), 1500)) * (random.random((len(sizes), 1500)) < 0.1)
    means = np.exp(random.normal(4, 2, 1500) + changes[group])
    return random.negative_binomial(10, 10 / (10 + means)), group


def rows_of_components(graph):
    held = graph.membership.toarray() > 0
    parts = (held[:, graph.component_of == each].any(axis=1) for each in range(graph.components))
    return sorted(np.flatnonzero(part).tolist() for part in parts)


@pytest.mark.parametrize(("share", "loops"), [(1, 1), (0.9, 0)], ids=["closed", "open"])
def test_a_curve_through_many_columns_is_whole_and_has_a_loop_only_if_it_is_closed(share, loops):
    graphs = [ml.mapper(winding_curve(300, seed, share)) for seed in range(20, 26)]
    assert {(graph.settings.cover, *shape(graph)) for graph in graphs} == {("patches", 1, loops)}


@pytest.mark.parametrize(("hole", "loops"), [(0, 0), (0.5, 1)], ids=["whole", "with a hole"])
@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_folded_into_many_columns_counts_only_its_true_holes(hole, loops, seed):
    graph = ml.mapper(folded_sheet(1000, seed, hole))
    assert (graph.settings.cover, *shape(graph)) == ("patches", 1, loops)


def test_the_chosen_neighbours_are_spelled_out_and_given_ones_are_kept():
    sheet = folded_sheet(1000, 0)
    graph = ml.mapper(sheet)
    assert graph.settings.neighbors == 20
    again = ml.mapper(sheet, **vars(graph.settings))
    assert np.array_equal(again.memberships.members, graph.memberships.members)
    assert again.pipeline.embedding_key == graph.pipeline.embedding_key
    assert ml.mapper(sheet, neighbors=10).lasting_loops > 0
    assert ml.mapper(sheet, cover="patches", intervals=40).settings.neighbors is None


@pytest.mark.parametrize("sizes", [(8, 8, 8), (3, 3, 3, 3), (4, 8, 12), (3, 3), (24,)], ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_the_components_of_a_few_bulk_samples_are_their_groups(sizes, seed):
    counts, group = bulk_counts(sizes, seed)
    expected = [np.flatnonzero(group == each).tolist() for each in range(len(sizes))]
    assert rows_of_components(ml.mapper(counts)) == expected


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_small_groups_stay_apart_in_two_columns_too(metric):
    centres = np.repeat([(0, 0), (20, 0), (10, 17)], 8, axis=0)
    graph = ml.mapper(np.random.default_rng(0).normal(centres), metric=metric)
    assert rows_of_components(graph) == np.arange(24).reshape(3, 8).tolist()


@pytest.mark.parametrize("name", ["ring", "ring in 40 dimensions", "Gaussian blob"])
def test_the_chance_pieces_of_a_small_shape_are_no_groups(name):
    chosen = {ml.mapper(ZOO[name].cloud(40, seed)).settings.neighbors for seed in range(4)}
    assert chosen == {None}
