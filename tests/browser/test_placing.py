"""A second file is placed on the graph, and the server keeps nothing of it."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import mapperlab as ml
from support.servers import serving


def ring(seed, count, turn=1.0):
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi * turn, count)
    values = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.04, (count, 2))
    return pd.DataFrame(values, columns=["x", "y"])


def choose(dashboard, path):
    with dashboard.page.expect_file_chooser() as chooser:
        dashboard.page.click("#place")
    chooser.value.set_files(path)


def test_a_cohort_is_shown_downloaded_and_not_kept(visit, tmp_path):
    first, second, folder = tmp_path / "first.csv", tmp_path / "second.csv", tmp_path / "data"
    ring(0, 600).to_csv(first, index=False)
    rows = pd.concat([ring(1, 98, turn=0.4), ring(1, 2) / 9])
    rows.assign(name=[f"<b>private{n}</b>" for n in range(100)]).to_csv(second, index=False)
    expected = ml.mapper(first).place(second)
    with serving(folder) as server:
        dashboard = visit(server.url).upload(first).show_tab("rows")
        page, line = dashboard.page, dashboard.page.locator("#placed")
        rows[["x"]].to_csv(tmp_path / "narrow.csv", index=False)
        choose(dashboard, tmp_path / "narrow.csv")
        expect(page.locator("#message")).to_contain_text("narrow.csv: The new rows lack 1 column")

        choose(dashboard, second)
        expect(line).to_contain_text(expected.summary)
        expect(line).to_contain_text("<b>private99</b>")
        expect(page.locator("#graph-placed")).to_be_attached()
        assert page.evaluate("mapperlab.placed") == expected.counts.tolist()
        page.mouse.move(*dashboard.node_place(int(expected.counts.argmax())))
        expect(page.locator("#tooltip")).to_contain_text(f"{expected.counts.max()} new rows")
        with page.expect_download() as download:
            line.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "second-placed.csv"
        assert pd.read_csv(download.value.path())["unplaced"].count() == len(expected.unplaced)
        page.click("#export summary")
        with page.expect_download() as download:
            page.get_by_role("button", name="Figure, SVG").click()
        assert '<g id="new-rows"' in download.value.path().read_text("utf-8")

        dashboard.type("intervals", 6)
        expect(page.locator("#graph-placed")).to_have_count(0)
        line.get_by_role("button", name="Place again").click()
        expect(line).to_contain_text("Placed")
        assert len(page.evaluate("mapperlab.placed")) == len(dashboard.settle().nodes())
    kept = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert not any(b"private" in contents or b"second.csv" in contents for contents in kept)


def test_a_question_about_the_second_file_is_answered(dashboard, tmp_path):
    (ring(0, 300) * 5000).round().to_csv(tmp_path / "first.csv", index=False)
    (tmp_path / "marks.tsv").write_text("x\ty\n3,000\t4,001\n4,001\t3,002\n3,536\t3,535\n")
    page = dashboard.upload(tmp_path / "first.csv").show_tab("rows").page
    choose(dashboard, tmp_path / "marks.tsv")
    page.locator("#message").get_by_role("button", name="Decimal point").click()
    expect(page.locator("#placed")).to_contain_text("Placed 3 of 3")
    dashboard.upload(tmp_path / "first.csv")
    expect(page.locator("#placed")).to_be_empty()
