"""Shift-click in the Rows panel, across rows that the browser never loaded."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mapperlab.core.analysis.rowsets import decode_rows, picking_columns
from support.research import open_table

ROWS = 1000


@pytest.fixture
def table(dashboard, tmp_path):
    open_table(dashboard, tmp_path, pd.DataFrame({"x": np.arange(ROWS)[::-1] / 2}), columns="x")
    dashboard.show_tab("rows").page.wait_for_selector(".ag-cell[col-id='column:x']")
    return dashboard.settle()


def cell(table, line):
    return table.page.locator(f".ag-row[row-index='{line}'] .ag-cell[col-id='column:x']")


def click_then_shift_click(table, first, last):
    """`last` is near the end of the list. Gives the selection's token."""
    cell(table, first).click()
    table.settle().page.mouse.wheel(0, 100_000)
    expect(cell(table, last)).not_to_be_empty()
    cell(table, last).click(modifiers=["Shift"])
    return table.settle().page.evaluate("mapperlab.selection.token")


def rows_of(token):
    return np.flatnonzero(decode_rows(token, ROWS)).tolist()


def test_every_row_between_the_two_is_selected(table):
    assert rows_of(click_then_shift_click(table, 0, ROWS - 1)) == list(range(ROWS))


def test_a_range_follows_the_list_and_remembers_the_column_that_ordered_it(table):
    table.page.evaluate("mapperlab.select({rows: Array.from({length: 500}, (_, i) => 2 * i)})")
    expect(table.page.locator("#rows-count")).to_have_text("500 rows")
    table.page.click(".ag-header-cell[col-id='column:x'] .ag-header-cell-text")
    expect(cell(table, 0)).to_have_text("0.5")
    token = click_then_shift_click(table.settle(), 2, 498)
    assert rows_of(token) == list(range(2, 996, 2))
    assert picking_columns(token) == {"x"}


def test_a_range_does_not_start_from_a_place_in_another_order(table):
    cell(table, 0).click()
    table.settle().page.click(".ag-header-cell[col-id='column:x'] .ag-header-cell-text")
    expect(cell(table, 0)).to_have_text("0")
    cell(table, 3).click(modifiers=["Shift"])
    assert rows_of(table.settle().page.evaluate("mapperlab.selection.token")) == [0, ROWS - 4]
