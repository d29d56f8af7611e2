import runpy
import subprocess
import sys

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from support.line import X

NAME = 'it\'s """ \\ {x}'


@pytest.fixture
def table_file(tmp_path):
    path = tmp_path / "it's #1.csv"
    rows = np.random.default_rng(0).normal(size=(150, 3)).round(4).tolist()
    lines = ["|".join(map(str, row)) for row in [["a", "b", "it's \\ {x}"], *rows]]
    path.write_text("\n".join(lines))
    return path


def run(pipeline, folder, monkeypatch, **extras):
    script = folder / "graph.py"
    script.write_bytes(formats.export(pipeline, "py", Extras(**extras)))
    monkeypatch.setattr(sys, "argv", [str(script)])
    return runpy.run_path(str(script))["graph"]


def assert_same(graph, other):
    assert graph.node_count > 1
    assert [rows.tolist() for rows in graph.nodes] == [rows.tolist() for rows in other.nodes]
    assert graph.edges.tolist() == other.edges.tolist()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"lens": ("density", "it's \\ {x}"), "sigma": 0.7, "clusterer": "single", "merge": True},
        {"cover": [(-np.inf, 0.5), (0, np.inf)], "metric": "cosine"},
        {"method": "ball", "landmarks": 12, "seed": 5, "lens": "a", "color": "knn", "neighbors": 3},
        {"method": "rips", "scale": "robust"},
        {"method": "reeb"},
    ],
)
def test_the_script_builds_the_same_graph(table_file, monkeypatch, settings):
    pipeline = ml.pipeline(ml.read_table(table_file, separator="|"), **settings)
    assert_same(
        run(pipeline, table_file.parent, monkeypatch, source=str(table_file)), pipeline.graph
    )


def test_it_reads_the_file_as_the_table_was_read(table_file, monkeypatch):
    first = table_file.read_text().splitlines()[9].split("|")[0]
    table = ml.read_table(table_file, skip_rows=3, header=False, blank=first)
    pipeline = ml.pipeline(table.take(range(120)), method="ball", landmarks=[0, 9, 50, 70])
    assert len(pipeline.points) == 119
    assert_same(
        run(pipeline, table_file.parent, monkeypatch, source=str(table_file)), pipeline.graph
    )


def test_it_opens_an_example_and_takes_a_sub_table(tmp_path, monkeypatch):
    pipeline = ml.pipeline(ml.example("torus").take(range(0, 2000, 3)), "x")
    assert_same(run(pipeline, tmp_path, monkeypatch, example="torus"), pipeline.graph)


def test_it_runs_by_itself_on_the_file_that_is_named(table_file):
    pipeline = ml.pipeline(ml.read_table(table_file))
    script = table_file.with_name("graph.py")
    script.write_bytes(formats.export(pipeline, "py", Extras(source=NAME)))
    done = subprocess.run([sys.executable, script, table_file], capture_output=True, text=True)
    assert done.stdout == f"{pipeline.graph}\n", done.stderr


def test_a_lens_given_as_values_cannot_be_written():
    with pytest.raises(SettingError, match="passed as an object"):
        ml.export(ml.pipeline(X, X**2), "py")
