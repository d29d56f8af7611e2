"""A matrix and its sheet of samples, on the page."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from support.dashboard import link_of
from support.servers import free_port, serving

NODES = "[node.id(), node.position('x'), node.position('y'), node.style('background-color')]"
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture
def study(tmp_path):
    """80 genes by 60 samples of two tissues. The sheet is shuffled, and lacks two samples."""
    random = np.random.default_rng(0)
    samples, tissues = [f"P{n:02}" for n in range(60)], np.arange(60) % 2
    counts = random.poisson(random.gamma(2, 10, (80, 2))[:, tissues])
    genes = pd.Index([f"g{n}" for n in range(80)], name="gene")
    pd.DataFrame(counts, genes, samples).to_csv(tmp_path / "counts.csv")
    sheet = {"sample": samples, "tissue": np.array(["liver", "lung"])[tissues]}
    sheet = pd.DataFrame(sheet).assign(age=random.integers(20, 90, 60))
    sheet.sample(58, random_state=0).to_csv(tmp_path / "samples.csv", index=False)
    return tmp_path


def picture(dashboard):
    texts = [dashboard.text(part) for part in ("summary", "legend", "columns-used")]
    return texts, dashboard.nodes(NODES)


def test_a_matrix_is_joined_and_shared_and_its_link_outlives_the_server(visit, study):
    data, port = study / "data", free_port()
    with serving(data, port=port) as server:
        sender = visit(server.url).upload(study / "counts.csv")
        assert "of 80 rows" in sender.summary
        sender.page.get_by_role("button", name="Map the samples instead").click()
        assert "of 60 rows" in sender.settle().summary
        graph = sender.nodes("[node.position('x'), node.position('y')]")

        sender.show_tab("columns").upload(study / "samples.csv", "join")
        expect(sender.page.locator("#columns-reading")).to_contain_text("58 of 60 rows matched")
        assert sender.nodes("[node.position('x'), node.position('y')]") == graph
        assert "liver" in sender.text("legend")
        assert "age (annotation)" in sender.text("columns-used")
        sent, link = picture(sender), link_of(sender)
        sender.page.keyboard.press("Escape")
    shutil.rmtree(data / "cache")

    with serving(data, port=port):
        recipient = visit(link)
        assert picture(recipient) == sent
        assert "age" in recipient.choose("color", "age").text("legend")


def test_two_files_are_dropped_asked_about_and_deleted(dashboard, study):
    page, sheet = dashboard.page, (study / "samples.csv").read_text()
    repeated = sheet + sheet.splitlines()[1] + "\n"
    files = [["samples.csv", repeated], ["counts.csv", (study / "counts.csv").read_text()]]
    page.evaluate(DROP, files)
    expect(page.locator("#message")).to_contain_text("Keys repeat")
    page.get_by_role("button", name="The first").click()
    assert "samples.csv annotates 58 of 60 rows" in dashboard.settle().text("columns-used")
    assert "lung" in dashboard.text("legend")

    dashboard.show_tab("columns").page.select_option("#reading-join_repeats", "blank")
    expect(page.locator("#columns-used")).to_contain_text("57 of 60 rows")
    page.click("#unjoin")
    expect(page.locator("#join")).to_be_visible()
    assert "of 60 rows" in dashboard.settle().summary

    page.click("#recent summary")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.locator("#recent")).to_contain_text("Annotates counts.csv")
    page.get_by_role("button", name="Delete counts.csv").click()
    expect(page.locator("#recent")).to_contain_text("The tables that you upload appear here")
