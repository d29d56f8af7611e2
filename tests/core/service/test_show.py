import io
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
import requests
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.neighbors import kneighbors_graph

import mapperlab as ml
from support.servers import free_port, has_ended, started
from support.waiting import until


def frame():
    angles = np.random.default_rng(0).uniform(0, 7, 200)
    columns = {"a": np.cos(angles), "b": np.sin(angles), "code": np.arange(200)}
    words = {"kind": np.where(angles < 3, "p", None), "day": pd.date_range("2020", periods=200)}
    return pd.DataFrame(columns | words)


def surface():
    """A torus from an OBJ file, with annotations."""
    torus = ml.example("torus")
    lines = [f"v {x} {y} {z}" for x, y, z in torus.values[:, :3]]
    lines += [f"f {a} {b} {c}" for a, b, c in torus.mesh + 1]
    sheet = {"heat": torus.column_values("y") ** 3}
    return ml.read_table(io.StringIO("\n".join(lines)), join=sheet, join_on="row_number")


def counts():
    return sparse.csr_array(np.random.default_rng(0).poisson(0.5, (200, 6)))


GRAPHS = {
    "an array lens": lambda: ml.mapper(frame(), frame()["a"] ** 3, cover=[(-1, 0.2), (-0.2, 1)]),
    "given landmarks": lambda: ml.ball_mapper(frame()[["a", "b"]].to_numpy(), 0.7, [5, 9, 30]),
    "a sparse matrix": lambda: ml.mapper(counts(), frame()["a"], color=frame()["kind"]),
    "stored distances": lambda: ml.mapper(
        kneighbors_graph(frame()[["a", "b"]], 9, mode="distance"), metric="precomputed"
    ),
    "a mesh": lambda: ml.mapper(ml.example("torus"), "x", method="reeb"),
    "a mesh from a file": lambda: ml.mapper(surface(), "heat", method="reeb"),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_the_page_gets_the_very_graph(name, tmp_path, monkeypatch):
    for variable, value in {"DATA_DIR": tmp_path, "PORT": free_port(), "WARM": False}.items():
        monkeypatch.setenv(f"MAPPERLAB_{variable}", str(value))
    graph = GRAPHS[name]()
    url, query = graph.show(browser=False, wait=False).split("?")
    until(lambda: requests.get(f"{url}healthz").ok)
    served = requests.get(f"{url}export/graph.json?{query}").json()
    assert [node["rows"] for node in served["nodes"]] == [rows.tolist() for rows in graph.nodes]


def test_a_generated_password_is_told_and_the_server_ends_with_a_killed_python(tmp_path):
    script = "import mapperlab as ml; ml.ball_mapper([[0.0], [1.0]], 0.5).show(browser=False)"
    options = {"data_dir": tmp_path, "port": 0, "warm": False, "allowed_hosts": "lab"}
    with started([sys.executable, "-c", script], **options) as python:
        assert python.prints(r"Password: (\S+)") == (tmp_path / "password").read_text().strip()
        children = psutil.Process(python.process.pid).children(recursive=True)
        assert any("mapperlab.server" in child.cmdline() for child in children)
        python.process.kill()
        until(lambda: all(map(has_ended, children)))


@pytest.mark.parametrize(
    ("shell", "waits"),
    [
        ("None", True),
        ("Object(parent=Object(interact=False))", True),
        ("Object(parent=Object())", False),
    ],
    ids=["IPython is only imported", "IPython runs a script", "a notebook"],
)
def test_it_waits_unless_python_stays_open(tmp_path, shell, waits):
    script = (
        "import sys, mapperlab as ml; from types import SimpleNamespace as Object\n"
        "graph = ml.ball_mapper([[0.0], [1.0]], 0.5)\n"
        f"sys.modules['IPython'] = Object(get_ipython=lambda: {shell})\n"
        "graph.show(browser=False); print('Returned', flush=True); import time; time.sleep(600)"
    )
    with started([sys.executable, "-c", script], data_dir=tmp_path, port=0, warm=False) as python:
        assert python.prints("(Press|Returned)") == ("Press" if waits else "Returned")


def test_a_clusterer_object_is_refused_by_name():
    with pytest.raises(ml.MapperLabError, match="clusterer object"):
        ml.mapper(frame(), clusterer=KMeans(2), intervals=2).show()
