"""The main path in Firefox and in WebKit, the engine of Safari."""

import io
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.spatial import KDTree

import mapperlab as ml
from mapperlab.core.analysis.rowsets import decode_rows
from support import webdriver
from support.dashboard import CY
from support.waiting import until

ROWS = 400
SCREENSHOTS = Path(__file__).parents[2] / "test-results"
HEAR_ERRORS = """[window.errors = [], ...["error", "unhandledrejection"].map((type) =>
    addEventListener(type, (event) => errors.push(`${event.message ?? event.reason}`)))]"""
# Two frames apart, the camera is the same and no request is open.
AT_REST = """(async () => {
    const state = () => mapperlab.idle() && !document.body.matches(".busy")
        && String(mapperlab.cloud.camera());
    const before = state();
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    return before && before === state();
})()"""


@pytest.fixture(params=["firefox", "webkit"])
def page(request, tmp_path_factory):
    with getattr(webdriver, request.param)(tmp_path_factory.mktemp(request.param)) as browser:
        yield browser
        SCREENSHOTS.mkdir(exist_ok=True)
        (SCREENSHOTS / f"{request.node.name}.png").write_bytes(browser.screenshot())


def wait(page, condition):
    until(lambda: page.evaluate(f"Boolean({condition}) && await {AT_REST}"))


def wait_for_both_views(page, rows):
    wait(
        page,
        f"""window.mapperlab?.cloud?.points?.count === {rows} && mapperlab.cloud.camera()
        && document.querySelector("#cloud .js-plotly-plot").data[0].marker.color.length === {rows}
        && document.getElementById("graph")?._cyreg?.cy.nodes().length
            === mapperlab.view.graph.sizes.length""",
    )


def place(page, selector, x=0.5, y=0.5):
    """A place in the window, from shares of an element's width and height."""
    box = page.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
    return np.array([box["x"] + x * box["width"], box["y"] + y * box["height"]])


def node_places(page):
    within = page.evaluate(f"{CY}.nodes().map((node) => Object.values(node.renderedPosition()))")
    return place(page, "#graph", 0, 0) + within


def point_places(page):
    projected = "mapperlab.cloud.project(mapperlab.cloud.points.at)"
    within = page.evaluate(f"['x', 'y'].map((axis) => [...{projected}[axis]])")
    return place(page, "#cloud", 0, 0) + np.transpose(within)


def selected_rows(page):
    return set(np.flatnonzero(decode_rows(page.evaluate("mapperlab.selection.token"), ROWS)))


def shares(page):
    return page.evaluate(f"{CY}.nodes().map((node) => node.data('share'))")


def is_painted(page, places):
    """Whether there is colour, as opposed to grey, at each of these places."""
    picture = imread(io.BytesIO(page.screenshot()))[..., :3]
    coloured = np.argwhere(np.ptp(picture, axis=2) > 0.2)[:, ::-1]
    return KDTree(coloured).query(places)[0].max() < 3


def test_upload_drag_select_both_ways_and_share(page, server, tmp_path):
    table, angles = tmp_path / "ring.csv", np.arange(ROWS)
    ring = np.c_[2 * np.cos(angles), np.sin(angles), np.sin(angles) * np.cos(angles)]
    np.savetxt(table, ring, "%.5f", ",", header="x,y,z", comments="")
    page.open(server.url)
    page.evaluate(HEAR_ERRORS)
    wait_for_both_views(page, 2000)

    page.choose_file("#upload input", table)
    wait_for_both_views(page, ROWS)
    until(lambda: is_painted(page, point_places(page)) and is_painted(page, node_places(page)))

    first = page.evaluate("mapperlab.view.address")
    track = [place(page, "#intervals .dash-slider-track", share) for share in (0.3, 0.4, 0.45)]
    page.drag(place(page, "#intervals [role=slider]"), *track)
    wait(page, f"mapperlab.view.address !== {first!r} && location.search.includes('intervals')")
    intervals = int(parse_qs(page.evaluate("mapperlab.view.address"))["intervals"][0])
    graph = ml.mapper(ml.read_table(table), intervals=intervals)
    assert page.evaluate("mapperlab.view.graph.sizes") == [len(node) for node in graph.nodes]

    page.drag(node_places(page)[2])
    wait(page, "mapperlab.selection.count")
    assert selected_rows(page) == set(graph.nodes[2])

    page.drag(place(page, "[data-command*=lasso]"))
    corners = [(0.02, 0.02), (0.5, 0.02), (0.5, 0.98), (0.02, 0.98)]
    page.drag(*(place(page, "#cloud", *corner) for corner in corners))
    wait(page, f"mapperlab.selection.count !== {len(graph.nodes[2])}")
    rows, beyond = selected_rows(page), point_places(page)[:, 0] - place(page, "#cloud")[0]
    assert set(np.flatnonzero(beyond < -2)) <= rows <= set(np.flatnonzero(beyond < 2))
    lit = [len(rows & set(node)) / len(node) for node in graph.nodes]
    assert shares(page) == pytest.approx(lit)

    page.drag(place(page, "[data-command*='\"share\"']"))
    link = until(lambda: page.evaluate("document.querySelector('#share-link input')?.value"))
    assert page.evaluate("errors") == []
    # Nothing that this tab remembers may stand in for what the link holds.
    page.open(f"{server.url}assets/favicon.svg")
    page.evaluate("[sessionStorage.clear(), localStorage.clear()]")
    page.open(link)
    wait_for_both_views(page, ROWS)
    wait(page, "mapperlab.selection.count")
    assert selected_rows(page) == rows
    assert shares(page) == pytest.approx(lit)
