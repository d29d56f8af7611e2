"""Extending, explaining, keeping and re-mapping a selection."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from support.line import LINE_SETTINGS, X
from support.research import compare, enter, export, groups, line_of, open_table, press

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def line(dashboard, tmp_path):
    """Node 0 holds rows 0 to 6, and node 1 rows 3 to 9."""
    frame = pd.DataFrame({"x": X, "size": X**2, MARKUP: [MARKUP] * 5 + ["b"] * 5})
    return open_table(dashboard, tmp_path, frame, **LINE_SETTINGS).show_tab("selection")


@pytest.fixture
def chains(dashboard, tmp_path):
    """Two chains of six nodes, each over 60 rows."""
    x = np.r_[np.arange(60), np.arange(60)]
    frame = pd.DataFrame({"sample": [f"s{row}" for row in range(120)], "x": x})
    frame["y"] = np.repeat([0, 100], 60)
    settings = LINE_SETTINGS | {"columns": ["x", "y"], "intervals": 6, "overlap": 0.25}
    return open_table(dashboard, tmp_path, frame, **settings).show_tab("selection")


def gist(dashboard):
    return dashboard.page.locator(".gist")


def test_a_node_is_summarised_against_the_rest(line):
    line.click_node(0)
    expect(gist(line)).to_contain_text("the selection (7 rows) and the rest (3 rows)")
    expect(line_of(line, "x").locator("td.number")).to_contain_text(["3", "8"])
    first, second = line.nodes("node.numericStyle('opacity')")
    assert first == 1 > second
    expect(line.page.locator(".circular [scope=row]")).to_have_text(["x"])
    expect(line_of(line, MARKUP).locator(".axis span")).to_have_text([MARKUP, "b"])

    press(line, "size")
    assert line.query["color"] == ["column:size"]
    press(line, "What should I colour by?")
    expect(gist(line)).to_contain_text("follow the graph")


def test_overlapping_nodes_count_each_row_once(line, tmp_path):
    line.click_node(0).click_node(1, shift=True)
    assert line.text("selection").startswith("10 rows selected")
    expect(gist(line)).to_contain_text("nothing to compare")
    line.show_tab("rows")
    expect(line.page.locator("#rows-count")).to_have_text("10 rows")
    assert pd.read_csv(export(line, "Selected rows, CSV", tmp_path)).x.tolist() == X.tolist()


def test_tools_extend_the_selection(chains):
    assert enter(chains, "row-search", "S2").selected_count == 1
    assert press(chains, "Neighbours").selected_count == 13
    assert press(chains, "Neighbours").selected_count == 22
    assert press(chains, "Component").selected_count == 60
    enter(chains, "row-search", "s2, s25")
    assert press(chains, "Path").selected_count == 14
    assert press(chains, "Invert").selected_count == 106
    enter(chains, "row-search", "s2")
    assert 13 < press(chains, "Community").selected_count < 60

    press(enter(chains, "row-search", "s2, s62"), "Path")
    assert "different components" in chains.text("message")
    assert chains.selected_count == 2


def test_ranges_select_and_narrow(chains):
    def choose(column, low, high):
        chains.page.click("#range-column")
        chains.page.get_by_role("option", name=column, exact=True).click()
        chains.page.fill("#range-low", low)
        chains.page.fill("#range-high", high)

    choose("x", "10", "19")
    expect(chains.page.locator("#range-high")).to_have_attribute("placeholder", "To 59")
    assert press(chains, "Select").selected_count == 20
    choose("y", "50", "")
    assert press(chains, "Narrow").selected_count == 10


def test_groups_outlive_settings_and_visits_and_travel_with_a_link(line, visit):
    enter(line.click_node(0), "group-name", MARKUP)
    enter(line.click_node(1), "group-name", "")
    offered = line.page.evaluate("mapperlab.groups[1].name")
    compare(line, MARKUP, offered)
    expect(line.page.locator("#explanation")).to_contain_text("4 rows in common")
    line.page.get_by_label(f"Rename {offered}").fill("high")
    line.page.keyboard.press("Enter")
    expect(gist(line)).to_contain_text(f"{MARKUP} (3 rows) and high (3 rows)")

    line.page.click("#share")
    link = line.page.get_by_label("Link to this view")
    expect(link).not_to_be_empty()
    recipient = visit(link.input_value())
    expect(gist(recipient)).to_contain_text(f"{MARKUP} (3 rows) and high (3 rows)")
    assert groups(press(recipient, "Delete high")) == {MARKUP: 7}

    line.open(line.page.url.replace("intervals=2", "intervals=3")).show_tab("selection")
    assert groups(line) == {MARKUP: 7, "high": 7}
    line.page.get_by_title("Select high").click()
    assert line.settle().selected_count == 7
    assert "already a group" in enter(line, "group-name", "high").text("groups-note")
    assert groups(press(press(line, "Delete high"), "Undo")) == {MARKUP: 7, "high": 7}


def test_communities_become_groups_once(chains):
    saved = groups(press(chains, "Save communities"))
    assert [name.partition(",")[0] for name in sorted(saved)] == ["y 0", "y 0", "y 100", "y 100"]
    assert groups(press(chains, "Save communities")) == saved
    assert groups(press(chains, "Delete all")) == {}


def test_a_selection_is_mapped_by_itself_and_leads_back(chains):
    before = chains.summary
    press(enter(chains, "row-search", "s70"), "Component")
    press(chains, "Map the selection by itself").settle()
    assert chains.summary.endswith("of 60 rows")
    expect(chains.page.locator("#subset-note")).to_contain_text("60 of 120 rows")
    enter(enter(chains, "row-search", "s61, s62, s3"), "group-name", "found inside")

    press(chains, "← Back").settle()
    assert (chains.summary, chains.selected_count) == (before, 60)
    expect(chains.page.locator("#subset-note")).to_be_hidden()
    chains.page.get_by_title("Select found inside").click()
    chains.settle().show_tab("rows")
    expect(chains.page.locator(".ag-cell[col-id='column:sample']")).to_have_text(["s61", "s62"])


def test_a_column_that_picked_the_rows_is_circular_also_in_their_group(line):
    circular = line.page.locator("#explanation .circular [scope=row]")
    line.choose("color", MARKUP).page.click("#legend .swatch >> nth=0")
    expect(circular).to_have_text(["x", MARKUP])
    enter(line.settle(), "group-name", "By legend")
    line.click_node(1)
    expect(gist(line)).to_contain_text("the selection (7 rows)")
    expect(circular).to_contain_text([MARKUP])
    line.choose("color", "x").click_node(0)
    expect(circular).to_have_text(["x"])
    compare(line, "By legend", "the rest")
    expect(circular).to_have_text(["x", MARKUP])
