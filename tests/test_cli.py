import csv
import json
import os
import shlex
import subprocess

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.datasets import load_digits

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.data.examples.builtin import EXAMPLES
from support.servers import COMMAND


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def line(tmp_path):
    path = tmp_path / "line.csv"
    path.write_text("x,y\n" + "".join(f"{x},0.5\n" for x in range(10)))
    return path


def test_flags_are_the_settings(line):
    flags = "--columns x --columns y --scale none --lens x --intervals 2 --overlap 0.5 --radius 1.5"
    result = run("graph", line, *flags.split())
    graph = nx.node_link_graph(json.loads(result.stdout))
    assert [rows for _, rows in graph.nodes(data="rows")] == [list(range(7)), list(range(3, 10))]
    assert list(graph.edges(data="weight")) == [(0, 1, 4)]
    assert "2 nodes · 1 edge · 1 component · 0 loops · 10 of 10 rows" in result.stderr


@pytest.mark.parametrize("name", ["diabetes.csv", "nki_272.csv.gz", "nba_2010_11.csv"])
def test_the_papers_give_the_same_graph_as_in_python(shared_data, name):
    path = shared_data / "papers" / name
    result = run("graph", path)
    nodes = [node["rows"] for node in json.loads(result.stdout)["nodes"]]
    assert len(nodes) > 2
    assert nodes == [rows.tolist() for rows in ml.mapper(ml.read_table(path)).nodes]
    assert "--intervals" in result.stderr


def test_an_example_stands_for_a_file_and_a_suffix_picks_the_format(tmp_path):
    assert run("graph", "torus", "-o", tmp_path / "torus.graphml").exit_code == 0
    assert len(nx.read_graphml(tmp_path / "torus.graphml")) == 20


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--overlap", "1.5"], "overlap must be less than 1; got 1.5"),
        (["--columns", "z"], "no column named 'z'"),
        (["-o", "graph.doc"], "graph.doc"),
        (["-o", "no/such/folder.json"], "No such file or directory"),
    ],
)
def test_bad_input_is_a_message_and_a_failure(line, flags, cause):
    result = run("graph", line, *flags)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_the_table_is_never_overwritten(line):
    before = line.read_text()
    assert "the table itself" in run("graph", line, "-o", line).stderr
    assert line.read_text() == before


def test_a_question_is_answered_by_the_flags_that_it_names(tmp_path):
    path = tmp_path / "blanks.csv"
    rows = (f"{k / 7},{k % 5 / 3},{k / 9 if k % 2 else ''}\n" for k in range(40))
    path.write_text("a,b,c\n" + "".join(rows))
    refusal = run("graph", path)
    answers = [line.rsplit(": ", 1)[1] for line in refusal.stderr.splitlines() if line[0] == " "]
    assert refusal.exit_code == 1
    assert {"--missing drop", "--missing median"} < set(answers)
    assert all(run("graph", path, *answer.split()).exit_code == 0 for answer in answers)


def test_inspect_reports_how_a_file_was_read(line):
    report = json.loads(run("inspect", line, "--json").stdout)
    assert (report["rows"], report["columns"][1]["mean"]) == (10, 0.5)
    assert "10 rows" in run("inspect", line).stdout


def test_output_is_utf_8_whatever_the_code_page(tmp_path):
    (path := tmp_path / "assay.csv").write_text("ΔCt,größe\n1.5,2\n2.5,3\n4.5,7\n", "utf-8")

    def printed(*arguments):
        variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
        result = subprocess.run([*COMMAND, *arguments], env=variables, capture_output=True)
        return (result.stdout + result.stderr).decode("utf-8")

    columns = json.loads(printed("inspect", path, "--json"))["columns"]
    assert [column["name"] for column in columns] == ["ΔCt", "größe"]
    assert "ΔCt" in printed("inspect", path)
    assert "Δx" in printed("graph", path, "--columns", "Δx")


def test_a_sweep_is_the_same_as_in_python():
    flags = ["--count", 8, "--count", 12, "--value", 0.05, "--value", 0.4]
    report = json.loads(run("sweep", "circle", *flags, "--json").stdout)
    settings = EXAMPLES["circle"].defaults
    assert report == ml.sweep(ml.example("circle"), counts=[8, 12], values=[0.05, 0.4], **settings)
    assert [row[1]["loops"] for row in report["cells"]] == [1, 1]
    assert "0.4" in run("sweep", "circle", *flags).stdout


def test_features_come_with_confidence_and_python_can_show_progress(capsys):
    report = json.loads(run("features", "circle", "--repeats", 4, "--json").stdout)
    settings = EXAMPLES["circle"].defaults
    assert report == ml.features(ml.example("circle"), repeats=4, progress=True, **settings)
    assert [feature["kind"] for feature in report["features"]] == ["component", "loop"]
    assert "[---" in capsys.readouterr().err


def test_explain_ranks_the_columns_of_a_node(line):
    flags = "--columns x --scale none --lens x --intervals 2 --overlap 0.5 --radius 1.5 --node"
    sheet = run("explain", line, *flags.split(), 0).stdout_bytes.decode("utf-8-sig")
    first = next(csv.DictReader(sheet.splitlines()))
    assert (first["column"], float(first["mean_a"]), float(first["mean_b"])) == ("x", 3, 8)
    assert "numbered 0 to 1; got 2" in run("explain", line, *flags.split(), 2).stderr


def test_an_empty_graph_comes_with_its_cause_and_a_remedy():
    remarks = run("graph", "circle", "--radius", 1e-6, "--min-samples", 5).stderr
    remedy = remarks.splitlines()[-1].rsplit(": ", 1)[1].split()
    assert "noise" in remarks
    assert json.loads(run("graph", "circle", "--min-samples", 5, *remedy).stdout)["nodes"]


def test_every_reason_for_patches_names_its_flag(tmp_path):
    path = tmp_path / "digits.npy"
    np.save(path, load_digits().data[:500])
    remarks = run("graph", path).stderr
    assert "--cover patches: " in remarks
    assert "\n: " not in remarks


def test_a_fault_without_a_remedy_is_only_stated(tmp_path):
    path = tmp_path / "same.csv"
    path.write_text("x,y\n" + "1.5,2.5\n" * 49 + "2.5,3.5\n")
    remarks = run("graph", path, "--method", "ball").stderr
    assert remarks.endswith("because they hardly differ.\n")


def graph_rows(*arguments):
    return [node["rows"] for node in json.loads(run("graph", *arguments).stdout)["nodes"]]


@pytest.mark.parametrize("name", ["digits", "circle", "torus"])
def test_suggested_flags_give_each_view_over_an_examples_own_settings(name):
    listed = json.loads(run("suggest", name, "--json").stdout)
    views = ml.suggest(ml.example(name), scale="none")
    assert [each["title"] for each in listed] == [view.title for view in views]
    for each, view in zip(listed, views, strict=True):
        assert graph_rows(name, *each["flags"].split()) == [rows.tolist() for rows in view.nodes]


def test_suggest_prints_each_view_with_the_flags_that_were_given(tmp_path):
    path, table = tmp_path / "flares.csv", ml.example("flares")
    path.write_text("a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c, *_ in table.values.tolist()))
    printed = run("suggest", path, "--columns", "a", "--columns", "b").stdout.split("\n\n")
    views = ml.suggest(path, columns=["a", "b"])
    assert len(views) > 2
    for entry, view in zip(printed, views, strict=True):
        heading, summary, flags = entry.splitlines()
        assert (heading, summary.strip()) == (f"{view.title}: {view.about}", view.pipeline.summary)
        assert graph_rows(path, *flags.split()) == [rows.tolist() for rows in view.nodes]


def test_a_question_of_place_names_the_flags_of_the_file_that_it_is_about(tmp_path):
    first, new = tmp_path / "first.csv", tmp_path / "new.tsv"
    rows = (f"{k / 7},{k % 5 / 3},{k / 9 if k % 2 else ''}\n" for k in range(40))
    first.write_text("a,b,c\n" + "".join(rows))
    new.write_text("a\tb\tc\n3,000\t4,001\t1,000\n4,001\t3,002\t2,000\n")
    about_first = run("place", first, new).stderr
    assert "--missing drop" in about_first
    assert "new" not in about_first
    command = "place", first, new, "--missing", "drop"
    about_new = run(*command, "--new-reading", "blank=not done").stderr
    answers = [line.rsplit(": ", 1)[1] for line in about_new.splitlines() if line[0] == " "]
    assert "--new-reading decimal=point --new-reading 'blank=not done'" in answers
    assert all(run(*command, *shlex.split(answer)).exit_code == 0 for answer in answers)
    assert "--new-reading must be OPTION=VALUE" in run(*command, "--new-reading", "x").stderr
