import numpy as np
import pytest

from mapperlab.core.analysis.explain.communities import find_communities
from mapperlab.core.analysis.explain.select import (
    whole_flares,
    whole_parts,
    with_neighbours,
    with_path,
)
from mapperlab.core.base.errors import SettingError
from support.comparisons import graph_of, mask, rows


def chain(start, nodes):
    """Nodes of three rows, each sharing one with the next."""
    return [range(start + 2 * node, start + 2 * node + 3) for node in range(nodes)]


@pytest.fixture(scope="module")
def graph():
    """A ring over rows 0 to 15, a chain over rows 20 to 26, and rows 16 to 19 in no node."""
    return graph_of([*chain(0, 7), [14, 15, 0], *chain(20, 3)])


def selected(operation, graph, start, *arguments):
    return rows(operation(graph, mask(graph.row_count, start), *arguments))


def test_a_component_is_selected_from_any_of_its_rows(graph):
    assert selected(whole_parts, graph, [21, 17], graph.component_of) == [17, *range(20, 27)]


def test_a_flare_is_the_smallest_that_holds_the_selection(graph):
    flares = [np.array([0, 1]), np.array([0, 1, 2, 3])]
    assert selected(whole_flares, graph, [1], flares) == list(range(5))
    assert selected(whole_flares, graph, [5], flares) == list(range(9))
    with pytest.raises(SettingError, match="lies on no flare"):
        selected(whole_flares, graph, [21], flares)


def test_neighbours_go_one_step(graph):
    assert selected(with_neighbours, graph, [4, 5, 6]) == list(range(2, 9))


def test_neighbours_of_part_of_a_node_are_the_rest_of_it(graph):
    assert selected(with_neighbours, graph, [5]) == [4, 5, 6]


def test_neighbours_follow_only_the_edges_that_are_drawn():
    graph = graph_of([[0, 1, 2], [2, 3, 4, 5], [4, 5, 6]], min_weight=2)
    assert selected(with_neighbours, graph, [2, 3, 4, 5]) == [2, 3, 4, 5, 6]


def test_a_path_takes_the_shorter_way_round(graph):
    assert selected(with_path, graph, [0, 1, 2, 10, 11, 12]) == [0, 1, 2, *range(10, 16)]


def test_a_path_joins_three_pieces():
    graph = graph_of(chain(0, 9))
    assert selected(with_path, graph, [1, 7, 15]) == [1, *range(2, 15), 15]


@pytest.mark.parametrize(
    ("start", "message"),
    [([1, 21], "different components"), ([0, 1, 2], "two nodes"), ([17], "No selected row")],
)
def test_no_path_is_explained(graph, start, message):
    with pytest.raises(SettingError, match=message):
        selected(with_path, graph, start)


def test_communities_part_a_graph_at_its_bridge():
    small = [[0, 1, 2, 3, own] for own in (4, 5, 6)]
    large = [[10, 11, 12, 13, own] for own in (6, 14, 15, 16)]
    graph = graph_of([*small, *large, [20]])
    community_of = find_communities(graph)
    assert community_of.tolist() == [1, 1, 1, 0, 0, 0, 0, 2]
    assert selected(whole_parts, graph, small[2], community_of) == list(range(7))


def test_a_node_inside_the_selected_one_brings_in_no_other_community():
    graph = graph_of([[0, 1, 2], [2], [2, 3, 4]])
    assert selected(whole_parts, graph, [0, 1, 2], np.array([0, 1, 1])) == [0, 1, 2]


def test_communities_repeat_and_follow_the_resolution():
    graph = graph_of(chain(0, 60))
    assert np.array_equal(find_communities(graph), find_communities(graph))
    assert find_communities(graph, 4).max() > find_communities(graph).max()


def test_nodes_without_edges_are_their_own_communities():
    assert find_communities(graph_of([[0], [1, 2]])).tolist() == [1, 0]
