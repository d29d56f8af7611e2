"""Sliders, the address, and what happens on bad input."""

import signal

import pytest
from playwright.sync_api import expect

import mapperlab as ml
from mapperlab.core.data.examples.builtin import EXAMPLES
from support.dashboard import CY
from support.servers import free_port, serving
from support.waiting import until

CAMERA = "mapperlab.snapshot().camera"


def test_the_graph_follows_a_drag_before_release_and_ends_on_the_last_value(dashboard):
    page, first = dashboard.page, dashboard.summary
    dashboard.drag("intervals", 0.4, release=False)
    assert dashboard.summary != first

    page.evaluate("window.seen = []; mapperlab.on('view', view => seen.push(view.address))")
    track = page.locator("#intervals .dash-slider-track").bounding_box()
    page.mouse.move(track["x"] + track["width"] + 30, track["y"], steps=40)
    page.mouse.up()
    dashboard.settle()
    counts = page.evaluate("seen.map(address => +new URLSearchParams(address).get('intervals'))")
    assert counts == sorted(counts)
    assert counts[-1] == int(page.get_attribute("#intervals [role=slider]", "aria-valuemax"))
    assert (
        page.input_value("#intervals input") == dashboard.query["intervals"][0] == str(counts[-1])
    )


def test_a_track_stretched_by_a_typed_value_keeps_its_length_during_a_drag(dashboard):
    def end():
        return dashboard.page.get_attribute("#intervals [role=slider]", "aria-valuemax")

    usual = end()
    dashboard.type("intervals", 200).drag("intervals", 0.25, release=False)
    assert end() == "200"
    dashboard.page.mouse.up()
    assert int(dashboard.settle().query["intervals"][0]) == pytest.approx(50, abs=5)
    assert end() == usual


def test_a_date_axis_of_the_cloud_shows_dates(dashboard, tmp_path):
    lines = [f"2024-03-{day:02},{day % 7}.5,{day % 5}.5" for day in range(1, 22)]
    (tmp_path / "days.csv").write_text("\n".join(["day,a,b", *lines]))
    dashboard.upload(tmp_path / "days.csv").page.evaluate("mapperlab.change({axes: ['a', 'day']})")
    scene = dashboard.settle().page.evaluate("mapperlab.view.cloud.figure.layout.scene")
    assert scene["yaxis"]["ticktext"] == ["2024-03-03", "2024-03-11", "2024-03-19"]
    assert "ticktext" not in scene["xaxis"]


def test_cameras_stay_put_and_a_slider_never_resends_the_cloud(dashboard):
    page = dashboard.wait_for_cloud().page
    home = page.evaluate(CAMERA)
    page.hover("#cloud")
    page.mouse.down()
    page.mouse.move(400, 200, steps=5)
    page.mouse.up()
    page.evaluate(f"void {CY}.zoom(1.3)")
    turned = dashboard.wait_for_cloud().page.evaluate(CAMERA)
    assert turned != home

    dashboard.drag("overlap", 0.3)
    assert not page.evaluate("'cloud' in mapperlab.view")
    dashboard.choose("color", "z").wait_for_cloud()
    assert page.evaluate("'cloud' in mapperlab.view")
    assert page.evaluate(CAMERA)["eye"] == pytest.approx(turned["eye"], abs=1e-3)
    assert page.evaluate(f"{CY}.zoom()") == 1.3


def test_back_forward_and_reload_restore_the_view(dashboard):
    def view():
        dashboard.settle()
        box = dashboard.page.input_value("#intervals input")
        return dashboard.summary, dashboard.nodes("node.position()"), box

    first = view()
    dashboard.drag("intervals", 0.5)
    second = view()
    dashboard.page.go_back()
    assert view() == first != second
    dashboard.page.go_forward()
    assert view() == second
    dashboard.page.reload()
    assert view() == second
    dashboard.type("intervals", 15)
    assert view() == first


def test_back_before_an_answer_and_a_change_of_nothing_leave_the_history_alone(dashboard):
    page, held = dashboard.type("intervals", 5).type("intervals", 6).page, []
    page.route("**/channels/*", lambda route: held.append(route))
    page.press("#intervals [role=slider]", "ArrowRight")
    until(lambda: page.title() and any('["7"]' in each.request.post_data for each in held))
    page.go_back()
    dashboard.until("mapperlab.setting('intervals')[0] === '5'")
    page.unroute("**/channels/*")  # This lets the held requests go.
    assert dashboard.settle().query["intervals"] == ["5"]
    dashboard.choose("method", "Mapper").page.go_forward()
    assert dashboard.settle().query["intervals"] == ["6"]


def test_keys_and_a_click_on_the_track_each_move_a_slider_once(dashboard):
    page = dashboard.page
    for keys, count in [(["ArrowRight"] * 5, "20"), (["End", "ArrowLeft"], "89"), (["Home"], "1")]:
        for key in keys:
            page.press("#intervals [role=slider]", key)
        assert dashboard.settle().query["intervals"] == [count]
    page.click("#intervals .dash-slider-track")
    assert dashboard.settle().query["intervals"] in (["45"], ["46"])
    page.go_back()
    assert dashboard.settle().page.input_value("#intervals input") == "1"


def test_progress_shows_while_the_server_is_too_busy_to_report_any(dashboard):
    for path in ("channels/*", "jobs/*"):
        dashboard.page.route(f"**/{path}", lambda _: None)
    dashboard.page.press("#intervals [role=slider]", "ArrowRight")
    expect(dashboard.page.locator("#progress")).to_be_visible()


def test_auto_chooses_from_the_data_and_says_why(dashboard):
    dashboard.type("radius", 0.01234)
    assert dashboard.query["radius"] == ["0.01234"]
    dashboard.page.click("#radius >> text=Auto")
    assert float(dashboard.settle().query["radius"][0]) > 0.1
    assert dashboard.text("radius-reason")
    dashboard.drag("radius", 0.9)
    assert not dashboard.text("radius-reason")


def test_a_reason_is_shown_only_beside_the_graph_that_it_describes(dashboard):
    dashboard.page.click("#radius >> text=Auto")
    reason = dashboard.settle().text("radius-reason")
    assert "1 loop" in reason
    assert "before other settings changed" in dashboard.type("intervals", 1).text("radius-reason")
    assert dashboard.type("intervals", 15).text("radius-reason") == reason


def test_a_zoomed_graph_stays_zoomed_when_a_panel_takes_room(dashboard):
    page = dashboard.page
    view = f"(({{x1, y1, w, h}}) => [x1 + w / 2, y1 + h / 2, {CY}.zoom()])({CY}.extent())"
    page.evaluate(f"void {CY}.viewport({{zoom: 3, pan: {{x: 40, y: 90}}}})")
    before = page.evaluate(view)
    dashboard.show_tab("rows")
    assert page.evaluate(view)[:2] == pytest.approx(before[:2], abs=0.5)
    dashboard.show_tab("rows")
    assert page.evaluate(view) == pytest.approx(before, rel=0.01)


def test_the_scaling_that_a_distance_imposes_leaves_with_it(dashboard, tmp_path):
    rows = (f"{n % 4}.5,{n % 5}00.5\n" for n in range(40))
    (tmp_path / "levels.csv").write_text("dose,mass\n" + "".join(rows))
    dashboard.upload(tmp_path / "levels.csv").choose("metric", "Hamming")
    assert dashboard.query["scale"] == ["none"]
    assert dashboard.choose("metric", "Euclidean").query["scale"] == ["standard"]


def test_controls_without_effect_are_hidden(dashboard):
    def hidden():
        return set(
            dashboard.page.eval_on_selector_all(".field[hidden]", "all => all.map(f => f.id)")
        )

    idle = {"aggregate", "overlay", "merge", "min-weight"}
    assert not idle & hidden()
    dashboard.choose("color", "Node size").choose("method", "Rips")
    assert idle <= hidden()
    dashboard.page.click("#color .dash-dropdown-clear")
    assert dashboard.settle().text("color-input") == "x"
    assert dashboard.text("legend").startswith("x maximum")


def test_an_empty_graph_says_so_and_a_question_names_its_file(dashboard, tmp_path):
    assert not dashboard.page.is_visible("#graph-empty")
    dashboard.type("min-samples", 5000)
    assert dashboard.page.is_visible("#graph-empty")
    (tmp_path / "marks.tsv").write_text("a\tb\n1,234\t2,345\n3,456\t4,567\n5,678\t9,876\n")
    assert dashboard.upload(tmp_path / "marks.tsv").text("message").startswith("marks.tsv: '1,234'")
    dashboard.page.keyboard.press("Enter")
    assert dashboard.settle().text("data-title") == "marks.tsv"


def test_a_second_lens_comes_and_goes(dashboard):
    dashboard.choose("lens-2", "y").type("intervals", 4).type("intervals-2", 3).type("intervals", 5)
    assert (dashboard.query["lens"], dashboard.query["intervals"]) == (["x", "y"], ["5", "3"])
    assert "second lens, y" in dashboard.text("lens-help")
    dashboard.page.click("#lens-2 .dash-dropdown-clear")
    assert dashboard.settle().query["lens"] == ["x"]
    assert not dashboard.text("message")


@pytest.mark.parametrize(
    ("control", "text", "cause"),
    [
        ("overlap", 150, "less than 100%; got 150"),
        ("intervals", "x", "intervals must be"),
        ("min-samples", 0, "Rows to start a node (min_samples) must be"),
    ],
)
def test_a_bad_setting_is_named_and_the_last_good_view_stays(dashboard, control, text, cause):
    before = dashboard.summary, dashboard.page.url, dashboard.page.input_value(f"#{control} input")
    dashboard.type(control, text)
    assert cause in dashboard.text("message")
    after = dashboard.summary, dashboard.page.url, dashboard.page.input_value(f"#{control} input")
    assert after == before


def test_a_bad_file_is_named_and_the_last_good_view_stays(dashboard, tmp_path):
    before = dashboard.summary
    (tmp_path / "nothing.csv").touch()
    dashboard.upload(tmp_path / "nothing.csv")
    assert "empty" in dashboard.text("message")
    assert dashboard.summary == before


def test_a_lost_server_is_named_and_the_page_goes_on_when_it_is_back(visit, tmp_path):
    port = free_port()
    with serving(tmp_path, port=port) as server:
        dashboard = visit(server.url).wait_for_cloud()
    before = dashboard.summary
    assert "did not answer" in dashboard.type("intervals", 5).text("message")
    assert dashboard.summary == before
    with serving(tmp_path, port=port):
        assert dashboard.type("intervals", 5).summary != before
        assert not dashboard.text("message")


def test_cancel_ends_the_wait_for_a_frozen_server(visit, tmp_path):
    with serving(tmp_path) as server:
        dashboard = visit(server.url).wait_for_cloud()
        server.process.send_signal(signal.SIGSTOP)
        dashboard.page.evaluate("mapperlab.change({intervals: 5})")
        dashboard.page.click("#progress button")
        dashboard.page.get_by_text("The server did not answer").first.wait_for()


def test_a_link_with_a_bad_setting_still_opens_its_table(visit, server):
    dashboard = visit(f"{server.url}?data=circle&lens=nowhere")
    dashboard.until("mapperlab.view")
    assert "nowhere" in dashboard.settle().text("message")
    assert "1 loop" in dashboard.summary


def test_every_example_opens_under_every_method(dashboard):
    for name, example in EXAMPLES.items():
        dashboard.page.click("#example summary")
        dashboard.page.click(f"#example b:text-is('{example.title}')")
        assert dashboard.settle().query["data"] == [name]
        for method in ("Ball", "Rips", "Reeb", "Mapper"):
            dashboard.choose("method", method)
            assert dashboard.query.get("method", ["mapper"]) == [method.lower()], name
            assert dashboard.nodes(), (name, method)


def test_the_menu_opens_the_digits_on_their_first_graph_and_a_link_on_their_own(dashboard, server):
    dashboard.page.click("#example summary")
    dashboard.page.click("#example b:text-is('Handwritten digits')")
    first = ml.pipeline(ml.example("digits")).summary
    assert first in dashboard.settle().summary
    dashboard.page.reload()
    dashboard.until("mapperlab.view")
    assert first in dashboard.settle().wait_for_cloud().summary
    own = ml.pipeline(ml.example("digits"), **EXAMPLES["digits"].defaults).summary
    assert own in dashboard.open(f"{server.url}?data=digits").summary


def test_a_column_far_down_a_wide_table_can_be_found(dashboard, shared_data):
    dashboard.upload(shared_data / "papers" / "nki_272.csv.gz")
    last = dashboard.query["columns"][0].split("..")[1]
    dashboard.page.click("#color-input")
    dashboard.page.fill(".dash-dropdown-search", last)
    dashboard.page.get_by_role("option", name=last, exact=True).click()
    assert last in dashboard.settle().text("legend")
