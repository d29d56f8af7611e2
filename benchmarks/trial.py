"""One contender on one workload, in a process of its own: time, peak memory and the graph."""

import json
import subprocess
import sys
import warnings
from hashlib import blake2b
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.contenders import CONTENDERS
from benchmarks.timing import peak_megabytes, reset_peak, timed

_REPEAT_FOR_SECONDS = 0.5
_WARM_UP_ROWS = 1000
# A first run may load or compile code that the warm-up did not need, so it is not counted,
# unless it is a peer's and this slow.
_SLOW_SECONDS = 1


class Trial(NamedTuple):
    """A node is known by a hash of its rows. `edges` is a hash of them all, where it has any."""

    seconds: float
    megabytes: float
    nodes: list[str]
    edges: str | None


def run_trial(name: str, folder: Path, settings: dict[str, Any]) -> Trial:
    """`folder` holds points.npy and lens.npy."""
    arguments = ["-m", "benchmarks.trial", name, str(folder), json.dumps(settings)]
    subprocess.run([_python_for(name), *arguments], check=True, cwd=Path(__file__).parents[1])
    return Trial(*json.loads((folder / "trial.json").read_text()))


def _python_for(name: str) -> Path:
    """Peers pin versions that exclude ours and each other's, so each has its own environment."""
    from platformdirs import user_cache_path

    packages = CONTENDERS[name].packages
    if not packages:
        return Path(sys.executable)
    home = user_cache_path("mapperlab-benchmarks") / packages[0]
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not (home / "ready").exists():
        subprocess.run(["uv", "venv", "-q", "--clear", "--python", "3.11", home], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--python", python, *packages], check=True)
        (home / "ready").touch()
    return python


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()


def _measure(name: str, folder: Path, settings: dict[str, Any]) -> Trial:
    points, lens = np.load(folder / "points.npy"), np.load(folder / "lens.npy")
    prepare = CONTENDERS[name].prepare
    # Imports and compiled code are loaded before the clock starts.
    prepare(points[:_WARM_UP_ROWS], lens[:_WARM_UP_ROWS], settings)[0]()
    run, read = prepare(points, lens, settings)
    loaded, peak, times = reset_peak(), 0.0, list[float]()
    slow, fewest = (inf, 4) if name == "MapperLab" else (_SLOW_SECONDS, 2)
    while (sum(times[1:]) < _REPEAT_FOR_SECONDS or len(times) < fewest) and sum(times[:1]) < slow:
        seconds, result = timed(run)
        times.append(seconds)
        peak = peak or peak_megabytes()
    rows, edges = read(result)
    nodes = [_digest(np.sort(np.asarray(node, np.int64)).tobytes()) for node in rows]
    joined = None
    if edges is not None:
        joined = _digest(str(sorted(sorted([nodes[a], nodes[b]]) for a, b in edges)).encode())
    return Trial(float(np.median(times[1:] or times)), peak - loaded, nodes, joined)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    trial = _measure(sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3]))
    Path(sys.argv[2], "trial.json").write_text(json.dumps(trial))
