"""The two views and the stability map, on older browsers, small screens and bad connections."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from support.dashboard import Dashboard, PatientDashboard
from support.research import open_table

NEWER_THAN_SAFARI_16_4 = [
    "Object.groupBy",
    "Map.groupBy",
    "Array.fromAsync",
    "Promise.withResolvers",
    "AbortSignal.any",
    "URL.canParse",
    "Set.prototype.union",
    "Set.prototype.intersection",
    "Set.prototype.difference",
    "Iterator.prototype.map",
    "Iterator.prototype.filter",
    "Iterator.prototype.forEach",
    "Iterator.prototype.toArray",
    "window.requestIdleCallback",
]
# The least room between two pieces of text that are side by side.
LEAST_GAP = """(elements) => {
    const boxes = elements.map((element) => {
        const text = new Range();
        text.selectNodeContents(element);
        return text.getBoundingClientRect();
    }).filter((box) => box.width);
    const beside = (a, b) => a !== b && Math.abs(a.top - b.top) < 1 && a.left <= b.left;
    const gaps = (a) => boxes.filter((b) => beside(a, b)).map((b) => b.left - a.right);
    return Math.min(...boxes.flatMap(gaps));
}"""


def coloured_pixels(dashboard, element_id):
    picture = imread(io.BytesIO(dashboard.page.locator(f"#{element_id}").screenshot()))
    return np.count_nonzero(np.ptp(picture[..., :3], axis=2) > 0.2)


def test_both_views_are_painted_without_the_newest_javascript(browser, server):
    old = PatientDashboard(browser)
    with old.page.context:
        old.page.add_init_script("".join(f"delete {name};" for name in NEWER_THAN_SAFARI_16_4))
        old.open(server.url).wait_for_cloud().click_node(2)
        assert coloured_pixels(old, "graph") > 500
        assert coloured_pixels(old, "cloud") > 500
        assert old.errors == []


@pytest.mark.parametrize("script", ["plotly*.js*", "async-graph*.js*"])
def test_the_cloud_says_that_it_did_not_load_and_offers_a_reload(browser, server, script):
    dashboard = Dashboard(browser)
    with dashboard.page.context:
        dashboard.page.route(f"**/{script}", lambda route: route.abort(), times=1)
        dashboard.page.goto(f"{server.url}?data=circle")
        view = dashboard.page.get_by_role("region", name="3D point cloud")
        expect(view).to_contain_text("did not load")
        with dashboard.page.expect_navigation():
            view.get_by_role("button", name="Reload").click()
        dashboard.settle().wait_for_cloud()
        expect(view).not_to_contain_text("did not load")


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1024, 768), (768, 1024)])
def test_an_open_tab_leaves_room_for_the_views_and_the_axes(visit, server, width, height):
    dashboard = visit(server.url, width=width, height=height).wait_for_cloud()
    for part in ("#cloud", "#graph", "#overlap-slider", "#columns-tab"):
        expect(dashboard.page.locator(part)).to_be_in_viewport(ratio=1)
    dashboard.show_tab("selection").wait_for_cloud()
    expect(dashboard.page.locator("#selection-panel")).to_be_in_viewport(ratio=0.99)
    assert dashboard.page.locator("#graph").bounding_box()["height"] > 230
    # Nothing reaches the edge of the cloud's picture. The corners show the rounded frame.
    picture = imread(io.BytesIO(dashboard.page.locator("#cloud").screenshot()))[..., :3]
    edges = [picture[1, 10:-10], picture[-3, 10:-10], picture[:-10, 2], picture[:-10, -3]]
    assert np.concatenate(edges).min() > 0.95


def test_restoring_a_view_puts_dragged_nodes_back(dashboard):
    saved = dashboard.page.evaluate("mapperlab.snapshot().graph")
    positions = dashboard.nodes("node.position()")
    x, y = dashboard.node_place(2)
    dashboard.page.mouse.move(x, y)
    dashboard.page.mouse.down()
    dashboard.page.mouse.move(x + 40, y + 40, steps=4)
    dashboard.page.mouse.up()
    assert dashboard.settle().nodes("node.position()") != positions
    dashboard.page.evaluate("graph => mapperlab.restore({graph})", saved)
    assert dashboard.settle().nodes("node.position()") == positions


def test_the_stability_map_keeps_its_numbers_apart(dashboard, tmp_path):
    # Tiny units give the radius long labels.
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 3)) / 1000).add_prefix("x")
    open_table(dashboard, tmp_path, frame, scale="none")
    dashboard.show_tab("stability").page.wait_for_selector("#stability-map button")
    expect(dashboard.page.locator("#stability-map .unknown")).to_have_count(0)
    for width, height in [(1280, 720), (1024, 640), (1920, 1080)]:
        dashboard.page.set_viewport_size({"width": width, "height": height})
        for measure in ("Components", "Rows kept"):
            dashboard.page.locator("#stability-measures").get_by_text(measure).click()
            dashboard.settle()
            for texts in ("button", ".x span"):
                gap = dashboard.page.locator(f"#stability-map {texts}").evaluate_all(LEAST_GAP)
                assert gap >= 6, (width, measure, texts)


def test_the_cloud_is_drawn_again_for_a_new_size_and_not_for_a_turn_or_a_lasso(visit, server):
    page = visit(f"{server.url}?data=circle").wait_for_cloud().settle()
    plot = "document.querySelector('#cloud .js-plotly-plot')"
    page.page.evaluate(f"window.drawn = 0; void {plot}.on('plotly_react', () => drawn++)")
    box = page.page.locator("#cloud").bounding_box()
    page.page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.page.mouse.down()
    page.page.mouse.move(box["x"] + 180, box["y"] + 120, steps=4)
    page.page.mouse.up()
    page.settle().shift_drag("cloud", [(0.1, 0.1), (0.5, 0.1), (0.5, 0.9), (0.1, 0.9)]).settle()
    assert page.page.evaluate("drawn") == 0

    eye = "mapperlab.snapshot().camera.eye"
    turned = page.page.evaluate(eye)
    page.show_tab("columns").settle()
    height = page.page.locator("#cloud").bounding_box()["height"]
    assert page.page.evaluate(f"{plot}._fullLayout.height") == pytest.approx(height, abs=1)
    assert height < box["height"]
    assert page.page.evaluate(eye) == pytest.approx(turned)
