"""Reading what nodes hold: players by name, news by title and word, and digits as images."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.datasets import load_digits

import mapperlab as ml
from support.research import export, open_table

MARKUP = "<img src=x><b>bold</b>"


def hover(dashboard, node):
    dashboard.page.mouse.move(*dashboard.node_place(node), steps=10)
    return dashboard.settle().page.locator("#tooltip")


def hover_point(dashboard):
    """Point at the cloud's leftmost point, and give its row."""
    x, y, row = dashboard.wait_for_cloud().page.evaluate(
        """() => {
          const { cloud } = mapperlab, { x, y } = cloud.project(cloud.points.at);
          const { left, top } = cloud.stage().getBoundingClientRect();
          const at = x.indexOf(Math.min(...x));
          return [left + x[at], top + y[at], cloud.points.rows[at]];
        }"""
    )
    dashboard.page.mouse.move(x - 2, y)
    dashboard.settle()
    return row


def pixels(image):
    address = image.get_attribute("src")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))


def purest_node(graph, wanted):
    return int(np.argmax([wanted[rows].sum() - 3 * (~wanted[rows]).sum() for rows in graph.nodes]))


def test_news_is_read_by_titles_and_words(dashboard, shared_data):
    path, page = shared_data / "studies/news.parquet", dashboard.page
    graph = ml.mapper(path)
    titles, bodies, topics = map(graph.pipeline.table.cells, ("title", "body", "topic"))
    lines = [" ".join(title.split())[:80] for title in titles]
    node = purest_node(graph, np.array(topics) == "Sports")
    rows = graph.nodes[node]

    row = hover_point(dashboard.upload(path))
    assert dashboard.text("tooltip")[:80] == lines[row]
    dashboard.click_node(node).show_tab("rows")
    page.locator(".ag-row[row-index='2'] [col-id='column:body']").hover()
    expect(page.locator("#row-reader p")).to_have_text([titles[rows[2]], bodies[rows[2]]])

    dashboard.show_tab("selection")
    expect(page.locator("#explanation")).to_contain_text("embedding's 384 coordinates are left out")
    expect(page.locator("#explanation [scope=row]")).to_have_text(["topic"])
    best = ml.explain(graph, rows).words[0]
    assert best.word in page.locator(".wording .side-0 b").all_inner_texts()
    *named, more = hover(dashboard, node).locator("li").all_inner_texts()
    assert {name[:80] for name in named} < {lines[row] for row in rows}
    assert more == f"and {len(rows) - 5} more"


def test_digits_are_seen_as_images(dashboard, tmp_path):
    digits, page = load_digits(as_frame=True), dashboard.page
    grey = digits.images * 255 / 16
    graph = ml.mapper(digits.frame)
    node = purest_node(graph, digits.target.to_numpy() == 3)
    rows = graph.nodes[node]
    mean = pytest.approx(grey[rows].mean(axis=0), abs=0.51)

    row = hover_point(open_table(dashboard, tmp_path, digits.frame))
    assert pixels(page.locator("#tooltip img")) == pytest.approx(grey[row], abs=0.51)
    dashboard.click_node(node).show_tab("selection")
    assert pixels(page.locator(".mean-images img").first) == mean
    dashboard.show_tab("rows")
    thumbnail = page.locator(".ag-row[row-index='1'] img")
    assert pixels(thumbnail) == pytest.approx(grey[rows[1]], abs=0.51)
    assert pixels(hover(dashboard, node).locator("img")) == mean

    expect(dashboard.type("image", "none").page.locator(".pixels:visible")).to_have_count(0)
    assert "takes 81 columns" in dashboard.type("image", "9x9").text("message")
    assert pixels(dashboard.type("image", "4x16").page.locator("#row-reader img")).shape == (4, 16)


def test_names_and_words_stay_text_on_the_page_and_in_its_export(dashboard, tmp_path):
    long = f"{MARKUP} {'and so on ' * 500}end"
    frame = pd.DataFrame({"name": [f"{MARKUP}{n}" for n in range(40)], "x": np.arange(40) / 2})
    frame[MARKUP] = [f"{n} {long}" if n < 3 else f"other note {n}" for n in range(40)]
    frame.loc[3:, "x"] += 100
    open_table(dashboard, tmp_path, frame, columns="x", lens="x", intervals=2, radius=1)
    page, names = dashboard.page, frame.name[:3].tolist()
    expect(hover(dashboard, 0).locator("li")).to_have_text(names)
    dashboard.click_node(0).show_tab("selection")
    expect(page.locator(".wording h3").last).to_contain_text(f"Words in {MARKUP}")
    dashboard.show_tab("rows")
    expect(page.locator("#row-reader p")).to_have_text(f"0 {long}")
    expect(page.locator("img[src=x]")).to_have_count(0)

    page.goto(export(dashboard, "Page with names and images", tmp_path).as_uri())
    page.hover("#node-0")
    assert page.inner_text("#tip").splitlines()[-3:] == names
