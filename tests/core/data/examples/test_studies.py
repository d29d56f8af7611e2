"""The three results, through the public interfaces, and what the gallery says about them."""

import json
import runpy
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.explain.findings import communities
from mapperlab.core.data.examples.studies import STUDIES
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.service.view import open_view
from support.workspaces import workspace_in


@pytest.fixture
def papers(shared_data, tmp_path, monkeypatch):
    folder = shared_data / "papers"
    monkeypatch.setenv("MAPPERLAB_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("MAPPERLAB_STUDIES_DIR", str(folder))
    monkeypatch.setattr("pooch.retrieve", lambda *_: pytest.fail(f"A file is not in {folder}"))
    return folder


def study(name):
    return ml.pipeline(ml.case_study(name), **STUDIES[name].defaults)


def rows_of(network, nodes):
    return sorted({row for node in nodes for row in network.nodes[node]["rows"]})


def test_diabetes_has_two_flares_from_a_normal_core(papers):
    pipeline = study("diabetes")
    network = pipeline.graph.to_networkx()
    tips = [network.nodes[node]["rows"] for node, degree in network.degree if degree == 1]
    commonest = {
        len(rows): Counter(pipeline.table.cells("group", rows)).most_common(1)[0][0]
        for rows in tips
    }
    assert len(network) == 6
    assert commonest == {116: "Normal", 14: "Overt_Diabetic", 4: "Chemical_Diabetic"}


def test_breast_cancer_has_a_subgroup_with_few_deaths(papers):
    flags = "--method ball --metric cosine --scale none --ball-radius 0.43 --columns esr1..AF067420"
    result = CliRunner().invoke(main, ["graph", str(papers / "nki_272.csv.gz"), *flags.split()])
    network = nx.node_link_graph(json.loads(result.stdout))
    assert (len(network), len(network.edges)) == (192, 109)
    assert nx.utils.edges_equal(network.edges, study("nki").graph.to_networkx().edges)

    patients = pd.read_csv(papers / "nki_272.csv.gz", usecols=["esr1", "eventdeath"])
    parts = sorted((rows_of(network, nodes) for nodes in nx.connected_components(network)), key=len)
    found = [(len(rows), *patients.iloc[rows].mean().round(2)) for rows in parts[-2:]]
    assert found == [(54, 0.52, -1.13), (58, 0.09, 0.05)]
    assert round(patients["eventdeath"].mean(), 2) == 0.28


def test_breast_cancer_opens_on_a_y_that_does_not_beat_noise(papers):
    pipeline = study("nki_y")
    assert pipeline.summary == "22 nodes · 20 edges · 2 components · 0 loops · 272 of 272 rows"
    esr1, died = map(pipeline.table.column_values, ("esr1", "eventdeath"))
    report = ml.features(pipeline, repeats=2)
    flares = [each["rows"] for each in report["features"] if each["kind"] == "flare"]
    found = [(len(rows), esr1[rows].mean().round(2), died[rows].sum()) for rows in flares]
    assert found == [(142, -0.1, 0), (33, 0.25, 0), (20, -1.13, 0)]
    assert report["verdict"] == "Nothing here beats noise."


@pytest.mark.parametrize(
    "address",
    [
        "data=nki",
        "data=nki&columns=esr1..AF067420&scale=none&metric=cosine&method=ball&lens=pca1"
        "&ball_radius=0.43&landmarks=greedy&color=eventdeath",
    ],
)
def test_links_to_breast_cancer_under_ball_mapper_keep_their_graph(papers, tmp_path, address):
    graph = open_view(workspace_in(tmp_path, studies_dir=papers), address).pipeline.graph
    assert (graph.node_count, len(graph.edges), graph.components) == (192, 109, 140)


def test_the_basketball_table_is_derived_from_the_season_totals(papers):
    table = ml.case_study("basketball")
    ours = pd.DataFrame({name: table.cells(name) for name in table.names})
    known = pd.read_csv(papers / "nba_2010_11.csv")
    known["position"] = known["position"].str.partition("-")[0]
    pd.testing.assert_frame_equal(ours, known, check_dtype=False, atol=1e-6)


def test_basketball_has_more_styles_than_positions(papers):
    pipeline = study("basketball")
    graph, network = pipeline.graph, pipeline.graph.to_networkx()
    main_nodes = max(nx.connected_components(network), key=len)
    assert graph.node_count == pytest.approx(400, rel=0.1)
    assert len(rows_of(network, main_nodes)) == pytest.approx(435, abs=5)
    assert 9 <= len(nx.community.louvain_communities(network.subgraph(main_nodes), seed=0)) <= 13
    assert 9 <= len(np.unique(communities(pipeline)[list(main_nodes)])) <= 13


def test_a_studys_script_finds_its_table(papers, tmp_path):
    pipeline = study("diabetes")
    (tmp_path / "graph.py").write_bytes(formats.export(pipeline, "py", Extras(example="diabetes")))
    graph = runpy.run_path(str(tmp_path / "graph.py"))["graph"]
    assert graph.memberships.members.tolist() == pipeline.graph.memberships.members.tolist()
