"""Groups, features and categories, named on the graph and in its figures."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mapperlab.core.output.colours import PALETTE
from support.dashboard import CY
from support.servers import serving

MARKUP = "<img src=x> & <b>"
_BOXES = """[...document.querySelectorAll('#graph-labels .label')].map((label) => {
    const { left, top, right, bottom } = label.firstChild.getBoundingClientRect();
    const lines = [...label.querySelectorAll('text')].map((text) => text.textContent);
    return [lines.join(' '), left, top, right, bottom];
})"""


def names_on_screen(dashboard):
    """Also checks that each label is on the stage, and clear of the others and of the nodes."""
    labels = dashboard.settle().page.evaluate(_BOXES)
    stage = dashboard.page.locator("#graph").bounding_box()
    corner = stage["x"], stage["y"]
    boxes = [np.reshape(label[1:], (2, 2)) - corner for label in labels]
    places = np.array(dashboard.nodes("Object.values(node.renderedPosition())"))
    radii = np.array(dashboard.nodes("node.renderedWidth() / 2"))
    for low, high in boxes:
        assert (low >= 0).all()
        assert (high <= (stage["width"], stage["height"])).all()
        assert (np.hypot(*(places - places.clip(low, high)).T) >= radii).all()
    for a, b in combinations(boxes, 2):
        assert ((a[1] <= b[0]) | (b[1] <= a[0])).any()
    return {label[0] for label in labels}


def exported(dashboard, entry):
    dashboard.page.click("#export summary")
    with dashboard.page.expect_download() as started:
        dashboard.page.locator("#export .entry", has_text=entry).click()
    return started.value.path().read_bytes()


def words_in_figure(dashboard):
    texts = ElementTree.fromstring(exported(dashboard, "Figure, SVG")).findall(
        ".//*[@id='labels']/{*}text"
    )
    return " ".join(text.text for text in texts)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_from_the_basketball_table_to_a_labelled_figure(visit, server, shared_data, scheme):
    dashboard = visit(server.url, color_scheme=scheme)
    page = dashboard.upload(shared_data / "papers/nba_2010_11.csv").page
    assert {"C", "PG"} <= names_on_screen(dashboard) <= {"C", "PF", "SF", "SG", "PG"}

    dashboard.show_tab("selection").page.get_by_role("button", name="Save communities").click()
    dashboard.settle().choose("color", "Saved groups")
    names = set(page.evaluate("mapperlab.groups.map((group) => group.name)"))
    assert any("high assists" in name for name in names)
    assert any("high rebounds" in name for name in names)
    assert names_on_screen(dashboard) == names
    expect(page.locator("#graph-outlines path")).to_have_count(len(names))
    assert set(page.locator("#legend .swatch").all_inner_texts()) == names

    figure = words_in_figure(dashboard)
    assert all(name in figure for name in names)
    assert exported(dashboard, "Figure, PDF").startswith(b"%PDF")
    assert exported(dashboard, "Figure, PNG").startswith(b"\x89PNG")
    assert b'<g id="outlines"' in exported(dashboard, "Interactive page")


@pytest.fixture
def trees_file(tmp_path):
    centres = np.repeat([(0, 0), (12, 0), (0, 12)], 100, axis=0)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)) + centres, columns=[*"uv"])
    frame["species"] = np.repeat(["ash", "birch", MARKUP], 100)
    frame.to_csv(tmp_path / "trees.csv", index=False)
    return tmp_path / "trees.csv"


def test_a_group_is_offered_a_name_and_keeps_its_label_everywhere(dashboard, trees_file, visit):
    trees = dashboard.upload(trees_file)
    page = trees.page
    assert names_on_screen(trees) == {"ash", "birch", MARKUP}
    trees.show_tab("selection").page.locator("#legend .swatch", has_text=MARKUP).click()
    expect(page.locator("#group-name")).to_have_attribute("placeholder", MARKUP)
    page.click("#save-group")
    assert names_on_screen(trees.settle().choose("labels", "Saved groups")) == {MARKUP}
    assert names_on_screen(trees.drag("intervals", 0.4)) == {MARKUP}

    trees.choose("color", "Saved groups").page.keyboard.press("Escape")
    page.locator("#legend .swatch", has_text=MARKUP).click()
    assert trees.settle().selected_count == 100
    page.click("#share")
    link = page.get_by_label("Link to this view")
    expect(link).not_to_be_empty()
    other = visit(link.input_value())
    assert names_on_screen(other) == {MARKUP}
    assert other.page.locator("#legend .swatch").all_inner_texts() == [MARKUP, "in none"]
    assert words_in_figure(other) == MARKUP

    def width():
        _, left, _, right, _ = other.page.evaluate(_BOXES)[0]
        return right - left

    before = width()
    other.page.evaluate(f"void {CY}.zoom(3 * {CY}.zoom())")
    assert width() == pytest.approx(before, abs=1)
    assert names_on_screen(other.choose("labels", "None")) == set()


def test_features_that_beat_noise_colour_and_label_the_graph(visit, trees_file, tmp_path):
    with serving(tmp_path / "data", noise_test=True) as server:
        trees = visit(server.url).upload(trees_file)
        trees.choose("color", "Features that beat noise").until("mapperlab.verdict")
        names = {f"Component {number}" for number in (1, 2, 3)}
        assert names_on_screen(trees) == names
        assert set(trees.page.locator("#legend .swatch").all_inner_texts()) == names
        assert sorted(words_in_figure(trees).split()) == sorted(" ".join(names).split())


def test_groups_colour_the_thumbnails_and_are_not_sent_with_each_step(dashboard, trees_file):
    page = dashboard.upload(trees_file).show_tab("selection").page
    page.get_by_role("button", name="Save communities").click()
    colours = dashboard.settle().choose("color", "Saved groups").text("legend")
    with page.expect_request("**/channels/view") as sent:
        dashboard.type("intervals", 7)
    assert "groups" not in sent.value.post_data_json
    assert dashboard.text("legend") == colours

    def has_views(response):
        return response.url.endswith("channels/views") and response.json().get("views")

    with page.expect_response(has_views) as answer:
        dashboard.show_tab("views")
    assert PALETTE[0] in str(answer.value.json()["views"][0]["drawing"])
