"""Survival on the page."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import mapperlab as ml
from support import research


def test_a_recognised_outcome_gives_curves(dashboard, shared_data, tmp_path):
    expect(dashboard.show_tab("selection").page.locator("#survival")).to_be_hidden()
    path = shared_data / "studies/gbsg2.csv"
    page = research.select_range(dashboard.upload(path), "pnodes", "low", 4).page
    expect(research.line_of(dashboard, "time")).to_contain_text("log-rank")
    expect(page.locator("#explanation")).to_contain_text("the event if cens is true")

    research.press(dashboard, "Survival")
    frame = pd.read_csv(path)
    expect(page.locator(".gist")).to_have_text(ml.survival(frame, frame.pnodes >= 4).summary)
    figure = research.export(dashboard, "Survival curves, SVG", tmp_path)
    assert "Event: cens is true" in figure.read_text("utf-8")

    research.press(dashboard, "false is the event")
    swapped = ml.survival(frame, frame.pnodes >= 4, event_value=False).summary
    expect(page.locator(".gist")).to_have_text(swapped)
    page.reload()
    expect(page.locator(".gist")).to_have_text(swapped)
    research.enter(research.press(dashboard, "true is the event"), "group-name", "Many nodes")
    expect(page.locator(".gist")).to_contain_text("of Many nodes against the rest")


def test_an_outcome_can_be_chosen_and_its_codes_are_never_guessed(dashboard, tmp_path):
    random = np.random.default_rng(0)
    x, w = random.normal(size=(2, 120))
    span, end = random.exponential(np.exp(x)).round(2), random.integers(1, 3, 120)
    frame = pd.DataFrame({"x": x, "w": w, "arm": end[::-1], "span": span, "<i>end</i>": end})
    research.open_table(dashboard, tmp_path, frame, columns=["x", "w"]).show_tab("selection")
    page = dashboard.page
    for name, low in (("<b>wide</b>", 1), ("middle", 0), ("all", -9)):
        research.enter(research.select_range(dashboard, "x", "low", low), "group-name", name)
    expect(page.locator("#survival")).to_be_hidden()
    research.compare(dashboard, "<b>wide</b>", "all")
    research.press(dashboard, "Compare survival")
    page.get_by_label("The time column").select_option("span")
    dashboard.settle().page.get_by_label("The event column").select_option("<i>end</i>")
    expect(page.locator(".gist")).to_contain_text("Which value of <i>end</i> means")
    expect(page.get_by_label("The time column")).to_have_value("span")
    expect(page.get_by_label("The event column")).to_have_value("<i>end</i>")

    research.press(dashboard, "2 is the event")
    found = ml.survival(frame, x >= 1, None, "span", "<i>end</i>", event_value=2)
    expect(page.locator(".gist")).to_contain_text("of <b>wide</b> against the rest of all is")
    expect(page.locator(".gist")).to_contain_text(found.p_text)
    research.press(dashboard, "Survival")
    expect(research.line_of(dashboard, "span")).to_contain_text("log-rank")
