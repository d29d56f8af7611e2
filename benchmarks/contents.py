"""CPU seconds for names, words and images, on the page's server, in Python and in the command.

python -m benchmarks.contents 2000 1000000
"""

import secrets
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from click.testing import CliRunner
from sklearn.datasets import load_digits

import mapperlab as ml
from mapperlab.app import create_app
from mapperlab.cli import main
from mapperlab.core.analysis.rowsets import encode_rows
from mapperlab.core.base.query import query_text
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.workspace import Workspace

SETTINGS = {"columns": "x", "lens": "x", "intervals": "20", "overlap": "0.2", "radius": "0.1"}


def write_table(path: Path, count: int) -> None:
    """Each row has a number, a digit's 64 pixels, and a title of ten words."""
    rng, digits = np.random.default_rng(0), load_digits().data.astype(np.int8)
    pixels = pl.DataFrame(digits[rng.integers(len(digits), size=count)])
    numbers = pl.DataFrame(rng.zipf(1.2, (count, 10)) % 50_000)
    title = numbers.select(pl.concat_str(pl.lit("word") + pl.all().cast(str), separator=" "))
    pixels.with_columns(x=rng.random(count), title=title.to_series()).write_parquet(path)


def timed(label: str, work: Callable[[], Any]) -> Any:
    start = time.process_time()
    result = work()
    print(f"  {label:<44}{time.process_time() - start:7.3f}", flush=True)
    return result


def on_the_page(path: Path, count: int) -> None:
    client = create_app(
        Workspace(ServerOptions(data_dir=path.parent / "data"))
    ).server.test_client()
    data = client.post("/upload", data={"file": path.open("rb")}).json["id"]
    address = query_text({"data": [data]} | {name: [text] for name, text in SETTINGS.items()})

    def ask(label: str, channel: str, **request: Any) -> None:
        body = {"address": address, "job": secrets.token_hex(16), "selection": None, **request}
        answer = timed(label, lambda: client.post(f"/channels/{channel}", json=body))
        assert "error" not in answer.json, answer.json

    ask("page: the first graph", "view", has={})
    ask("page: the first hover", "contents", node=0)
    ask("page: a node", "contents", node=1)
    ask("page: a point", "contents", row=1)
    listing = {"listed": None, "sort": None, "descending": False, "groups": [], "search": ""}
    ask("page: 100 rows", "rows", start=0, stop=100, page=0, **listing)
    shown = {
        "following": False,
        "comparison": [None, None],
        "groups": [],
        "search": "",
        "limits": [3, 8],
    }
    for label, step in (("page: the first explanation", 3), ("page: another", 4)):
        ask(label, "explain", selection=encode_rows(np.arange(count) % step == 0), **shown)


def in_python(path: Path) -> None:
    graph = ml.mapper(path, **SETTINGS)
    texts = ml.mapper(pl.read_parquet(path, columns=["x", "title"]), **SETTINGS)
    timed("Python: explain", lambda: ml.explain(graph, graph.nodes[0]))
    timed("Python: explain, without the pixels", lambda: ml.explain(texts, graph.nodes[0]))
    ml.export(graph, "svg")
    for suffix in ("html", "with-contents.html"):
        timed(f"Python: export {suffix}", lambda suffix=suffix: ml.export(graph, suffix))


def in_the_command(path: Path) -> None:
    flags = [part for name, text in SETTINGS.items() for part in (f"--{name}", text)]
    arguments = ["explain", str(path), "--node", "0", *flags]
    result = timed("command: explain, with reading", lambda: CliRunner().invoke(main, arguments))
    assert result.exit_code == 0, result.output


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [2000]):
        print(f"{size:,} rows")
        with tempfile.TemporaryDirectory() as folder:
            write_table(table := Path(folder, "table.parquet"), size)
            on_the_page(table, size)
            in_python(table)
            in_the_command(table)
