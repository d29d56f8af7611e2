"""A researcher's whole job, from a table to the files for a paper."""

import json
import os
import subprocess
import sys
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

from mapperlab.core.data.examples.studies import STUDIES
from support import research
from support.servers import serving

GROUPS = {"ER-low survivors": 20, "ER-high survivors": 33, "ER-low deaths": 13}


def test_from_the_breast_cancer_study_to_a_figure(visit, shared_data, tmp_path):
    papers = shared_data / "papers"
    with serving(tmp_path / "data", studies_dir=papers) as server:
        dashboard = research.open_breast_cancer(visit(server.url))
        assert dashboard.summary.startswith("22 nodes · 20 edges · 2 components")
        assert research.groups(research.name_the_groups(dashboard, papers)) == GROUPS

        research.compare(dashboard, "ER-low survivors", "ER-high survivors")
        gist = dashboard.page.locator(".gist")
        expect(gist).to_contain_text("ER-low survivors (20 rows) and ER-high survivors (33 rows)")
        for column in ("grade", "lymphinfil"):
            expect(dashboard.page.locator(".independent")).to_contain_text(column)
        research.enter(dashboard, "explanation-search", "esr1")
        expect(research.line_of(dashboard, "esr1")).to_contain_text("−1.13")
        expect(dashboard.page.locator(".circular")).to_contain_text("esr1")

        research.press(dashboard, "Clear")
        figure, rows, explanation, script = (
            research.export(dashboard.settle(), label, tmp_path)
            for label in ("Figure, SVG", "All rows, CSV", "Explanation, CSV", "Python script")
        )
        dashboard.page.goto(figure.as_uri())

    expect(dashboard.page.locator("svg")).to_contain_text("esr1")
    assert dashboard.page.locator("#nodes circle").count() == 22

    table = pd.read_csv(rows)
    low, high, _ = (table[table["groups"] == name] for name in GROUPS)
    assert (len(table), len(low), len(high)) == (272, 20, 33)
    assert (low.esr1.mean(), high.esr1.mean()) == pytest.approx((-1.13, 0.25), abs=0.005)
    assert low.eventdeath.sum() == high.eventdeath.sum() == 0
    found = pd.read_csv(explanation, index_col="column")
    assert found.p["esr1"] == pytest.approx(
        stats.ks_2samp(high.esr1, low.esr1).pvalue, rel=1e-6, abs=0
    )
    assert found.q["grade"] < 1e-4

    report = "\nimport json; print(json.dumps([graph.node_count, len(graph.edges)]))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script.read_text() + report],
        cwd=tmp_path,
        env=os.environ | {"MAPPERLAB_STUDIES_DIR": str(papers)},
        text=True,
    )
    assert json.loads(printed.splitlines()[-1]) == [22, 20]


def test_from_an_upload_to_a_labelled_figure_with_its_curves(dashboard, shared_data, tmp_path):
    papers, page = shared_data / "papers", dashboard.page
    dashboard.upload(papers / "nki_272.csv.gz")
    assert "survival" not in dashboard.query["columns"]
    address = urlencode({"data": dashboard.query["data"], **STUDIES["nki_y"].defaults}, doseq=True)
    dashboard.open(f"{page.url.partition('?')[0]}?{address}").show_tab("selection")
    research.press(research.press(research.name_the_groups(dashboard, papers), "Clear"), "Survival")
    expect(page.locator(".gist")).to_have_text("Across 3 groups, log-rank p < 0.0001.")
    expect(page.locator(".survival .circular")).to_contain_text("eventdeath helped build the graph")

    texts = [
        research.export(dashboard, label, tmp_path).read_text("utf-8")
        for label in ("Figure, SVG", "Survival curves, SVG", "Report, HTML")
    ]
    assert all(f">{name}</text>" in text for name in GROUPS for text in texts)
    assert all("Number at risk" in text and "Circular: eventdeath" in text for text in texts[1:])
    assert "Nothing here beats noise." in texts[2]

    research.group_by_esr1_alone(dashboard)
    expect(page.locator(".gist")).to_contain_text("the rest is 3.23 (95% CI 2.06 to 5.07)")
    expect(page.locator(".survival .circular")).to_have_count(0)
