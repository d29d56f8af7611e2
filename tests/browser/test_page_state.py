"""No work is lost, and the address and links say what is on screen."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from support.line import LINE_SETTINGS, X
from support.research import enter, groups, open_table, press

UPDATES = "**/channels/*"


@pytest.fixture
def line(dashboard, tmp_path):
    """Nodes 0 and 1 hold seven rows each, and node 0 is saved as the group "low"."""
    frame = pd.DataFrame({"x": X, "square": X**2 + 0.5})
    open_table(dashboard, tmp_path, frame, **LINE_SETTINGS).show_tab("selection")
    return enter(dashboard.click_node(0), "group-name", "low")


def share(dashboard):
    dashboard.page.click("#share")
    link = dashboard.page.get_by_label("Link to this view")
    expect(link).not_to_have_value("")
    dashboard.page.keyboard.press("Escape")
    return link.input_value()


def test_groups_belong_to_the_rows_however_their_reading_is_spelled(line):
    def read(option, value):
        line.page.select_option(f"#reading-{option}", value)
        listed = groups(line.settle().show_tab("selection"))
        line.show_tab("columns")
        return listed

    assert "square (unticked)" in line.text("columns-used")
    press(line, "Change")
    assert read("header", "yes") == read("skip_rows", "0") == {"low": 7}
    assert (line.selected_count, line.query["radius"]) == (7, ["1.5"])
    assert read("header", "no") == {}
    assert "Lens (was x)" in line.text("reset-note")
    assert "come back" in line.page.text_content("#groups-note")
    assert read("header", "") == {"low": 7}


def test_groups_kept_by_the_first_release_are_found(line):
    line.page.evaluate(
        """table => {
            localStorage.clear();
            localStorage[`groups:${table}:::::`] = JSON.stringify(mapperlab.groups);
        }""",
        line.query["data"][0],
    )
    assert groups(line.open(f"{line.page.url}&seed=1").show_tab("selection")) == {"low": 7}


def test_a_link_shows_the_senders_view_and_work_done_there_stays_with_the_table(line, visit):
    table, link = line.page.url, share(line)
    sent = line.open(link).nodes("node.position()")
    enter(line.click_node(1), "group-name", "high")
    line.page.get_by_label("Rename low").fill("bottom")
    line.page.keyboard.press("Enter")
    x, y = line.settle().node_place(0)
    line.page.mouse.move(x, y)
    line.page.mouse.down()
    line.page.mouse.move(x + 30, y + 30, steps=3)
    line.page.mouse.up()
    assert line.nodes("node.position()") != sent

    assert (groups(line.open(link)), line.nodes("node.position()")) == ({"low": 7}, sent)
    assert line.page.is_visible("text=Show 2 groups of your own")
    other = visit(share(line)).show_tab("selection")
    assert (groups(other), other.nodes("node.position()")) == ({"low": 7}, sent)
    assert groups(line.open(table).show_tab("selection")) == {"bottom": 7, "high": 7}


def test_share_waits_for_a_typed_value_and_notices_a_deleted_table(line, visit):
    page, held = line.page, []
    page.route(UPDATES, lambda route: held.append(route))
    page.fill("#intervals input", "3")
    page.click("#share")
    expect(page.locator("#progress")).to_be_visible()
    page.unroute(UPDATES)  # This lets the held requests go.
    link = page.get_by_label("Link to this view")
    expect(link).not_to_have_value("")
    assert visit(link.input_value()).query["intervals"] == ["3"]

    page.keyboard.press("Escape")
    share(line.settle())
    page.evaluate("table => mapperlab.ask('DELETE', `tables/${table}`)", line.query["data"][0])
    page.click("#share")
    expect(page.locator("#share-status")).to_contain_text("deleted it")


def test_a_failed_first_request_keeps_the_address(line):
    for url in (share(line), line.page.url.replace("intervals=2", "intervals=3")):
        line.page.route(UPDATES, lambda route: route.fulfill(status=502, body="Down"), times=1)
        assert "did not answer" in line.open(url).text("message")
        assert (line.page.url, line.page.evaluate("mapperlab.view")) == (url, None)
        assert groups(press(line, "Try again")) == {"low": 7}
    assert line.query["intervals"] == ["3"]


def test_a_proxy_without_its_server_is_named_until_the_server_is_back(dashboard, tmp_path):
    (tmp_path / "big.csv").write_text("x\n1\n2\n")
    dashboard.wait_for_cloud().page.route(
        "**/*", lambda route: route.fulfill(status=502, body="No")
    )
    assert "The server did not answer" in dashboard.upload(tmp_path / "big.csv").text("message")
    dashboard.page.unroute("**/*")
    expect(dashboard.page.locator("#message")).to_be_empty()


def test_escape_cancels_an_edit_and_keeps_the_selection(line):
    for box, text in (("#intervals input", "2"), ("#group-name", ""), ("#groups input", "low")):
        line.page.fill(box, "9")
        line.page.keyboard.press("Escape")
        line.page.keyboard.press("Tab")
        assert (line.settle().page.input_value(box), line.selected_count) == (text, 7)
    assert (line.query["intervals"], groups(line)) == (["2"], {"low": 7})
    line.page.keyboard.press("Escape")
    assert line.settle().selected_count == 0


def test_the_page_goes_on_while_the_history_refuses_writes(dashboard):
    refuse = "history.pushState = history.replaceState = () => { throw new Error('Too often'); }"
    before = dashboard.summary
    dashboard.page.evaluate(f"() => {{ {refuse} }}")
    assert dashboard.drag("intervals", 0.4).summary != before
    dashboard.page.evaluate("delete history.pushState, delete history.replaceState")
    dashboard.until("location.search === `?${mapperlab.view.address}`")


@pytest.mark.parametrize("name", ["radius", "ball_radius"])
def test_each_arrow_key_moves_a_radius_one_step(visit, server, name):
    method = "ball" if name == "ball_radius" else "mapper"
    dashboard = visit(f"{server.url}?data=torus&method={method}&{name}=0.99")
    radii = [0.99]
    for _ in range(5):
        dashboard.page.press(f"#{name.replace('_', '-')} [role=slider]", "ArrowRight")
        radii.append(float(dashboard.settle().query[name][0]))
    assert radii == [0.99, 1, 1.01, 1.02, 1.04, 1.05]
