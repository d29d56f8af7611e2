import numpy as np
import pytest
from playwright.sync_api import expect

from support.tables import as_lines, noise


@pytest.fixture
def opened(dashboard, tmp_path):
    """Uploads rows, and shows the Columns panel."""

    def open_rows(rows, separator=","):
        (tmp_path / "table.csv").write_text(as_lines(rows, separator))
        return dashboard.upload(tmp_path / "table.csv").show_tab("columns").page

    return open_rows


def row_of(page, name):
    return page.locator(
        "#columns-list tr", has=page.get_by_role("rowheader", name=name, exact=True)
    )


def test_columns_are_described_and_their_kinds_changed(dashboard, opened):
    rows = [[n + 1, *xy, n % 3, "ab"[n % 2]] for n, xy in enumerate(noise(60, 2).tolist())]
    rows[4][1] = "oops"
    page = opened([["id", "mass", "<b>size</b>", "dose", "side"], *rows], ";")
    expect(page.locator("#columns-reading")).to_contain_text("60 rows, 5 columns")
    expect(page.locator("#columns-reading")).to_contain_text("'oops', first in line 6")
    expect(page.locator("#reading-separator option:checked")).to_have_text("Auto: semicolon")
    expect(row_of(page, "mass").locator(".missing")).to_have_text("1")
    expect(page.get_by_label("Kind of id")).to_have_value("id")
    expect(page.get_by_label("Use <b>size</b>")).to_be_checked()
    expect(page.get_by_label("Use dose")).not_to_be_checked()
    expect(page.get_by_alt_text("Histogram of mass")).to_have_js_property("naturalWidth", 100)

    page.get_by_label("Kind of dose").select_option("category")
    expect(row_of(page, "dose")).to_contain_text("3 values")
    assert dashboard.settle().query["kind"] == ["dose=category"]

    page.get_by_label("Kind of side").select_option("number")
    expect(page.locator("#message")).to_contain_text("holds no numbers")
    expect(page.get_by_label("Kind of side")).to_have_value("category")


def test_search_and_ranges_among_twenty_thousand_columns(dashboard, opened):
    page = opened([[f"g{n}" for n in range(20_000)], *noise(30, 20_000).tolist()])
    expect(page.locator("#columns-pager")).to_contain_text("1–20 of 20,000")
    page.get_by_text("Untick all found").click()
    page.fill("#columns-search", "g100..g5099")
    expect(page.locator("#columns-pager")).to_contain_text("of 5,000")
    page.get_by_text("Tick all found", exact=True).click()
    expect(page.locator("#columns-pending")).to_contain_text("Use 5,000 columns")

    page.get_by_label("Use g119", exact=True).click()
    expect(page.locator("#columns-pending")).to_contain_text("Use 4,999 columns")
    expect(page.get_by_label("Use g119", exact=True)).to_be_in_viewport()
    expect(page.get_by_label("Use g119", exact=True)).to_be_focused()
    page.get_by_label("Use g100", exact=True).click()
    page.get_by_label("Next columns").click()
    page.get_by_label("Use g124", exact=True).click(modifiers=["Shift"])
    page.get_by_text("Use 4,975 columns").click()
    expect(page.locator("#columns-pending")).to_contain_text("4,975 in use")
    assert dashboard.settle().query["columns"] == ["g125..g5099"]


def test_genes_in_rows_are_transposed(dashboard, opened):
    genes = [[f"g{n}", *row] for n, row in enumerate(noise(50, 30).tolist())]
    page = opened([["gene", *(f"s{n}" for n in range(30))], *genes])
    page.select_option("#reading-transpose", "yes")
    expect(page.locator("#columns-reading")).to_contain_text("30 rows, 51 columns")
    assert "of 30 rows" in dashboard.settle().summary


def test_a_file_that_cannot_be_read_yet_gets_its_overrides(dashboard, opened):
    thousands = np.random.default_rng(0).uniform(1, 9, (40, 2))
    page = opened([["a", "b"], *([f"{value:.3f}" for value in row] for row in thousands)], ";")
    expect(page.locator("#message")).to_contain_text("decimal mark")
    page.select_option("#reading-decimal", "comma")
    expect(row_of(page, "a")).to_contain_text(f"{thousands[:, 0].min() * 1000:,.0f} to")
    assert "of 40 rows" in dashboard.settle().summary

    page.select_option("#reading-separator", "semicolon")
    query = dashboard.settle().query
    assert (query["separator"], query["decimal"]) == (["semicolon"], ["comma"])
    expect(page.locator("#message")).to_be_empty()
