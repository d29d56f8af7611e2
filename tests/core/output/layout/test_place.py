import subprocess
import sys
from functools import cache
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import mapperlab as ml
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.output.layout.place import FRAME, lay_out
from mapperlab.core.topology.graph import Graph

table_of = cache(ml.example)


def example(name, **changes):
    return ml.pipeline(table_of(name), **EXAMPLES[name].defaults | changes)


def graph_of(network):
    """One row for each node."""
    network = nx.convert_node_labels_to_integers(network)
    count = len(network)
    edges = np.array(sorted(map(sorted, network.edges)), np.int32).reshape(-1, 2)
    numbers = np.arange(count, dtype=np.int32)
    return Graph(
        Groups.of(numbers[:, None]),
        edges,
        np.ones(len(edges), np.int64),
        numbers,
        np.zeros(count, np.uint8),
        Settings(method="rips"),
    )


def crossings(graph, positions):
    places = positions @ [1, 1j]
    a, b = places[graph.edges.T]

    def sides(point):
        return ((point - a[:, None]) * (b - a).conj()[:, None]).imag

    straddles = sides(a) * sides(b) < -1e-6
    return (straddles & straddles.T).sum() // 2


def assert_readable(graph, layout):
    positions, radii = layout.positions, layout.diameters / 2
    assert (abs(positions) + radii[:, None] <= np.array(FRAME) / 2 + 1e-6).all()
    first, second = KDTree(positions).query_pairs(2 * radii.max(), output_type="ndarray").T
    apart = np.linalg.norm(positions[first] - positions[second], axis=1)
    assert (apart >= radii[first] + radii[second]).all()
    boxes = [
        (positions[nodes].min(axis=0), positions[nodes].max(axis=0))
        for nodes in (graph.component_of == number for number in range(min(graph.components, 60)))
    ]
    for (low, high), (other_low, other_high) in combinations(boxes, 2):
        assert (high < other_low).any() or (other_high < low).any()


NETWORKS = {
    "one node": nx.empty_graph(1),
    "a pair": nx.path_graph(2),
    "dust": nx.empty_graph(700),
    "a star": nx.star_graph(300),
    "a clique": nx.complete_graph(60),
    "a long path": nx.path_graph(900),
    "a forest": nx.gnm_random_graph(900, 500, seed=0),
    "a hairball": nx.gnm_random_graph(400, 4_000, seed=0),
    "equal rings": nx.disjoint_union_all([nx.cycle_graph(9)] * 20),
    "a large grid": nx.grid_2d_graph(70, 70),
}


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize("along_lens", [False, True])
def test_nothing_overlaps_or_leaves_the_frame(name, spread, along_lens):
    graph = graph_of(NETWORKS[name])
    plane = spread * np.random.default_rng(0).normal(size=(graph.node_count, 2))
    assert_readable(graph, lay_out(graph, plane, plane[:, 0] if along_lens else None))


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("layout", ["distance", "lens"])
def test_the_examples_are_readable_and_repeatable(name, layout):
    pipeline = example(name, layout=layout)
    assert_readable(pipeline.graph, pipeline.layout)
    assert np.array_equal(example(name, layout=layout).layout.positions, pipeline.layout.positions)


@pytest.mark.parametrize("count", [5, 24, 300])
@pytest.mark.parametrize("view", ["edge-on", "figure of eight", "noise"])
def test_a_loop_is_round_whatever_the_projection_shows(count, view):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    plane = {
        "edge-on": np.c_[np.cos(angles), 0 * angles],
        "figure of eight": np.c_[np.cos(angles), np.sin(2 * angles)],
        "noise": np.random.default_rng(0).normal(size=(count, 2)),
    }[view]
    graph = graph_of(nx.cycle_graph(count))
    positions = lay_out(graph, plane).positions
    reach = np.linalg.norm(positions - positions.mean(axis=0), axis=1)
    assert reach.min() > 0.9 * reach.max()
    assert crossings(graph, positions) == 0


@pytest.mark.parametrize("arms", [3, 6])
def test_flares_point_apart_even_if_the_projection_stacks_them(arms):
    network = nx.Graph()
    for arm in range(arms):
        nx.add_path(network, [0, *range(1 + 8 * arm, 9 + 8 * arm)])
    depths = np.array([0, *list(range(1, 9)) * arms], float)
    graph = graph_of(network)
    positions = lay_out(graph, np.c_[depths, 0 * depths]).positions
    tips = positions[8::8] - positions[0]
    assert crossings(graph, positions) == 0
    assert pdist(tips).min() > 0.8 * np.linalg.norm(tips, axis=1).max()


def test_the_picture_lies_as_the_cloud_does():
    pipeline = example("torus")
    centres = [pipeline.table.values[rows, :2].mean(axis=0) for rows in pipeline.graph.nodes]
    for axis, sign in enumerate([1, -1]):
        along = np.corrcoef(np.array(centres)[:, axis], pipeline.layout.positions[:, axis])
        assert sign * along[0, 1] > 0.9


@pytest.mark.parametrize(
    ("name", "setting", "values"),
    [
        ("torus", "intervals", range(12, 22)),
        ("flares", "intervals", range(12, 22)),
        ("breast_cancer", "overlap", np.arange(0.3, 0.4, 0.01)),
        ("digits", "overlap", np.arange(0.3, 0.4, 0.01)),
    ],
)
def test_a_slider_step_moves_rows_only_a_little(name, setting, values):
    def places_of_rows(value):
        pipeline = example(name, **{setting: value})
        places, nodes = (
            np.full(pipeline.table.row_count, np.nan, complex),
            pipeline.graph.memberships,
        )
        places[nodes.members] = (pipeline.layout.positions @ [1, 1j])[nodes.owners]
        return places

    moves = [np.nanmean(abs(a - b)) for a, b in pairwise(map(places_of_rows, values))]
    assert np.mean(moves) < 0.06 * FRAME[0]


def test_along_the_lens_a_nodes_place_is_its_mean():
    pipeline = example("torus", layout="lens")
    graph, (positions, _, _, (origin, slope)) = pipeline.graph, pipeline.layout
    means = [pipeline.table.column_values("x")[rows].mean() for rows in graph.nodes]
    np.testing.assert_allclose(origin + slope * positions[:, 0], means, atol=1e-9)
    assert crossings(graph, positions) == 0


def test_larger_nodes_hold_more_rows():
    pipeline = example("digits")
    by_size = pipeline.layout.diameters[np.argsort(pipeline.graph.memberships.sizes)]
    assert (np.diff(by_size) >= 0).all()
    assert by_size[-1] > 2 * by_size[0]


def test_an_empty_graph_has_an_empty_picture():
    assert lay_out(graph_of(nx.Graph()), np.zeros((0, 2))).positions.shape == (0, 2)


@pytest.mark.parametrize("method", ["mapper", "ball"])
def test_another_process_and_another_colour_give_the_same_coordinates(method):
    settings = EXAMPLES["torus"].defaults | {"method": method}
    here = ml.pipeline(ml.example("torus"), **settings).layout.positions
    recoloured = f"ml.pipeline(ml.example('torus'), **{settings | {'color': 'size'}})"
    code = f"import mapperlab as ml; print({recoloured}.layout.positions.tolist())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{here.tolist()}\n"


def test_a_node_without_a_lens_value_is_not_drawn_at_zero():
    def along(blanks):
        frame = pd.DataFrame({"x": np.arange(10.0), "age": np.arange(50.0, 60)})
        frame.loc[: blanks - 1, "age"] = np.nan
        settings = {"columns": "x", "scale": "none", "method": "ball", "ball_radius": 1.5}
        return ml.pipeline(frame, "age", layout="lens", **settings).layout

    layout = along(blanks=1)
    assert layout.axis[0] + layout.axis[1] * layout.positions[0, 0] == pytest.approx(51)
    with pytest.raises(ml.MapperLabError, match="blank in every row of 1 node"):
        along(blanks=2)
