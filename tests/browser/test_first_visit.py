"""The whole path: from a file to a graph, through every slider, to a link."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import mapperlab as ml
from mapperlab.core.output.colours import GRADIENT
from support.dashboard import CY

WHOLE = [(0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98)]


def shown_graph(dashboard):
    """The summary alone misses a change of overlap that adds rows to nodes, but no edge."""
    return dashboard.summary, dashboard.page.evaluate("Array.from(mapperlab.view.graph.sizes)")


def expected_graph(table, query):
    settings = {
        name: values if ml.Settings.repeats(name) else values[0]
        for name, values in query.items()
        if name != "data"
    }
    pipeline = ml.pipeline(table, **settings)
    return pipeline.graph.describe(pipeline.loops), [len(rows) for rows in pipeline.graph.nodes]


def test_the_first_screen_is_the_torus(dashboard):
    assert dashboard.summary == "20 nodes · 20 edges · 1 component · 1 loop · 2,000 of 2,000 rows"
    assert dashboard.page.evaluate(f"{CY}.edges().length") == 20
    assert "x maximum" in dashboard.text("legend")
    assert dashboard.nodes("node.data('colour')")[-1] == GRADIENT[-1]
    assert dashboard.query["cover"] == ["trailing"]
    dashboard.wait_for_cloud()


def test_an_upload_through_every_slider_to_a_link(dashboard, visit, shared_data):
    path = shared_data / "papers" / "diabetes.csv"
    table = ml.read_table(path)
    dashboard.upload(path)
    assert shown_graph(dashboard) == expected_graph(table, {})
    assert len(dashboard.nodes()) > 2
    assert "PCA" in dashboard.text("cloud-caption")

    for slider, share in [
        ("intervals", 0.85),
        ("overlap", 0.6),
        ("radius", 0.4),
        ("ball-radius", 0.35),
    ]:
        if slider == "ball-radius":
            dashboard.choose("method", "Ball")
        before, graph = dashboard.query, shown_graph(dashboard)
        after = dashboard.drag(slider, share).query
        assert [name for name in after if after[name] != before[name]] == [slider.replace("-", "_")]
        assert graph != shown_graph(dashboard) == expected_graph(table, after)

    dashboard.click_node(0)
    assert dashboard.selected_count == dashboard.page.evaluate("mapperlab.view.graph.sizes[0]")
    dashboard.page.keyboard.press("Escape")
    dashboard.settle().wait_for_cloud().shift_drag("cloud", WHOLE)
    assert dashboard.selected_count == 145
    assert set(dashboard.nodes("node.data('share')")) == {1}

    other = visit(dashboard.page.url)
    assert other.summary == dashboard.summary
    assert other.nodes("node.position()") == dashboard.nodes("node.position()")


@pytest.mark.parametrize(("name", "rows"), [("nki_272.csv.gz", 272), ("nba_2010_11.csv", 452)])
def test_the_other_papers_open(dashboard, shared_data, name, rows):
    dashboard.upload(shared_data / "papers" / name).wait_for_cloud()
    assert dashboard.summary.endswith(f"of {rows} rows")
    assert len(dashboard.nodes()) > 2
    assert len(dashboard.page.url) < 600


@pytest.mark.parametrize(("shape", "radius"), [("circle", 0.5), ("torus", 1)])
def test_ball_mapper_equals_brute_force(dashboard, tmp_path, shape, radius):
    u, v = np.random.default_rng(1).uniform(0, 2 * np.pi, (2, 1000))
    ring = 3 + np.cos(v) if shape == "torus" else 1
    points = np.column_stack([ring * np.cos(u), ring * np.sin(u), np.sin(v)])
    points = points if shape == "torus" else points[:, :2]
    path = tmp_path / "points.csv"
    np.savetxt(path, points, delimiter=",", header=",".join("xyz"[: points.shape[1]]), comments="")

    graph = ml.ball_mapper(points, radius=radius, landmarks=100)
    inside = cdist(points[graph.origins], points) <= radius
    edges = np.argwhere(np.triu(inside @ inside.T, 1)).tolist()
    balls = [np.flatnonzero(ball).tolist() for ball in inside]
    assert len(set(graph.origins)) == 100
    assert ([rows.tolist() for rows in graph.nodes], graph.edges.tolist()) == (balls, edges)

    dashboard.upload(path).choose("method", "Ball").type("landmarks", 100)
    dashboard.type("ball-radius", radius)
    drawn = f"{CY}.edges().map(edge => [+edge.data('source'), +edge.data('target')])"
    assert dashboard.page.evaluate(drawn) == edges
    members = "Array.from(mapperlab.decode(mapperlab.view.members.members))"
    assert dashboard.page.evaluate(members) == [row for ball in balls for row in ball]


def test_a_dropped_file_opens(dashboard):
    dashboard.page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        const rows = Array.from({length: 90}, (_, k) => `${Math.cos(k)},${Math.sin(k)}`);
        dataTransfer.items.add(new File([["x,y", ...rows].join("\\n")], "ring.csv"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }""")
    dashboard.until("document.getElementById('data-title').innerText === 'ring.csv'")
    assert dashboard.settle().summary.endswith("1 loop · 90 of 90 rows")
