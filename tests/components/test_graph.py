"""The graph's drawing and legend, on the line whose nodes hold rows 0…6 and 3…9."""

import json

import numpy as np

from mapperlab.components.graph import graph_drawing, graph_props
from mapperlab.components.ids import Id
from mapperlab.components.legend import legend_props
from support.components import commands_of, text_of
from support.line import X, line_pipeline


def drawing_of(pipeline):
    return graph_drawing(pipeline.graph, pipeline.layout, pipeline.colouring)


def legend_of(pipeline):
    return legend_props(pipeline.colouring)[Id.LEGEND]["children"]


def test_numbers_colour_a_node_by_their_mean_on_a_gradient():
    pipeline = line_pipeline({"dose": 10 * X}, color="dose")
    drawing = drawing_of(pipeline)
    assert (drawing["sizes"], drawing["edges"], drawing["pies"]) == ([7, 7], [[0, 1]], None)
    assert drawing["values"] == ["dose (mean): 30", "dose (mean): 60"]
    title, gradient = legend_of(pipeline)
    assert text_of(title) == "dose mean"
    assert [text_of(tick) for tick in gradient.children[1:]] == ["0", "45", "90"]


def test_a_slice_of_a_pie_has_the_colour_of_its_swatch():
    pipeline = line_pipeline({"side": ["left"] * 7 + ["right"] * 3}, color="side")
    assert drawing_of(pipeline)["pies"] == [[100, 0], [57.1, 42.9]]
    _, *swatches = legend_of(pipeline)
    assert commands_of(swatches) == {
        "left": {"select": {"swatch": 0}},
        "right": {"select": {"swatch": 1}},
    }
    colours = [swatch.children[0].style["background"] for swatch in swatches]
    assert drawing_of(pipeline)["palette"] == colours
    assert colours[0] != colours[1]


def test_a_node_without_a_value_is_marked():
    drawing = drawing_of(line_pipeline({"dose": np.where(X < 7, np.nan, X)}, color="dose"))
    assert drawing["missing"] == [0]
    assert json.loads(json.dumps(drawing, allow_nan=False))["values"][1] == "dose (mean): 8"


def test_only_an_empty_graph_says_that_it_is_empty():
    for min_samples, hidden in [(1, True), (50, False)]:
        pipeline = line_pipeline(min_samples=min_samples)
        props = graph_props(pipeline.graph, pipeline.settings)
        assert props[Id.GRAPH_EMPTY] == {"hidden": hidden}
