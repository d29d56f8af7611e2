"""Arrows follow a series round its loop, and a range of time lights its rows."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

PAINTED_AT = """([x, y]) => {
  const canvas = document.getElementById("graph-arrows");
  const box = canvas.getBoundingClientRect();
  const at = [x - box.left, y - box.top].map((pixels) => pixels * devicePixelRatio);
  return canvas.getContext("2d").getImageData(...at, 1, 1).data[3] > 0;
}"""


def arrows(dashboard):
    dashboard.until("mapperlab.time.arrows.length && document.getElementById('graph-arrows')")
    return dashboard.settle().page.evaluate("mapperlab.time.arrows")


def test_the_arrows_lead_round_the_year_of_el_nino(dashboard, shared_data):
    page = dashboard.upload(shared_data / "studies/elnino.csv").page
    expect(page.locator("#time-key")).to_be_hidden()
    page.get_by_role("button", name="Map windows of 12 rows").click()
    shown = arrows(dashboard.settle())
    expect(page.locator("#time-key")).to_contain_text("in the order of 'date'")

    graph = page.request.get(page.url.replace("/?", "/export/graph.json?")).json()
    # Row 0 is a January, so a row's month is an angle round the year.
    seasons = [np.exp(2j * np.pi * np.array(node["rows"]) / 12).sum() for node in graph["nodes"]]
    months = {(a, b): np.angle(seasons[b] / seasons[a]) * 6 / np.pi for a, b in shown}
    assert all(0 < step < 2.5 for step in months.values())
    widths = page.evaluate("mapperlab.time.widths")
    widest = {a: b for _, (a, b) in sorted(zip(widths, shown, strict=True))}
    path = [shown[np.argmax(widths)][0]]
    while widest[path[-1]] not in path:
        path.append(widest[path[-1]])
    loop = path[path.index(widest[path[-1]]) :]
    assert round(sum(months[node, widest[node]] for node in loop)) == 12
    for node in loop:
        ends = [dashboard.node_place(node), dashboard.node_place(widest[node])]
        assert page.evaluate(PAINTED_AT, np.mean(ends, axis=0).tolist())

    page.click("#export summary")
    with page.expect_download() as download:
        page.get_by_role("button", name="Figure, SVG").click()
    figure = download.value.path().read_text("utf-8")
    assert re.search('<g id="arrows".*?</g>', figure, re.DOTALL)[0].count("<path") == len(shown)


def test_a_range_of_time_is_the_selection_and_arrows_can_be_hidden(dashboard, tmp_path):
    random = np.random.default_rng(0)
    days = np.tile(np.arange(12), 40)
    turns = np.exp(2j * np.pi * (days / 12 + np.repeat(random.random(40), 12)))
    frame = pd.DataFrame({"x": turns.real, "y": turns.imag}) + random.normal(0, 0.03, (480, 2))
    frame["patient"] = np.repeat([f"p{n}" for n in range(40)], 12)
    frame["<b>seen</b>"] = np.datetime64("2020-01-01") + days
    frame.sample(frac=1, random_state=0).to_csv(tmp_path / "visits.csv", index=False)
    page = dashboard.upload(tmp_path / "visits.csv").page
    shown = arrows(dashboard)
    expect(page.locator("#time-key")).to_contain_text("'<b>seen</b>', within each 'patient'")

    dashboard.show_tab("selection")
    expect(page.locator("#time-span")).to_have_text("2020-01-01 to 2020-01-12")
    for _ in range(9):
        page.get_by_role("slider", name="End of the range").press("ArrowLeft")
    expect(page.locator("#time-span")).to_have_text("2020-01-01 to 2020-01-03")
    assert dashboard.settle().selected_count == 120
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.locator("#time-span")).to_have_text("2020-01-01 to 2020-01-12")

    page.locator("#time-key").get_by_role("button", name="Hide").click()
    expect(page.locator("#graph-arrows")).to_have_count(0)
    page.get_by_role("button", name="Show arrows").click()
    assert arrows(dashboard) == shown

    radius = dashboard.type("radius", 0.77).query["radius"]
    dashboard.choose("order-by", "x").page.keyboard.press("Escape")
    assert (dashboard.settle().query["order_by"], dashboard.query["radius"]) == (["x"], radius)
    expect(page.locator("#time-note")).to_contain_text("The graph is built on 'x'")


def test_a_table_without_a_time_shows_nothing_of_it(dashboard):
    dashboard.show_tab("selection")
    for part in ("#time-tools", "#time-key", "#graph-arrows"):
        expect(dashboard.page.locator(part)).to_be_hidden()
    dashboard.unfold("order-by")
    expect(dashboard.page.locator("#order-by")).to_be_hidden()
    expect(dashboard.type("window", 3).page.locator("#order-by")).to_be_visible()
