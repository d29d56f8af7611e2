import numpy as np
import pytest

from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.output.pipeline import Pipeline


def opened(name, **changes):
    example = EXAMPLES[name]
    return Pipeline(example.load(), Settings.parse(example.defaults | changes))


def test_the_torus_is_the_published_picture():
    expected = "<Graph: 20 nodes · 20 edges · 1 component · 1 loop · 2,000 of 2,000 rows>"
    assert repr(opened("torus").graph) == expected


@pytest.mark.parametrize(
    ("name", "loops", "tips"),
    [("circle", 1, 0), ("sphere", 0, 2), ("flares", 0, 3), ("double_torus", 2, 2)],
)
def test_mapper_finds_each_shape(name, loops, tips):
    graph = opened(name).graph
    assert (graph.components, graph.loops, len(graph.dropped)) == (1, loops, 0)
    assert (np.bincount(graph.edges.ravel()) == 1).sum() == tips


@pytest.mark.parametrize(("name", "genus"), [("sphere", 0), ("torus", 1), ("double_torus", 2)])
def test_a_mesh_is_a_closed_surface_with_the_textbook_reeb_graph(name, genus):
    table = EXAMPLES[name].load()
    sides = np.sort(table.mesh[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2))
    edges, triangles_on_each = np.unique(sides, axis=0, return_counts=True)
    assert set(triangles_on_each) == {2}
    assert table.row_count - len(edges) + len(table.mesh) == 2 - 2 * genus
    graph = opened(name, method="reeb").graph
    degrees = np.bincount(graph.edges.ravel())[graph.origins >= 0]
    assert degrees.tolist() == [1, *[3] * 2 * genus, 1]
    assert (graph.components, graph.loops) == (1, genus)


@pytest.mark.parametrize("name", ["digits", "breast_cancer"])
def test_nodes_are_mostly_of_one_class_that_the_graph_never_saw(name):
    pipeline = opened(name)
    label, graph = EXAMPLES[name].defaults["color"], pipeline.graph
    assert label not in pipeline.points.columns
    classes = pipeline.table.column_values(label).astype(int)
    majority = sum(np.bincount(classes[rows]).max() for rows in graph.nodes)
    assert majority / graph.memberships.sizes.sum() > 0.85
    assert len(graph.dropped) / graph.row_count < 0.12
