"""The colour and the cloud on which an upload opens."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from playwright.sync_api import expect

from mapperlab.core.analysis.rowsets import decode_rows
from mapperlab.core.output.colours import PALETTE
from support.groups import groups_frame
from support.research import open_table, press

ACROSS = "[...mapperlab.cloud.project(mapperlab.cloud.points.at).x]"


@pytest.fixture
def opened(dashboard, tmp_path):
    groups_frame().to_csv(tmp_path / "groups.csv", index=False)
    return dashboard.upload(tmp_path / "groups.csv")


def test_the_first_colour_outlasts_a_slider_and_can_be_cleared(opened):
    assert opened.query["color"] == ["label"]
    assert opened.text("color-reason") == "A likely outcome that was not in the distance."
    opened.drag("intervals", 0.3)
    assert opened.page.locator("#legend .swatch").count() == 20

    opened.page.click("#color .dash-dropdown-clear")
    opened.settle().drag("intervals", 0.5)
    assert "color" not in opened.query
    assert opened.text("legend").startswith("PCA 1")
    assert opened.text("color-input").strip() == "PCA 1"


def test_twenty_classes_are_painted_in_twenty_colours(opened):
    opened.type("intervals", 20).page.mouse.move(0, 0)
    picture = imread(io.BytesIO(opened.settle().page.screenshot()))[..., :3]
    places = map(opened.node_place, range(len(opened.nodes("node.id()"))))
    assert {to_hex(picture[int(y), int(x)]) for x, y in places} == set(PALETTE[:20])
    assert opened.page.locator("#legend").bounding_box()["height"] < 60


def test_a_lasso_on_the_embedding_outlasts_the_switch_and_a_link(opened, visit):
    assert "distances between groups mean little" in opened.text("cloud-caption")
    x = np.array(opened.wait_for_cloud().page.evaluate(ACROSS))
    middle = opened.page.locator("#cloud").bounding_box()["width"] / 2
    opened.shift_drag("cloud", [(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)])
    rows = decode_rows(opened.page.evaluate("mapperlab.selection.token"), len(x))
    assert rows[x < middle - 1].all()
    assert not rows[x > middle + 1].any()
    assert 100 < rows.sum() < 500

    press(opened, "Share")
    link = opened.page.locator("#share-link input")
    expect(link).to_have_value(re.compile("view="))
    recipient = visit(link.input_value()).wait_for_cloud()
    np.testing.assert_allclose(recipient.page.evaluate(ACROSS), x, atol=0.5)

    nodes = recipient.nodes("node.position()")
    press(recipient, "PCA")
    expect(recipient.page.locator("#cloud-projected")).to_have_attribute("aria-pressed", "true")
    assert recipient.text("cloud-caption").startswith("PCA of 30 columns")
    axes = "plot => plot._fullLayout.scene._scene.glplot.axes.labelEnable"
    assert recipient.page.eval_on_selector("#cloud .js-plotly-plot", axes) == [True] * 3
    assert (recipient.nodes("node.position()"), recipient.selected_count) == (nodes, rows.sum())


def test_the_dropped_rows_line_names_a_category_that_is_not_the_colour(dashboard, tmp_path):
    x = np.concatenate([np.linspace(0, 1, 90), 10.5 + np.arange(10)])
    frame = pd.DataFrame({"x": x, "cells": ["T"] * 80 + ["NK"] * 20})
    settings = {"scale": "none", "lens": "x", "intervals": 1, "radius": 0.1, "min_samples": 3}
    open_table(dashboard, tmp_path, frame, **settings)
    assert dashboard.text("dropped").endswith("including 50% of cells “NK”")
