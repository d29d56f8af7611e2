"""What a person waits for in Python and at the command line, from the file to the result."""

import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import mapperlab as ml
from benchmarks.timing import timed
from benchmarks.waits_page import Times
from mapperlab.flags import as_flags

_COMMAND = Path(sys.executable).with_name("mapperlab")
# All other settings are chosen from the data, and that is timed too.
_GRAPHS: dict[str, dict[str, Any]] = {
    "Mapper": {},
    "lens Eccentricity": {"lens": "eccentricity"},
    "lens Density": {"lens": "density"},
    "metric Manhattan": {"metric": "manhattan"},
    "single linkage": {"clusterer": "single"},
    **{f"method {name}": {"method": name.lower()} for name in ("Ball", "Rips", "Reeb")},
}
_EXPORTS = ("svg", "png", "html", "json", "csv")


def time_python(path: Path) -> Times:
    """The table is read once, and exports start from a finished graph."""
    table = ml.read_table(path)
    stages = ml.pipeline(table)
    _ = stages.layout, stages.colouring

    def graph(settings: dict[str, Any]) -> object:
        return ml.pipeline(table, **settings).graph

    actions: dict[str, Callable[[], object]] = {
        "reading": partial(ml.read_table, path),
        **{name: partial(graph, settings) for name, settings in _GRAPHS.items()},
        "explanation": partial(ml.explain, table, stages.graph.nodes[0]),
        "stability map": partial(ml.sweep, table),
        "confidence": partial(ml.features, table, against_noise=False),
        **{f"export {each.upper()}": partial(ml.export, stages, each) for each in _EXPORTS},
    }
    return {name: timed(action)[0] for name, action in actions.items()}


def time_command(path: Path, folder: Path) -> Times:
    def run(line: str) -> None:
        command, *flags = shlex.split(line)
        subprocess.run(
            [_COMMAND, command, path, *flags], cwd=folder, check=True, capture_output=True
        )

    lines = {
        "reading": "inspect",
        **{name: f"graph -o out.svg {as_flags(settings)}" for name, settings in _GRAPHS.items()},
        "explanation": "explain --node 0",
        "stability map": "sweep",
        "confidence": "features --no-against-noise",
        **{f"export {each.upper()}": f"graph -o out.{each}" for each in _EXPORTS},
    }
    return {name: timed(partial(run, line))[0] for name, line in lines.items()}
