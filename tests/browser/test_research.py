"""A researcher's whole job, from a table to the files for a paper."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

from support import research
from support.servers import serving


def test_from_the_breast_cancer_table_to_a_figure(visit, shared_data, tmp_path):
    papers = shared_data / "papers"
    with serving(tmp_path / "data", studies_dir=papers) as server:
        dashboard = research.open_breast_cancer(visit(server.url))
        assert dashboard.summary.startswith("192 nodes · 109 edges")

        for number, name in enumerate(["ER high", "ER low"]):
            research.select_large_component(dashboard, papers, number)
            research.enter(dashboard, "group-name", name)
        assert research.groups(dashboard) == {"ER high": 58, "ER low": 54}

        research.compare(dashboard, "ER high", "ER low")
        gist = dashboard.page.locator(".gist")
        expect(gist).to_contain_text("Between ER high (58 rows) and ER low (54 rows)")
        deaths = research.line_of(dashboard, "eventdeath")
        expect(deaths.locator("td.number")).to_contain_text(["9%", "52%", "V 0.47", "chi-squared"])
        expect(dashboard.page.locator(".independent")).to_contain_text("eventdeath")
        research.enter(dashboard, "explanation-search", "esr1")
        expect(research.line_of(dashboard, "esr1")).to_contain_text("−1.13")
        expect(dashboard.page.locator(".circular")).to_contain_text("esr1")

        research.press(dashboard, "esr1")
        assert dashboard.query["color"] == ["esr1"]
        dashboard.page.keyboard.press("Escape")
        figure, rows, explanation, script = (
            research.export(dashboard.settle(), label, tmp_path)
            for label in ("Figure, SVG", "All rows, CSV", "Explanation, CSV", "Python script")
        )
        on_screen = dashboard.nodes("node.position()")
        dashboard.page.goto(figure.as_uri())

    expect(dashboard.page.locator("svg")).to_contain_text("esr1")
    assert dashboard.page.locator("circle").count() >= len(on_screen) == 192

    table = pd.read_csv(rows)
    high, low = (table[table["groups"] == name] for name in ("ER high", "ER low"))
    assert (len(table), len(high), len(low)) == (272, 58, 54)
    assert (high.esr1.mean(), low.esr1.mean()) == pytest.approx((0.05, -1.13), abs=0.005)
    assert (high.eventdeath.sum(), low.eventdeath.sum()) == (5, 28)
    found = pd.read_csv(explanation, index_col="column")
    assert found.p["esr1"] == pytest.approx(
        stats.ks_2samp(high.esr1, low.esr1).pvalue, rel=1e-6, abs=0
    )
    assert found.q["eventdeath"] < 1e-4

    report = "\nimport json; print(json.dumps([graph.node_count, len(graph.edges)]))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script.read_text() + report],
        cwd=tmp_path,
        env=os.environ | {"MAPPERLAB_STUDIES_DIR": str(papers)},
        text=True,
    )
    assert json.loads(printed.splitlines()[-1]) == [192, 109]
