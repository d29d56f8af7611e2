"""The seconds that each step of a study takes on the page, in the command and in Python.

python -m benchmarks.cohorts [ROWS ...]

The page's figure is the server's answer, and like Python's it starts from a finished graph. The
command's includes starting Python, reading the file and building the graph.
"""

import secrets
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from sklearn.datasets import load_digits

import mapperlab as ml
from benchmarks.timing import timed
from mapperlab.app import create_app
from mapperlab.core.analysis.rowsets import encode_rows
from mapperlab.core.base.query import query_text
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.workspace import Workspace

# A step's work on the page, in the command and in Python.
Steps = dict[str, tuple[Callable[[], Any], Callable[[], Any], Callable[[], Any]]]

_PLACES = ("page", "command", "Python")
_VISITS = 50
_SLICED = {"columns": "x", "lens": "x", "intervals": "20", "overlap": "0.2", "radius": "0.1"}
_EXPLAINING = {"following": False, "comparison": [None, None], "search": "", "limits": [3, 8]}
# An unrecorded first pass, so that no figure holds an import or the compiler.
_WARM_UP = 500


def cohort(count: int, seed: int) -> pl.DataFrame:
    """Patients who go round a ring in five columns, and whose hazard follows it. Rows shuffled."""
    random, rows = np.random.default_rng(seed), np.arange(count)
    angles = rows % _VISITS / 8 + random.uniform(0, 7, count)[rows // _VISITS]
    cells = {c: np.cos(angles + n) + random.normal(0, 0.05, count) for n, c in enumerate("abcde")}
    cells |= {"patient": rows // _VISITS, "date": np.datetime64("2020-01-01") + rows % _VISITS}
    ends, lost = random.exponential(40 * np.exp(cells["a"])), random.uniform(0, 120, count)
    cells |= {"survival": np.minimum(ends, lost), "died": ends < lost}
    return pl.DataFrame(cells).sample(fraction=1, shuffle=True, seed=0)


def titles(count: int) -> pl.DataFrame:
    """A number, and a title of ten words."""
    random = np.random.default_rng(0)
    numbers = pl.DataFrame(random.zipf(1.2, (count, 10)) % 50_000)
    words = pl.concat_str(pl.lit("word") + pl.all().cast(str), separator=" ")
    return numbers.select(title=words).with_columns(x=random.random(count))


def images(count: int) -> pl.DataFrame:
    """A number, and a digit's 64 pixels."""
    random, digits = np.random.default_rng(0), load_digits().data.astype(np.int8)
    pixels = pl.DataFrame(digits[random.integers(len(digits), size=count)])
    return pixels.with_columns(x=random.random(count))


class Study:
    """One table, with its graph open on a server and in Python."""

    def __init__(self, frame: pl.DataFrame, path: Path, **settings: str) -> None:
        frame.write_parquet(path)
        self.path, self.flags = path, [f"--{name}={text}" for name, text in settings.items()]
        self.graph = ml.mapper(path, **settings)
        options = ServerOptions(data_dir=path.with_suffix(""))
        self.client = create_app(Workspace(options)).server.test_client()
        data = self.upload("/upload", path).json["id"]
        self.address = query_text({n: [text] for n, text in {"data": data, **settings}.items()})
        self.address = self.ask("view", has={}).json["address"]

    def post(self, route: str, **content: Any) -> Any:
        response = self.client.post(route, **content)
        assert response.status_code == 200, response.text
        assert not (response.is_json and "error" in response.json), response.json
        return response

    def upload(self, route: str, path: Path) -> Any:
        with path.open("rb") as file:
            return self.post(route, data={"file": file})

    def ask(self, channel: str, **request: Any) -> Any:
        usual = {"address": self.address, "job": secrets.token_hex(16), "selection": None}
        return self.post(f"/channels/{channel}", json=usual | request)

    def explain(self) -> Any:
        rows = np.isin(np.arange(self.graph.row_count), self.graph.nodes[0])
        return self.ask("explain", selection=encode_rows(rows), groups=[], **_EXPLAINING)

    def run(self, command: str, *words: str | Path) -> None:
        line = [sys.executable, "-m", "mapperlab.cli", command, self.path, *words, *self.flags]
        subprocess.run(line, cwd=self.path.parent, check=True, capture_output=True)


def cohort_steps(count: int, folder: Path) -> Steps:
    study = Study(cohort(count, 0), folder / "cohort.parquet")
    cohort(count, 1).write_parquet(second := folder / "second.parquet")
    graph, ask, run = study.graph, study.ask, study.run
    thirds = dict(zip("ABC", np.array_split(range(graph.node_count), 3), strict=True))
    masks = {name: graph.membership[:, nodes].sum(axis=1) > 0 for name, nodes in thirds.items()}
    groups = [{"name": n, "rows": encode_rows(rows), "length": count} for n, rows in masks.items()]
    flags = [f"--group={name}={','.join(map(str, nodes))}" for name, nodes in thirds.items()]
    stage = {"positions": None, "room": [[-900, -600], [900, 600]], "font": 20}
    curves = {"shown": True, "every_group": True, "outcome": {}, **_EXPLAINING}
    return {
        "Labels for three groups": (
            partial(ask, "labels", groups=groups, groupsKey="thirds", **stage),
            partial(run, "graph", "-o", "out.svg", *flags),
            partial(ml.export, graph, "svg", groups=masks),
        ),
        "Their survival, with the curves": (
            partial(ask, "explain", groups=groups, **curves),
            partial(run, "survival", "-o", "out.svg", *flags),
            lambda: ml.export(ml.survival(graph, masks), "svg"),
        ),
        "Arrows": (partial(ask, "time"), partial(run, "moves"), partial(ml.moves, graph)),
        "Placing as many rows again": (
            partial(study.upload, f"/place.json?{study.address}", second),
            partial(run, "place", second, "-o", "out.csv"),
            partial(graph.place, second),
        ),
        "The report, with its test against noise": (
            partial(study.post, f"/export/graph.report?{study.address}", json={"groups": groups}),
            partial(run, "report", "-o", "out.html", *flags),
            partial(ml.report, graph, masks),
        ),
    }


def content_steps(frame: pl.DataFrame, path: Path, held: str, compared: str) -> Steps:
    """Outside the page, what a node holds is in the exported page with contents."""
    study, exported = Study(frame, path, **_SLICED), "html-with-contents"
    return {
        f"Hovering a node: {held}": (
            partial(study.ask, "contents", node=0),
            partial(study.run, "graph", "--format", exported),
            partial(ml.export, study.graph, exported),
        ),
        f"Explaining a node: {compared}": (
            study.explain,
            partial(study.run, "explain", "--node", "0"),
            partial(ml.explain, study.graph, study.graph.nodes[0]),
        ),
    }


def measure(count: int, places: Sequence[str] = _PLACES) -> dict[str, list[float]]:
    seconds = {}
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for prepare in (
            lambda: cohort_steps(count, folder),
            lambda: content_steps(titles(count), folder / "titles.parquet", "titles", "words"),
            lambda: content_steps(images(count), folder / "images.parquet", "image", "pixels"),
        ):
            for step, works in prepare().items():
                seconds[step] = [timed(works[_PLACES.index(place)])[0] for place in places]
                print(f"{count:,} rows: {step}", file=sys.stderr)
    return seconds


def main() -> None:
    measure(_WARM_UP, ("page", "Python"))
    sizes = {size: measure(size) for size in map(int, sys.argv[1:] or (2000, 1_000_000))}
    headings = [f"{size:,} rows, {place}" for size in sizes for place in _PLACES]
    print(f"| Seconds | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    for step in next(iter(sizes.values())):
        cells = (f"{each:.3f}" for seconds in sizes.values() for each in seconds[step])
        print(f"| {step} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
