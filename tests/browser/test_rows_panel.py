"""The table of rows: paged and sorted on the server, and a way to select."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from support.research import enter, open_table, press

MARKUP = "<b>a.b</b>"


@pytest.fixture
def table(dashboard, tmp_path):
    values = np.random.default_rng(0).normal(size=(1000, 120)).round(3)
    frame = pd.DataFrame(values).add_prefix("g")
    frame.insert(0, MARKUP, np.where(np.arange(1000) % 2, MARKUP, "plain"))
    frame.insert(0, "x", np.arange(1000) / 2)
    frame.insert(0, "sample", [f"s{row}" for row in range(1000)])
    open_table(
        dashboard, tmp_path, frame, columns="x", lens="x", intervals=4, overlap=0.2, radius=1
    )
    dashboard.show_tab("rows").page.wait_for_selector(".ag-cell[col-id='column:x']")
    dashboard.frame = frame
    return dashboard.settle()


def cell(table, line, column="column:sample"):
    return table.page.locator(f".ag-row[row-index='{line}'] .ag-cell[col-id='{column}']")


def sort_by(table, name):
    table.page.locator(f".ag-header-cell[col-id='column:{name}'] .ag-header-cell-text").click()


def test_rows_beyond_the_first_block_are_sorted_and_scrolled_to(table):
    expect(table.page.locator("#rows-count")).to_have_text("1,000 rows")
    expect(table.page.locator(".ag-header")).to_contain_text(MARKUP)
    expect(table.page.get_by_role("gridcell", name=MARKUP).first).to_have_text(MARKUP)
    expect(cell(table, 0, "line")).to_have_text("2")
    order = table.frame.sort_values("g0", kind="stable")["sample"].tolist()
    sort_by(table, "g0")
    expect(cell(table, 0)).to_have_text(order[0])
    cell(table, 3).hover()
    table.page.mouse.wheel(0, 100_000)
    expect(cell(table, 999)).to_have_text(order[-1])

    press(table, "Later columns")
    expect(table.page.locator("#columns-count")).to_have_text("51–100 of 122")
    expect(cell(table, 999)).to_have_text(order[-1])
    enter(table, "rows-search", "g119")
    value = table.frame.set_index("sample").g119[order[-1]]
    expect(cell(table, 999, "column:g119")).to_have_text(str(value))


def test_it_lists_the_selection_and_selects_by_mouse_and_keyboard(table):
    count = table.click_node(3).selected_count
    expect(table.page.locator("#rows-count")).to_have_text(f"{count} rows")
    expect(cell(table, 0)).to_have_text(f"s{1000 - count}")

    cell(table, 1).click()
    assert table.settle().selected_count == 1
    cell(table, 4).click(modifiers=["Shift"])
    assert table.settle().selected_count == 4
    cell(table, 2, "selected").click()
    assert table.settle().selected_count == 3
    expect(cell(table, 2, "selected").locator("input")).not_to_be_checked()
    expect(cell(table, 3, "selected").locator("input")).to_be_checked()
    table.page.keyboard.press("ArrowDown")
    table.page.keyboard.press("Space")
    assert table.settle().selected_count == 2
    expect(table.page.locator("#rows-count")).to_have_text(f"{count} rows")

    press(table, "Selected rows")
    expect(table.page.locator("#rows-count")).to_have_text("2 rows")
    table.page.keyboard.press("Escape")
    expect(table.page.locator("#rows-count")).to_have_text("1,000 rows")


def test_another_table_starts_unsorted(table):
    sort_by(table, "g0")
    table.page.click("#example summary")
    table.page.locator("#example .entry").first.click()
    expect(table.page.locator("#rows-count")).to_have_text("2,000 rows")
    expect(cell(table, 0, "label")).to_have_text("row 0")
    assert table.settle().text("message") == ""
