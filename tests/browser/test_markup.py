"""Markup and formulas in every string that a visitor supplies stay text, wherever they appear."""

import ast
import csv
import io
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
import requests
from werkzeug.http import parse_options_header

from mapperlab.components.ids import Tab
from mapperlab.core.analysis.rowsets import encode_rows
from mapperlab.core.output.export.formats import FORMATS


def markup(word):
    """Elements that HTML, Plotly, SVG or Markdown would make, each of which is easy to find."""
    return f"\"'><img src=x{word}><a href=x{word}>{word}</a>[{word}](x{word})%{{x}}$\\frac$"


MADE = "[src^=x], [*|href^=x]"
FILE, NUMBER, CATEGORY, LABEL, GROUP = map(markup, ("file", "number", "kind", "label", "group"))
FORMULAS = ("=1+1", "+SUM(A1)", "@SUM(A1)", "-A1+B1")


@pytest.fixture(scope="module")
def table():
    angles = np.linspace(0, 2 * np.pi, 120)
    kinds = [markup("cell"), *FORMULAS]
    text = io.StringIO()
    csv.writer(text).writerows(
        [[LABEL, NUMBER, "=2+2", CATEGORY]]
        + [[markup(f"row{n}"), np.cos(a), np.sin(a), kinds[n // 24]] for n, a in enumerate(angles)]
    )
    return text.getvalue().encode()


def test_on_the_page(visit, server, table):
    dashboard = visit(server.url)
    page = dashboard.page

    def shows(element_id, text):
        page.locator(f"#{element_id}").get_by_text(text).filter(visible=True).first.wait_for()
        assert page.evaluate("made.map(element => element.outerHTML)") == []

    page.evaluate(
        """selector => {
          window.made = [];
          const look = () => made.push(...document.querySelectorAll(selector));
          new MutationObserver(look).observe(document, {childList: true, subtree: true});
        }""",
        MADE,
    )
    dashboard.upload({"name": FILE, "mimeType": "text/csv", "buffer": table}).wait_for_cloud()
    shows("data-title", "<img src=xfile>")
    page.click("#recent summary")
    shows("recent", "<img src=xfile>")
    page.keyboard.press("Escape")

    page.evaluate("values => mapperlab.change(values)", {"lens": NUMBER, "color": CATEGORY})
    shows("legend", "<img src=xcell>")
    page.mouse.move(*dashboard.settle().node_place(0))
    shows("tooltip", "rows")
    dashboard.click_node(0).show_tab(Tab.SELECTION.slug)
    shows("explanation", "<img src=xnumber>")
    page.fill("#group-name", "<img src=xgroup>")
    page.press("#group-name", "Enter")
    page.get_by_label("Rename <img src=xgroup>").wait_for()
    for tab, text in {
        Tab.ROWS: "<img src=xrow",
        Tab.COVER: "<img src=xnumber>",
        Tab.COLUMNS: "<img src=xkind>",
    }.items():
        dashboard.show_tab(tab.slug)
        shows("drawer", text)

    page.evaluate("values => mapperlab.change(values)", {"lens": markup("unknown")})
    shows("message", "<img src=xunknown>")


class Addresses(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("src", "href")]


@pytest.mark.parametrize("suffix", FORMATS)
def test_in_an_export(server, table, suffix):
    data = requests.post(f"{server.url}upload", files={"file": (FILE, table)}).json()["id"]
    rows = encode_rows(np.arange(120) < 40)
    groups = [{"name": name, "rows": rows, "length": 120} for name in (GROUP[:40], "=3+3")]
    answer = requests.post(
        f"{server.url}export/graph.{suffix}",
        params={"data": data, "lens": NUMBER, "color": CATEGORY},
        json={"groups": groups, "comparison": ["=3+3", None]},
    )
    assert answer.ok, answer.text
    disposition, parameters = parse_options_header(answer.headers["Content-Disposition"])
    assert (disposition, list(parameters)) == ("attachment", ["filename"])
    if FORMATS[suffix].media_type == "text/csv":
        cells = [cell for row in csv.reader(io.StringIO(answer.text)) for cell in row]
        # The features are named by us, so only their sheet holds none of the user's text.
        formula = "=1+1" if suffix == "csv-without-measurements" else "=2+2"
        assert any(formula in cell for cell in cells) == (suffix != "features")
        assert not [cell for cell in cells if cell.startswith(("=", "+S", "@", "-A"))]
    elif suffix in ("svg", "graphml"):
        tags = {part.tag.rpartition("}")[2] for part in ElementTree.fromstring(answer.text).iter()}
        assert "&lt;img" in answer.text
        assert not tags & {"img", "a"}
    elif FORMATS[suffix].media_type == "text/html":
        assert "xcell" in answer.text
        assert not [found for found in Addresses(answer.text).found if found.startswith("x")]
    elif suffix == "py":
        nodes = ast.walk(ast.parse(answer.text))
        assert NUMBER in [node.value for node in nodes if isinstance(node, ast.Constant)]
