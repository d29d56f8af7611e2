"""Windows are one click away for a series, and a chosen transform is shown and can be refused."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect


def test_a_series_shows_its_cycle_after_one_click(dashboard, shared_data):
    before = dashboard.upload(shared_data / "studies/elnino.csv").summary
    offer = dashboard.page.get_by_role("button", name="Map windows of 12 rows")
    offer.click()
    after = dashboard.settle().summary
    assert "1 component · 1 loop · 721 of 732 rows" in after
    expect(offer).to_have_count(0)
    expect(dashboard.page.get_by_role("button", name="11 with no full window")).to_be_visible()
    assert dashboard.open(dashboard.page.url).summary == after
    assert dashboard.type("window", 1).summary.endswith(before.rpartition("·")[2])
    offer.click()
    assert dashboard.settle().summary == after


def test_a_skewed_column_is_logged_with_a_reason(dashboard, tmp_path):
    values = np.random.default_rng(0).normal(size=(300, 3))
    frame = pd.DataFrame(values, columns=["income", "slope", "mass"])
    frame.assign(income=np.exp(frame["income"] + 9)).to_csv(tmp_path / "homes.csv", index=False)
    dashboard.upload(tmp_path / "homes.csv").unfold("transform")
    page = dashboard.page
    expect(page.locator("#transform-reason")).to_contain_text("large values of 'income'")
    expect(page.locator(".provenance")).to_contain_text("logarithms of income")
    expect(page.locator("#variable-columns")).to_be_hidden()
    dashboard.choose("transform", "None")
    expect(page.locator(".provenance")).not_to_contain_text("logarithms")
    expect(page.locator("#transform-columns")).to_be_hidden()
    dashboard.choose("transform", "Logarithm").choose("color", "income")
    assert dashboard.query["transform_columns"] == ["income"]
    expect(page.locator("#legend")).to_contain_text("untransformed")
    page.locator("#transform-columns").scroll_into_view_if_needed()


def test_a_question_about_a_step_is_answered_with_the_step_still_on(dashboard, tmp_path):
    values = np.random.default_rng(0).normal([0, 9], size=(60, 2))
    days = np.datetime64("2020-01-01") + np.arange(60) // 2
    frame = pd.DataFrame(values, columns=["slope", "mass"]).assign(date=days)
    frame.to_csv(tmp_path / "twice.csv", index=False)
    dashboard.upload(tmp_path / "twice.csv").choose("transform", "Logarithm")
    dashboard.page.get_by_role("button", name="Transform only the other columns").click()
    query = dashboard.settle().query
    assert (query["transform"], query["transform_columns"]) == (["log"], ["mass"])
    dashboard.type("window", 3).page.get_by_role("button", name="Keep rows of one time").click()
    assert "58 of 60 rows" in dashboard.settle().summary
