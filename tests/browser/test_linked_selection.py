"""One selection, set and shown by both views."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from scipy.spatial import KDTree

import mapperlab as ml
from mapperlab.core.analysis.rowsets import decode_rows
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.output.colours import PALETTE
from support.line import LINE_SETTINGS, X
from support.research import open_table

LEFT_HALF = [(0.02, 0.02), (0.5, 0.02), (0.5, 0.98), (0.02, 0.98)]
# Where each drawn point is in the cloud's stage.
ON_SCREEN = "(({x, y}) => [[...x], [...y]])(mapperlab.cloud.project(mapperlab.cloud.points.at))"
OPAQUE_MARKS = """() => {
    const canvas = document.getElementById("cloud-marks");
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, i) => i % 4 === 3 && value === 255).length;
}"""


@pytest.fixture(scope="module")
def torus():
    return ml.mapper(ml.example("torus"), **EXAMPLES["torus"].defaults)


def selected_rows(dashboard, row_count=2000):
    token = dashboard.page.evaluate("mapperlab.selection.token")
    return set(np.flatnonzero(decode_rows(token, row_count)))


def test_nodes_light_their_points_and_escape_clears(dashboard, torus):
    dashboard.wait_for_cloud().click_node(2).click_node(3, shift=True)
    rows = set(torus.nodes[2]) | set(torus.nodes[3])
    assert selected_rows(dashboard) == rows
    assert dashboard.text("selection").startswith(f"{len(rows)} rows selected")
    shares = [len(rows & set(node)) / len(node) for node in torus.nodes]
    assert dashboard.nodes("node.data('share')") == pytest.approx(shares)
    opacities = dashboard.nodes("node.numericStyle('opacity')")
    assert np.array_equal(np.argsort(opacities, kind="stable"), np.argsort(shares, kind="stable"))
    assert dashboard.page.evaluate(OPAQUE_MARKS) > len(rows)

    dashboard.page.mouse.move(0, 0)
    dashboard.page.keyboard.press("Escape")
    assert dashboard.settle().selected_count == 0
    assert set(dashboard.nodes("node.numericStyle('opacity')")) == {1}
    assert dashboard.page.evaluate(OPAQUE_MARKS) == 0


def test_a_box_selects_the_nodes_in_it(dashboard, torus):
    box = dashboard.page.locator("#graph").bounding_box()
    places = [dashboard.node_place(node)[0] - box["x"] for node in range(20)]
    dashboard.shift_drag("graph", [(0.005, 0.005), (0.5, 0.995)])
    shares = dashboard.nodes("node.data('share')")
    assert {share for share, x in zip(shares, places, strict=True) if x < box["width"] * 0.4} == {1}
    assert {share for share, x in zip(shares, places, strict=True) if x > box["width"] * 0.8} == {0}


def test_a_lasso_takes_the_points_inside_and_survives_a_slider(dashboard):
    x, _ = np.array(dashboard.wait_for_cloud().page.evaluate(ON_SCREEN))
    middle = dashboard.page.locator("#cloud").bounding_box()["width"] / 2
    rows = selected_rows(dashboard.shift_drag("cloud", LEFT_HALF))
    assert set(np.flatnonzero(x < middle - 1)) <= rows <= set(np.flatnonzero(x < middle + 1))
    assert 500 < len(rows) < 1500
    np.testing.assert_allclose(dashboard.wait_for_cloud().page.evaluate(ON_SCREEN)[0], x, atol=0.5)

    dashboard.drag("intervals", 0.3)
    assert selected_rows(dashboard) == rows
    intervals = int(dashboard.query["intervals"][0])
    graph = ml.mapper(ml.example("torus"), **EXAMPLES["torus"].defaults | {"intervals": intervals})
    shares = [len(rows & set(node)) / len(node) for node in graph.nodes]
    assert dashboard.nodes("node.data('share')") == pytest.approx(shares)


def test_our_projection_agrees_with_what_plotly_paints(dashboard):
    """The lasso rests on Plotly's private camera matrices, so check them against its pixels."""
    places = np.array(dashboard.wait_for_cloud().page.evaluate(ON_SCREEN)).T
    picture = imread(io.BytesIO(dashboard.page.locator("#cloud").screenshot()))[..., :3]
    coloured = np.argwhere(np.ptp(picture, axis=2) > 0.2)[:, ::-1] + 0.5
    assert KDTree(coloured).query(places)[0].max() < 2
    assert KDTree(places).query(coloured)[0].max() < 5


def test_nodes_pies_and_edges_are_painted_and_fade_outside_the_selection(dashboard, tmp_path):
    frame = pd.DataFrame({"x": X, "side": ["a"] * 5 + ["b"] * 5})
    open_table(dashboard, tmp_path, frame, **LINE_SETTINGS, color="side")
    first, second = (np.array(dashboard.node_place(node)) for node in (0, 1))
    reach = min(dashboard.nodes("node.renderedWidth()")) / 4
    # Slices run clockwise from the top: 5 of 7 rows are a in the first node, and 2 in the second.
    steps = reach * np.array([(0, 1), (-1, -1), (1, -1), (0, 1)])
    places = np.array([first, first, second, second]) + steps

    def painted():
        dashboard.page.mouse.move(0, 0)
        picture = imread(io.BytesIO(dashboard.settle().page.screenshot()))[..., :3]
        return np.array([picture[int(y), int(x)] for x, y in [*places, (first + second) / 2]])

    *slices, edge = before = painted()
    assert list(map(to_hex, slices)) == [PALETTE[0], PALETTE[1]] * 2
    assert edge.max() < 0.9
    dashboard.page.evaluate("mapperlab.select({rows: [0, 1, 2]})")
    # The page is white, so what fades gets lighter: most of all the node with no selected row.
    lighter = (painted() - before).max(axis=1)
    assert min(lighter[2:4]) > max(lighter[:2]) > 0
    assert lighter[4] > 0.15


def test_an_edge_does_not_show_through_a_node_that_is_partly_lit(dashboard, tmp_path):
    open_table(dashboard, tmp_path, pd.DataFrame({"x": X}), **LINE_SETTINGS)
    dashboard.page.evaluate("mapperlab.select({rows: [4]})")
    picture = imread(io.BytesIO(dashboard.settle().page.screenshot()))
    x, y = map(round, dashboard.node_place(0))
    assert np.ptp(picture[y - 4 : y + 4, x - 4 : x + 4], axis=(0, 1)).max() < 0.01


def test_a_point_previews_and_selects_its_nodes(dashboard, torus):
    x, y = np.array(dashboard.wait_for_cloud().page.evaluate(ON_SCREEN))
    row, box = x.argmin(), dashboard.page.locator("#cloud").bounding_box()
    holders = [row in node for node in torus.nodes]
    dashboard.page.mouse.move(box["x"] + x[row] - 2, box["y"] + y[row])
    assert dashboard.settle().nodes("node.hasClass('previewed')") == holders
    assert dashboard.selected_count == 0

    dashboard.page.mouse.click(box["x"] + x[row] - 2, box["y"] + y[row])
    assert selected_rows(dashboard.settle()) == {row}
    assert dashboard.nodes("node.data('share') > 0") == holders


def test_the_keyboard_selects_nodes(dashboard, torus):
    dashboard.page.get_by_role("application", name="The graph.").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        dashboard.page.keyboard.press(key)
    assert selected_rows(dashboard.settle()) == set(torus.nodes[1])


def test_a_legend_entry_and_the_dropped_rows_can_be_selected(visit, server, tmp_path):
    path = tmp_path / "line.csv"
    path.write_text("x,c\n" + "".join(f"{x}.5,{'ab'[x > 4]}\n" for x in [*range(10), 100]))
    data = visit(server.url).upload(path).query["data"][0]
    settings = "scale=none&lens=x&intervals=2&overlap=0.25&radius=1.5&min_samples=3&color=c"
    dashboard = visit(f"{server.url}?data={data}&{settings}")
    assert dashboard.summary.endswith("10 of 11 rows")
    dashboard.page.click("#dropped >> text=1 as noise")
    assert selected_rows(dashboard.settle(), 11) == {10}
    dashboard.page.click("#legend .swatch >> nth=0")
    assert selected_rows(dashboard.settle(), 11) == set(range(5))
