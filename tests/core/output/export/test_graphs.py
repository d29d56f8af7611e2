import io
import json
import runpy

import kmapper
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.cluster import DBSCAN

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formats import FORMATS, suffix_of
from support.line import LINE_SETTINGS, X, line_pipeline


@pytest.fixture(scope="module", params=["mapper", "ball", "rips", "reeb"])
def pipeline(request):
    table = ml.example("torus")
    changes = {"method": request.param}
    if request.param == "rips":
        table, changes["ball_radius"] = table.values[::20], 1.5
        changes |= {"columns": None, "lens": None, "color": None}
    return ml.pipeline(table, **EXAMPLES["torus"].defaults | changes)


def assert_same_edges(network, graph, number_of=int):
    edges = sorted(sorted(map(number_of, edge)) for edge in network.edges)
    assert edges == graph.edges.tolist()


def test_networkx_reads_the_json(pipeline):
    graph, network = pipeline.graph, nx.node_link_graph(json.loads(ml.export(pipeline, "json")))
    assert [network.nodes[node]["rows"] for node in network] == [r.tolist() for r in graph.nodes]
    assert [network.edges[edge]["weight"] for edge in graph.edges.tolist()] == list(graph.weights)
    assert_same_edges(network, graph)
    counts = [network.graph[name] for name in ("components", "loops", "betti_1")]
    assert counts == [graph.components, pipeline.loops, graph.loops]
    assert ml.Settings.parse(network.graph["settings"]) == pipeline.settings


def test_networkx_reads_the_graphml(pipeline):
    graph, positions = pipeline.graph, pipeline.layout.positions + 7
    network = nx.read_graphml(
        io.BytesIO(formats.export(pipeline, "graphml", Extras(positions=positions)))
    )
    nodes = [network.nodes[node] for node in network]
    assert [node["rows"] for node in nodes] == [" ".join(map(str, rows)) for rows in graph.nodes]
    assert [[node["x"], node["y"]] for node in nodes] == positions.tolist()
    assert [node["row_count"] for node in nodes] == list(map(len, graph.nodes))
    assert [2 * node["size"] for node in nodes] == pipeline.layout.diameters.tolist()
    assert [node["color"] for node in nodes] == pipeline.colouring.node_colours
    assert_same_edges(network, graph)


def test_kepler_mapper_reads_and_draws_its_dictionary(pipeline):
    graph, theirs = pipeline.graph, json.loads(ml.export(pipeline, "kmapper.json"))
    network = kmapper.adapter.to_nx(theirs)
    names = list(theirs["nodes"])
    assert [network.nodes[name]["membership"] for name in names] == [
        r.tolist() for r in graph.nodes
    ]
    assert_same_edges(network, graph, names.index)
    assert names[-1] in kmapper.KeplerMapper().visualize(theirs, save_file=False)


def test_ball_mapper_exports_the_pages_loops_and_names_the_other_count(tmp_path, capsys):
    pipeline = ml.pipeline(ml.example("torus"), method="ball", scale="none", ball_radius=0.7)
    holes = pipeline.graph.loops
    assert holes > 2
    network = nx.read_graphml(io.BytesIO(ml.export(pipeline, "graphml")))
    for about in (json.loads(ml.export(pipeline, "json"))["graph"], network.graph):
        assert (about["loops"], about["betti_1"]) == (2, holes)
    script = tmp_path / "graph.py"
    script.write_bytes(formats.export(pipeline, "py", Extras(example="torus")))
    assert b", 2 loops," in script.read_bytes().splitlines()[0]
    runpy.run_path(str(script))
    summary, betti = capsys.readouterr().out.splitlines()
    assert " 2 loops " in summary
    assert betti == f"First Betti number, with the small holes: {holes}"


def test_the_json_says_why_each_row_was_dropped():
    x = np.array([*X, 100, np.nan])
    pipeline = ml.pipeline(x, x, intervals=2, overlap=0.25, radius=1.5, min_samples=3)
    about = json.loads(ml.export(pipeline, "json"))["graph"]
    assert about["dropped"] == [10, 11]
    assert about["dropped_because"] == {"noise": [10], "missing value": [11]}


@pytest.mark.parametrize("method", ["mapper", "ball", "rips", "reeb"])
def test_a_part_of_a_table_is_exported_with_the_whole_tables_row_numbers(method):
    x = np.where(np.arange(40) == 25, np.nan, np.arange(40.0))
    part = ml.pipeline(pd.DataFrame({"x": x})).table.take(range(20, 40))
    pipeline = ml.pipeline(part, **LINE_SETTINGS, method=method, ball_radius=2.5)
    expected = [(rows + 20).tolist() for rows in pipeline.graph.nodes]
    found = json.loads(ml.export(pipeline, "json"))
    network = nx.read_graphml(io.BytesIO(ml.export(pipeline, "graphml")))
    assert [node["rows"] for node in found["nodes"]] == expected
    assert [list(map(int, rows.split())) for _, rows in network.nodes(data="rows")] == expected
    assert list(json.loads(ml.export(pipeline, "kmapper.json"))["nodes"].values()) == expected
    assert found["graph"]["dropped"] == found["graph"]["dropped_because"]["missing value"] == [25]
    for node in found["nodes"]:
        origin = node.get("landmark", node.get("critical_row", -1))
        assert origin == -1 or origin in node["rows"]


def test_a_clusterer_from_python_is_named_in_the_json():
    about = json.loads(ml.export(line_pipeline(clusterer=DBSCAN(1.5)), "json"))["graph"]
    assert about["settings"]["clusterer"] == "DBSCAN(eps=1.5)"


@pytest.mark.parametrize("suffix", ["json", "graphml", "kmapper.json", "csv", "py"])
def test_an_empty_graph_still_exports_as_data(suffix):
    assert ml.export(line_pipeline(radius=0.5, min_samples=5), suffix).strip()


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_graph_gives_the_same_bytes(suffix):
    first, second = (ml.export(line_pipeline(intervals=3, radius=0.5), suffix) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    "name", ["report.html", "x.report.html", "features.csv", "survival.svg", "with-contents.html"]
)
def test_a_files_name_picks_no_format_but_that_of_its_suffix(name):
    pipeline = line_pipeline()
    assert ml.export(pipeline, name) == ml.export(pipeline, name.rpartition(".")[2])


def test_the_command_takes_a_format_by_name_if_it_suits_the_file(tmp_path):
    words = ["graph", "circle", "--format", "csv-without-measurements", "-o"]
    assert CliRunner().invoke(main, [*words, str(tmp_path / "a.csv")]).exit_code == 0
    assert not {"x", "y"} & set((tmp_path / "a.csv").read_text("utf-8").split()[0].split(","))
    assert "ending in .csv" in CliRunner().invoke(main, [*words, str(tmp_path / "a.svg")]).stderr


def test_the_longest_known_suffix_picks_the_format():
    names = ["a.b/my.v2.JSON", "x.kmapper.json", "x.explanation.csv", "svg", ".png"]
    assert list(map(suffix_of, names)) == ["json", "kmapper.json", "explanation.csv", "svg", "png"]
    with pytest.raises(SettingError, match=r"End the name in \.svg"):
        suffix_of("graph.docx")
