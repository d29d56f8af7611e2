"""The graph and the cloud on a touch screen."""

import numpy as np
import pytest

from support.dashboard import CY
from support.research import press


@pytest.fixture
def tablet(visit, server):
    return visit(server.url, has_touch=True).wait_for_cloud()


def place(tablet, element_id, x=0.5, y=0.5):
    box = tablet.page.locator(f"#{element_id}").bounding_box()
    return np.array([box["x"] + x * box["width"], box["y"] + y * box["height"]])


def swipe(tablet, *fingers):
    """Each finger is a list of the places that it passes through. They land one after another."""
    session = tablet.page.context.new_cdp_session(tablet.page)

    def send(kind, places):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    first, *rest = zip(*fingers, strict=True)
    for count in range(len(fingers)):
        send("touchStart", first[: count + 1])
    for places in rest:
        send("touchMove", places)
    send("touchEnd", [])
    return tablet.settle()


def line(start, end):
    return list(np.linspace(start, end, 5))


def bearing_and_distance(tablet):
    camera = tablet.page.evaluate("mapperlab.snapshot().camera")
    x, y, z = (camera["eye"][axis] - camera["center"][axis] for axis in "xyz")
    return np.degrees(np.arctan2(y, x)), np.linalg.norm([x, y, z])


def test_a_finger_draws_a_box_while_the_tool_is_on_and_pans_otherwise(tablet):
    start, end = place(tablet, "graph", 0.01, 0.01), place(tablet, "graph", 0.5, 0.99)
    pan = tablet.page.evaluate(f"{CY}.pan()")
    swipe(press(tablet, "Box"), line(start, end))
    shares = np.array(tablet.nodes("node.data('share')"))
    across = np.array(tablet.nodes(f"node.renderedPosition('x') / {CY}.width()"))
    assert set(shares[across < 0.5]) == {1}
    assert set(shares[across > 0.8]) == {0}
    assert tablet.page.evaluate(f"{CY}.pan()") == pan

    node = across.argmax()
    swipe(tablet, [tablet.node_place(node)])
    assert tablet.selected_count == tablet.page.evaluate(f"mapperlab.view.graph.sizes[{node}]")

    swipe(press(tablet, "Box"), line(start, end))
    assert tablet.page.evaluate(f"{CY}.pan()") != pan


def test_a_swipe_turns_the_cloud_gently_and_a_pinch_zooms(tablet):
    middle, step = place(tablet, "cloud"), np.array([40, 0])
    bearing, distance = bearing_and_distance(tablet)
    turned, same = bearing_and_distance(swipe(tablet, line(middle, middle + step)))
    assert 5 < bearing - turned < 20
    assert same == pytest.approx(distance)

    swipe(tablet, line(middle - step, middle - 2 * step), line(middle + step, middle + 2 * step))
    assert bearing_and_distance(tablet) == pytest.approx((turned, distance / 2), rel=0.02)
    assert tablet.selected_count == 0


def test_a_finger_lassoes_and_taps_points_without_turning_the_cloud(tablet):
    before = bearing_and_distance(tablet)
    project = "mapperlab.cloud.project(mapperlab.cloud.points.at)"
    x, y = (np.array(tablet.page.evaluate(f"[...{project}.{axis}]")) for axis in "xy")
    corner = place(tablet, "cloud", 0, 0)
    assert swipe(tablet, [np.add(corner, (x[0], y[0]))]).selected_count == 1

    corners = [(0.02, 0.02), (0.5, 0.02), (0.5, 0.98), (0.02, 0.98)]
    swipe(press(tablet, "Lasso"), [place(tablet, "cloud", *shares) for shares in corners])
    middle = (place(tablet, "cloud") - corner)[0]
    assert sum(x < middle - 1) <= tablet.selected_count <= sum(x < middle + 1)
    assert bearing_and_distance(tablet) == pytest.approx(before)
