"""The stability map, the features, the cover panel and the diagnosis, on the real page."""

import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.noise.report import features_report
from mapperlab.core.analysis.stability.cover_report import cell_rows
from support.research import open_table

TORUS = "?data=torus&cover=uniform&intervals=15&overlap=0.45&radius=1&min_samples=1"


@pytest.fixture
def torus(visit, server):
    return visit(server.url + TORUS)


def torus_pipeline(**settings):
    fixed = {"columns": ["x", "y", "z"], "scale": "none", "overlap": 0.45, "min_samples": 1}
    return ml.pipeline(ml.example("torus"), "x", **fixed, **settings)


def finished_map(dashboard):
    dashboard.show_tab("stability")
    dashboard.until("document.querySelector('#stability-map button')")
    dashboard.until("!document.querySelector('#stability-map button:empty')")
    return dashboard.page.locator("#stability-map button")


def test_a_cell_previews_its_graph_and_a_click_moves_the_sliders_there(torus):
    assert finished_map(torus).count() == 240
    cell = torus.page.locator("#stability-map button[data-intervals='27']").nth(5)
    radius, loops = cell.get_attribute("data-value"), int(cell.inner_text())
    expected = torus_pipeline(intervals=27, radius=float(radius)).graph
    assert loops == expected.loops > 1

    cell.hover()
    assert f"{expected.node_count} nodes" in torus.text("stability-caption")
    torus.until(
        "document.getElementById('stability-thumbnail').getContext('2d')"
        ".getImageData(0, 0, 300, 300).data.some(Boolean)"
    )
    assert torus.query["radius"] == ["1"]

    cell.click()
    torus.settle()
    assert (torus.query["intervals"], torus.query["radius"]) == (["27"], [radius])
    assert torus.page.input_value("#intervals input") == "27"
    assert torus.page.input_value("#radius input") == radius
    assert torus.page.get_attribute("#intervals [role=slider]", "aria-valuenow") == "27"
    assert len(torus.nodes()) == expected.node_count
    assert f"{loops} loops" in torus.summary
    box = cell.bounding_box()
    torus.until(
        "Math.abs(document.querySelector('#stability-map .here').getBoundingClientRect().x + 10"
        f" - {box['x'] + box['width'] / 2}) < 3"
    )
    torus.page.click("#stability-measures [name=components]")
    assert int(cell.inner_text()) == expected.components


def test_a_click_on_a_feature_selects_its_rows_and_its_confidence_arrives(torus):
    report = features_report(torus_pipeline(intervals=15, radius=1), against_noise=False)
    loop = next(each for each in report["features"] if each["kind"] == "loop")
    torus.show_tab("features")
    torus.until("document.querySelector('#features-status[data-state=done]')")
    assert "40 resamples" in torus.settle().text("features-note")
    line = torus.page.locator("#features-list tr", has_text="Loop 1")
    assert f"{int(100 * loop['confidence'])}%" in line.locator(".verdict").inner_text()
    assert "no p-value" in torus.text("features-panel")

    line.get_by_role("button").click()
    torus.settle()
    assert torus.selected_count == len(loop["rows"]) < 2000
    assert np.flatnonzero(np.equal(torus.nodes("node.data('share')"), 1)).tolist() == sorted(
        loop["nodes"]
    )


def test_ball_mapper_has_a_strip_and_its_slider_has_marks(visit, server):
    page = visit(f"{server.url}?data=torus&method=ball")
    cells = finished_map(page)
    assert cells.count() == 40
    radius = cells.nth(25).get_attribute("data-value")
    cells.nth(25).click()
    assert page.settle().query["ball_radius"] == [radius]
    page.until("document.querySelector('#ball-radius-marks i')")


def test_the_radius_slider_is_marked_where_the_shape_changes_and_not_on_the_plateau(torus):
    torus.until("document.querySelector('#radius-marks[data-state=done]')")
    low, high = torus.page.evaluate(
        "['min', 'max'].map(end => mapperlab.view.props['radius-slider'][end])"
    )
    lefts = torus.page.eval_on_selector_all(
        "#radius-marks i", "ticks => ticks.map(tick => parseFloat(tick.style.left))"
    )
    *_, last_chance_loop, closing = 10 ** (low + (high - low) * np.array(lefts) / 100)
    assert last_chance_loop < 1 < closing
    loops = [torus_pipeline(intervals=15, radius=closing * step).loops for step in (0.9, 1.1)]
    assert loops == [1, 0]


def test_an_interval_lights_its_nodes_and_selects_its_rows(torus):
    x = ml.example("torus").column_values("x")
    low, high = ml.intervals(x, 15, 0.45)[7]
    rows = np.count_nonzero((low <= x) & (x <= high))
    torus.show_tab("cover")
    interval = torus.page.locator(".slices .lanes button").nth(7)
    assert interval.inner_text() == str(rows)
    interval.hover()
    torus.until("document.getElementById('graph')._cyreg.cy.$('.previewed').length >= 2")
    assert torus.selected_count == 0
    interval.click()
    assert torus.settle().selected_count == rows


def test_a_date_lens_is_labelled_with_dates_and_a_number_lens_roundly(dashboard, tmp_path):
    frame = pd.DataFrame({"day": pd.date_range("2024-03-01", periods=41), "x": np.arange(41) / 3})
    settings = {"columns": "x", "lens": ["day", "x"], "intervals": 2, "overlap": 0}
    page = open_table(dashboard, tmp_path, frame, **settings).show_tab("cover").page
    assert page.locator(".slices .ticks span").all_inner_texts() == [
        *("2024-03-01", "2024-03-11", "2024-03-21", "2024-03-31", "2024-04-10"),
        *("0", "3.3", "6.7", "10", "13.3"),
    ]
    assert page.get_by_label("Interval 2, 2024-03-21 to 2024-04-10").is_visible()


def test_a_diagnosis_that_failed_is_asked_for_again(torus):
    torus.page.route("**/channels/diagnosis", lambda route: route.abort())
    assert not torus.type("min-samples", 5000).text("diagnosis")
    torus.page.unroute("**/channels/diagnosis")
    assert "rows are noise" in torus.choose("color", "z").text("diagnosis")


def test_an_empty_graph_is_explained_and_its_remedy_works(visit, server):
    page = visit(f"{server.url}?data=torus&radius=0.01&min_samples=5")
    page.until("document.querySelector('#diagnosis button')")
    assert "All 2,000 rows are noise" in page.text("diagnosis")
    page.page.click("#diagnosis button")
    assert "1 component · 1 loop" in page.settle().summary
    page.until("!document.querySelector('#diagnosis p')")


def test_a_mere_path_is_offered_a_second_lens_whose_cells_work_by_keyboard(dashboard, tmp_path):
    points = np.random.default_rng(0).random((800, 5)) * (4, 3, 1, 1, 1)
    np.save(tmp_path / "slab.npy", points)
    assert not dashboard.text("suggestion")
    dashboard.upload(tmp_path / "slab.npy").page.click("#suggestion button")
    assert dashboard.settle().query["lens"] == ["pca1", "pca2"]
    assert not dashboard.text("suggestion")

    dashboard.show_tab("cover").page.locator(".lanes button").last.focus()
    for key in ("Tab", "ArrowRight", "ArrowDown", "Enter"):
        dashboard.page.keyboard.press(key)
    pipeline = ml.pipeline(ml.read_table(tmp_path / "slab.npy"), ["pca1", "pca2"])
    rows = cell_rows(pipeline, [1, pipeline.settings.intervals[1] - 2])
    assert dashboard.settle().selected_count == rows.sum() > 0
