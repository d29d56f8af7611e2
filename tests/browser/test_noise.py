"""The verdict against noise on the real page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from support.servers import serving

TORUS = "?data=torus&cover=uniform&intervals=15&overlap=0.45&radius=1&min_samples=1"
CIRCLE = "?data=circle"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), noise_test=True) as running:
        yield running


def outlined(page):
    return sum(page.nodes("Boolean(node.scratch('outlines')?.shape)"))


def test_the_verdict_arrives_outlines_its_loop_and_goes_with_its_graph(visit, server):
    page = visit(server.url + CIRCLE)
    verdict = page.page.locator("#noise-verdict")
    expect(verdict).to_contain_text("1 loop beats noise.")
    assert outlined(page) > 3
    page.page.click("#noise-outline")
    assert outlined(page) == 0
    page.page.click("#noise-outline")

    page.show_tab("features")
    line = page.page.locator("#features-list tr", has_text="Loop 1")
    expect(line.locator(".supported")).to_contain_text("supported")
    assert "0.03" in line.inner_text()

    page.type("intervals", 1)
    assert "loop" not in verdict.inner_text()
    assert outlined(page) == 0
    expect(verdict).to_have_text("Nothing here beats noise.")


def test_the_features_tab_and_the_test_share_their_resamples(visit, server):
    page = visit(f"{server.url}{CIRCLE}&seed=3").show_tab("features")
    verdict = page.page.locator("#noise-verdict")
    # The first graph's test may start before the tab opens, so the next graph is the one watched.
    expect(verdict).to_contain_text("1 loop beats noise.")
    steps = set()

    def note_step(response):
        if response.url.endswith("/channels/noise"):
            steps.add(response.json().get("label"))

    page.page.on("response", note_step)
    page.type("intervals", 11)
    expect(verdict).to_contain_text("1 loop beats noise.")
    page.settle()
    line = page.page.locator("#features-list tr", has_text="Loop 1")
    expect(line.locator(".supported")).to_contain_text("supported")
    assert "100%" in line.inner_text()
    assert steps
    assert "Resampling" not in steps


def test_the_test_can_be_cancelled(visit, server):
    page = visit(f"{server.url}{TORUS}&seed=5")
    status = page.page.locator("#noise-status")
    status.get_by_role("button", name="Cancel").click()
    expect(status).to_contain_text("Cancelled.")
    assert not page.text("noise-verdict")


def test_the_test_gives_way_to_the_stability_map_and_then_starts_again(visit, server):
    page, deeds = visit(f"{server.url}{TORUS}&seed=6"), []
    expect(page.page.locator("#noise-status")).to_have_attribute("data-state", "running")
    page.page.on(
        "request",
        lambda sent: (
            sent.url.endswith("channels/noise") and deeds.append(sent.post_data_json["do"])
        ),
    )
    page.page.click("#stability-tab")
    expect(page.page.locator("#stability-status")).to_have_attribute("data-state", "done")
    expect(page.page.locator("#noise-verdict")).to_contain_text("noise")
    assert "start" in deeds[deeds.index("drop") :]


def test_one_click_shows_the_graphs_of_noise_beside_the_real_one(visit, server):
    page = visit(server.url + TORUS)
    page.page.click("#noise-compare")
    captions = page.page.locator("#noise-graphs .help")
    expect(captions.last).to_contain_text("nodes")
    own, *copies = captions.all_inner_texts()
    assert own == page.summary
    assert len({own, *copies}) == 6
    assert page.page.eval_on_selector_all(
        "#noise-graphs canvas",
        "all => all.every(c => c.getContext('2d').getImageData(0, 0, c.width, c.height)"
        ".data.some(Boolean))",
    )


def test_a_table_too_small_to_test_says_so(dashboard, tmp_path):
    np.save(tmp_path / "few.npy", np.random.default_rng(0).random((20, 2)))
    dashboard.upload(tmp_path / "few.npy")
    expect(dashboard.page.locator("#noise-verdict")).to_contain_text("needs 30 distinct rows")
