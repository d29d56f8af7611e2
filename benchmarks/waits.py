"""What users wait for, through the page, the command and Python: `python -m benchmarks.waits`."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

import mapperlab as ml
from benchmarks.trial import run_trial
from mapperlab.core.arrays import Floats
from mapperlab.core.space.neighbours import nearest

# The browser tests' driver is this benchmark's too.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
from benchmarks import waits_page
from benchmarks.waits_page import Times
from support import dashboard as driver
from support.servers import serving

SIZES = {
    "150": (150, 4),
    "2,000": (2_000, 4),
    "100,000": (100_000, 4),
    "1,000,000": (1_000_000, 4),
    "300 × 20,000": (300, 20_000),
}
_COMMAND = Path(sys.executable).with_name("mapperlab")
_NEIGHBOURS = 40
# An unrecorded first pass, so that no figure holds an import or the compiler.
_WARM_UP = (400, 12)


def ribbon(rows: int, columns: int) -> Floats:
    """A noisy Möbius band, turned at random into `columns` dimensions."""
    random = np.random.default_rng(rows + columns)
    angle, across = random.uniform(0, 2 * np.pi, rows), random.uniform(-1, 1, rows)
    ring = 3 + across * np.cos(angle / 2)
    band = np.column_stack([ring * np.cos(angle), ring * np.sin(angle), across * np.sin(angle / 2)])
    turn = np.linalg.qr(random.normal(size=(columns, 3)))[0]
    return band @ turn.T + random.normal(0, 0.02 / np.sqrt(columns), (rows, columns))


def write_table(rows: int, columns: int, folder: Path) -> Path:
    path = folder / f"ribbon-{rows}.csv"
    frame = pl.DataFrame(ribbon(rows, columns), [f"m{number}" for number in range(columns)])
    frame.write_csv(path, float_precision=6)
    return path


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run_command(*arguments: object) -> None:
    subprocess.run([_COMMAND, *map(str, arguments)], check=True, capture_output=True)


def time_python_and_command(path: Path, folder: Path) -> Times:
    table = ml.read_table(path)
    rows = ml.mapper(table).nodes[0]
    actions: dict[str, Callable[[], object]] = {
        "read_table": partial(ml.read_table, path),
        "mapper, all chosen": partial(ml.mapper, table),
        "ball_mapper, all chosen": partial(ml.ball_mapper, table),
        "explain": partial(ml.explain, table, rows),
    }
    times = {f"Python: {name}": min(map(seconds, [call] * 2)) for name, call in actions.items()}
    graph = partial(run_command, "graph", path, "-o", folder / "graph.json")
    return times | {
        "command: inspect": seconds(partial(run_command, "inspect", path)),
        "command: graph": seconds(graph),
    }


def time_peer(path: Path, folder: Path) -> tuple[float, float]:
    """KeplerMapper in the midst of the sliders' settings, at a radius that it has memory for."""
    stages = ml.pipeline(ml.read_table(path))
    points = stages.points
    probes = np.arange(min(len(points), 500), dtype=np.int32)
    radius = float(f"{np.median(nearest(points, probes, _NEIGHBOURS)[0][:, -1]):.3g}")
    np.save(folder / "points.npy", points.coordinates)
    np.save(folder / "lens.npy", stages.lens)
    settings = {"intervals": 18, "overlap": 0.33, "radius": radius, "min_samples": 5}
    return radius, run_trial("KeplerMapper", folder, settings).seconds


def time_start(browser: Any, folder: Path, compiled: bool) -> float:
    """From the command to a graph on screen, in a browser that is already running."""
    before = dict(os.environ)
    if not compiled:
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "no-kernels")
    page = driver.Dashboard(browser)
    start = time.perf_counter()
    with serving(folder / f"start-{start}", ready=False) as server:
        server.prints("is at (.*)")
        page.open(server.url)
        waited = time.perf_counter() - start
    page.page.context.close()
    os.environ.clear()
    os.environ.update(before)
    return waited


def time_size(browser: Any, url: str, size: tuple[int, int], folder: Path) -> Times:
    path = write_table(*size, folder)
    radius, peer = time_peer(path, folder)
    page = waits_page.open_page(browser, url)
    times = {"KeplerMapper, computing only": peer} | waits_page.time_page(
        page, path, folder, radius
    )
    if size == SIZES["100,000"]:
        print_times(waits_page.time_large_graph(page))
    page.page.context.close()
    return times | time_python_and_command(path, folder)


def print_times(times: Times) -> None:
    for name, value in times.items():
        print(f"{name}: {value:.3f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", help=f"any of {list(SIZES)}, or start; by default all")
    wanted = parser.parse_args().sizes or [*SIZES, "start"]
    columns: dict[str, Times] = {}
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        browser = driver.launch(playwright.chromium)
        print_times({"empty Dash round trip": waits_page.empty_round_trip(browser)})
        with serving(folder / "data") as server:
            for size in filter(SIZES.__contains__, wanted):
                if not columns:
                    time_size(browser, server.url, _WARM_UP, folder)
                columns[size] = time_size(browser, server.url, SIZES[size], folder)
                print(size, columns[size], file=sys.stderr, flush=True)
        if "start" in wanted:
            starts = [time_start(browser, folder, compiled=True) for _ in range(3)]
            first = time_start(browser, folder, compiled=False)
            print_times({"command to graph": median(starts), "the same, compiling": first})
    print(f"\n| seconds | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for wait in next(iter(columns.values()), {}):
        print(f"| {wait} | {' | '.join(f'{times[wait]:.3f}' for times in columns.values())} |")


if __name__ == "__main__":
    main()
