import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import requests

import mapperlab as ml
from mapperlab.core.data.examples.study_files import StudyFiles
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formats import FORMATS
from support.line import X, line_pipeline
from support.servers import serving

LINE = "columns=x&scale=none&lens=x&intervals=2&overlap=0.5&radius=1.5"


@pytest.fixture(scope="module")
def line(server):
    """The query of the uploaded line."""
    content = "x\n" + "\n".join(map(str, range(10)))
    answer = requests.post(f"{server.url}upload", files={"file": ("Größe.csv", content)})
    return f"data={answer.json()['id']}&{LINE}"


def download(dashboard, label):
    dashboard.page.click("#export summary")
    with dashboard.page.expect_download() as started:
        dashboard.page.locator("#export .entry", has_text=label).click()
    return started.value


def test_the_menu_exports_what_is_on_screen(visit, server, line):
    dashboard = visit(f"{server.url}?{line}")
    x, y = dashboard.node_place(1)
    dashboard.page.mouse.move(x, y)
    dashboard.page.mouse.down()
    dashboard.page.mouse.move(x - 30, y + 90, steps=4)
    dashboard.page.mouse.up()
    on_screen = np.array(dashboard.page.evaluate("mapperlab.nodePositions()"))
    figure = download(dashboard, "Figure, SVG")
    circles = ElementTree.parse(figure.path()).findall(".//*[@id='nodes']//{*}circle")
    drawn = np.array([[float(circle.get("cx")), float(circle.get("cy"))] for circle in circles])
    assert on_screen[1, 1] > on_screen[0, 1] + 50
    np.testing.assert_allclose(np.diff(drawn, axis=0), np.diff(on_screen, axis=0), atol=0.02)
    assert figure.suggested_filename == "Größe-graph.svg"

    def rows(label):
        text = download(dashboard, label).path().read_text("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    dashboard.page.evaluate("mapperlab.run({export: 'selected'})")
    dashboard.until("document.getElementById('message').innerText.includes('Select some rows')")
    dashboard.click_node(0)
    assert (len(rows("Selected rows")), len(rows("All rows"))) == (7, 10)
    assert len(rows("Rows without measurements")) == 10
    assert [(row["mean_a"], row["mean_b"]) for row in rows("Explanation")] == [("3.0", "8.0")]
    dashboard.click_node(1, shift=True)
    assert len(rows("Selected rows")) == 10


def test_cancel_reaches_the_job_of_an_export(visit, server, line):
    page = visit(f"{server.url}?{line}").page
    page.route("**/export/graph.*", lambda _: None)  # Held back, as a slow one would be.
    with page.expect_request("**/export/graph.*") as sent:
        page.evaluate("mapperlab.run({export: 'png'})")
    job = sent.value.post_data_json["job"]
    with page.expect_response(f"**/jobs/{job}/cancel"):
        page.click("#progress button")
    page.wait_for_selector("#progress", state="hidden")
    assert page.inner_text("#message") == ""
    slow = f"{server.url}export/graph.json?data=torus&lens=tsne1"
    assert requests.post(slow, json={"job": job}).json()["error"] == "Cancelled."


def test_an_address_gives_every_format_and_the_commands_json(server, line):
    for suffix, about in FORMATS.items():
        answer = requests.get(f"{server.url}export/graph.{suffix}?data=torus")
        assert (answer.status_code, answer.headers["Content-Type"].split(";")[0]) == (200, about[0])
        assert answer.headers["Content-Disposition"].startswith("attachment")
    served = requests.get(f"{server.url}export/graph.json?{line}").json()
    assert served == json.loads(ml.export(line_pipeline(), "json"))


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("docx", {}, "End the name in"),
        ("svg?overlap=2", {}, "overlap must"),
        ("svg", [], "JSON object"),
        ("svg", {"positions": [[1]]}, "positions"),
        ("svg", {"positions": [[1, 2]]}, "20 nodes"),
        ("csv", {"selection": "x"}, "another table"),
        ("explanation.csv", {"comparison": ["gone", None]}, "no group named 'gone'"),
    ],
)
def test_a_bad_request_is_told_why(server, path, body, message):
    answer = requests.post(f"{server.url}export/graph.{path}", json=body)
    assert 400 <= answer.status_code < 500
    assert message in answer.json()["error"]


def test_the_exported_page_works_offline(browser, tmp_path):
    hostile = "<img src=x onerror=alert(1)>"
    path = tmp_path / "graph.html"
    pipeline = line_pipeline({hostile: 100 * X + 1}, color=hostile)
    path.write_bytes(formats.export(pipeline, "html", Extras(groups={"</script>": X < 2})))
    with browser.new_context(offline=True) as context:
        page, asked, errors = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        node, edge = page.locator("#node-0"), page.locator("#edges line")
        node.hover()
        assert f"{hostile} (mean): 301" in page.inner_text("#tip")
        node.click()
        assert "0, 1, 2, 3, 4, 5, 6" in page.inner_text("#node")
        assert "</script>: 2" in page.inner_text("#node")

        before, start = node.bounding_box(), float(edge.get_attribute("y1"))
        page.mouse.down()
        page.mouse.move(before["x"], before["y"] + 200, steps=3)
        page.mouse.up()
        assert node.bounding_box()["y"] > before["y"] + 50
        assert float(edge.get_attribute("y1")) > start
        page.mouse.wheel(0, -300)
        page.wait_for_selector("#graph[transform]")
        assert node.bounding_box()["width"] > 1.5 * before["width"]
        assert "no row's identifier" in page.inner_text("#disclosure")
    assert (asked, errors) == ([path.as_uri()], [])


def test_a_case_study_opens_from_the_gallery(visit, shared_data, tmp_path):
    papers = shared_data / "papers"
    StudyFiles(tmp_path, papers).load("diabetes")  # It is there, so the click downloads nothing.
    with serving(tmp_path, studies_dir=papers) as server:
        dashboard = visit(server.url)
        dashboard.page.click("#example summary")
        dashboard.page.locator("#example .entry", has_text="Two kinds of diabetes").click()
        dashboard.until("location.search.includes('data=diabetes')")
        assert dashboard.settle().summary.startswith("6 nodes")
        assert "also used age" in dashboard.text("data-about")
