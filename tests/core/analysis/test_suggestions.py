"""The other views: which are kept, and what they share."""

from itertools import combinations

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.suggestions.likeness import likeness, pairs_together
from mapperlab.core.analysis.suggestions.recipes import other_recipes
from mapperlab.core.analysis.suggestions.suggest import MOST_ALIKE
from mapperlab.core.base.errors import SettingError


def rows_of(graph):
    return [rows.tolist() for rows in graph.nodes], graph.edges.tolist()


def by_title(points, **settings):
    return {graph.title: graph for graph in ml.suggest(points, **settings)}


@pytest.fixture(scope="module")
def digits():
    return by_title(ml.example("digits"))


def test_the_first_is_the_graph_that_mapper_gives(digits):
    first, plain = next(iter(digits.values())), ml.mapper(ml.example("digits"))
    assert (rows_of(first), first.settings) == (rows_of(plain), plain.settings)


def test_each_is_the_graph_of_its_settings_and_keeps_every_row(digits):
    assert len(digits) >= 6
    for graph in digits.values():
        assert rows_of(graph) == rows_of(ml.mapper(ml.example("digits"), **vars(graph.settings)))
        assert isinstance(graph, ml.Graph)
        assert not len(graph.dropped)
    assert len({graph.about for graph in digits.values()}) == len(digits)


def test_every_view_has_the_colour_that_was_chosen_for_the_first(digits):
    assert {graph.settings.color for graph in digits.values()} == {"digit"}


def test_views_under_one_distance_share_their_points(digits):
    points = {title: graph.pipeline.points for title, graph in digits.items()}
    assert points.pop("Correlation").dimension == 64
    assert len({id(each) for each in points.values()}) == 1


def test_likeness_is_the_share_of_pairs_that_are_together_in_both():
    line = np.arange(6.0)[:, np.newaxis]
    halves, thirds = (
        pairs_together(ml.mapper(line, line, intervals=count, overlap=0, radius=1))
        for count in (2, 3)
    )
    # The halves hold six pairs and the thirds three, of which 0–1 and 4–5 are in both.
    assert likeness(halves, thirds) == 2 / 7
    assert likeness(halves, halves) == 1


def test_a_view_that_repeats_an_earlier_one_is_left_out():
    """On a torus, density and centrality both measure the distance from the axis."""
    views = by_title(ml.example("torus"))
    assert "Density" in views
    assert "Centrality" not in views
    pairs = map(pairs_together, views.values())
    assert max(likeness(*two) for two in combinations(pairs, 2)) <= MOST_ALIKE


def test_no_other_view_is_a_bare_path():
    views = by_title(ml.example("sphere"))
    assert "Patches" in views
    assert not {"Coarser", "Finer"} & views.keys()


def test_blanks_cost_no_view():
    points = ml.example("torus").values.copy()
    points[::4, 0] = np.nan
    assert {"Patches", "Ball Mapper"} <= by_title(points, missing="drop").keys()


@pytest.mark.parametrize(
    ("columns", "metric", "tried"),
    [(8, None, True), (7, None, False), (8, "cosine", False), (8, "hamming", False)],
)
def test_correlation_is_tried_only_where_it_means_something(columns, metric, tried):
    points = np.random.default_rng(0).integers(1, 5, (200, columns))
    recipes = other_recipes(ml.pipeline(points, metric=metric))
    assert ("Correlation" in [recipe.title for recipe in recipes]) == tried


def test_a_large_table_in_many_dimensions_gets_no_view_that_searches_within_a_radius():
    points = np.random.default_rng(0).normal(size=(21_000, 20))
    recipes = other_recipes(ml.pipeline(points, cover="patches", intervals=50))
    titles = [recipe.title for recipe in recipes]
    assert titles == ["Backbone", "Density", "Correlation", "Coarser", "Finer"]


@pytest.mark.parametrize("rows", [2, 3, 5, 12])
@pytest.mark.parametrize("columns", [1, 10])
def test_a_tiny_table_gets_at_least_its_first_graph(rows, columns):
    points = np.random.default_rng(0).normal(size=(rows, columns))
    assert rows_of(ml.suggest(points)[0]) == rows_of(ml.mapper(points))


def test_a_table_of_distances_has_views():
    points = ml.example("circle").values[:300]
    distances = np.linalg.norm(points[:, np.newaxis] - points, axis=2)
    assert by_title(distances, metric="precomputed")["Patches"].lasting_loops == 1


def test_a_setting_that_the_views_choose_is_refused():
    with pytest.raises(SettingError, match="suggest chooses intervals"):
        ml.suggest(ml.example("circle"), intervals=5)


def test_density_shows_the_two_arms_of_diabetes(shared_data):
    table = ml.read_table(shared_data / "papers" / "diabetes.csv")
    graph, groups = by_title(table)["Density"], table.column_values("group")
    assert graph.components == 1
    tips = np.flatnonzero(np.bincount(graph.edges.ravel()) == 1)
    commonest = {np.bincount(groups[graph.nodes[tip]].astype(int)).argmax() for tip in tips}
    assert len(commonest) == 3  # The healthy core, and an arm for each kind of diabetes.


def test_penguins_are_seen_as_patches_next(shared_data):
    assert list(by_title(shared_data / "studies" / "penguins.csv"))[:2] == ["Automatic", "Patches"]
