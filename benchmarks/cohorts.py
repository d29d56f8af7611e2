"""The CPU seconds of arrows, a range of time and placing a second cohort, after the graph."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.app import create_app
from mapperlab.cli import main
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.workspace import Workspace

VISITS = 50


def write_cohort(path, count, seed):
    """Patients who go round a ring in five columns, with their rows shuffled."""
    random, rows = np.random.default_rng(seed), np.arange(count)
    angles = rows % VISITS / 8 + np.repeat(random.uniform(0, 7, count // VISITS), VISITS)
    cells = {c: np.cos(angles + n) + random.normal(0, 0.05, count) for n, c in enumerate("abcde")}
    cells |= {"patient": rows // VISITS, "date": np.datetime64("2020-01-01") + rows % VISITS}
    pl.DataFrame(cells).sample(fraction=1, shuffle=True, seed=0).write_csv(path, float_precision=4)


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(folder, count):
    first, second = folder / "first.csv", folder / "second.csv"
    write_cohort(first, count, 0)
    write_cohort(second, count, 1)
    graph = ml.mapper(first)
    client = create_app(Workspace(ServerOptions(data_dir=folder / "data"))).server.test_client()

    def post(path, **content):
        response = client.post(path, **content)
        assert response.status_code == 200
        assert "error" not in response.json, response.json
        return response.json

    def channel(name, **request):
        return post(f"/channels/{name}", json={"address": address, "job": None, **request})

    def command(*words):
        result = CliRunner().invoke(main, [*map(str, words), "-o", str(folder / "out.csv")])
        assert result.exit_code == 0, result.stderr

    address = "data=" + post("/upload", data={"file": first.open("rb")})["id"]
    address = channel("view", has={}, selection=None)["address"]
    days = {"tool": "range", "column": "date", "low": None, "high": "2020-01-09", "narrow": False}
    return {
        "Arrows, page": lambda: channel("time"),
        "Arrows, Python": lambda: ml.moves(graph),
        "Arrows, command with reading and the graph": lambda: command("moves", first),
        "A range of time, page": lambda: channel("select", picks=[days]),
        "Placing, page": lambda: post(f"/place.json?{address}", data={"file": second.open("rb")}),
        "Placing, Python": lambda: graph.place(second),
        "Placing, command with reading and the graph": lambda: command("place", first, second),
    }


if __name__ == "__main__":
    # The first size also loads the compiled loops.
    for size in map(int, sys.argv[1:] or (2000, 2000, 1_000_000)):
        with TemporaryDirectory() as scratch:
            for name, work in measure(Path(scratch), size).items():
                print(f"{size:>9,}  {seconds(work):6.2f}  {name}", flush=True)
