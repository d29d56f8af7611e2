"""What users wait for, through the page, the command and Python: `python -m benchmarks.waits`."""

import argparse
import os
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
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.geometry.space import nearest

# The browser tests' driver is this benchmark's too.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
from benchmarks import waits_code, waits_page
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
_PARTS = ("page", "python", "command", "large", "start", "real")
# The tests' server departs from these.
_AS_SHIPPED = ServerOptions().model_dump(include={"warm", "background_niceness", "noise_test"})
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
    with serving(folder / f"start-{start}", ready=False, **_AS_SHIPPED) as server:
        server.prints("is at (.*)")
        page.open(server.url)
        waited = time.perf_counter() - start
    page.page.context.close()
    os.environ.clear()
    os.environ.update(before)
    return waited


def time_page(browser: Any, url: str, path: Path) -> Times:
    radius, peer = time_peer(path, path.parent)
    page = waits_page.open_page(browser, url)
    times = {"KeplerMapper, computing only": peer} | waits_page.time_page(page, path, radius)
    page.page.context.close()
    return times


def time_real_tables(browser: Any, url: str, tables: Path, folder: Path) -> None:
    """Each `.npz` file of up to 5,000 rows, as CSV with its labels. The first pass only warms."""
    print("\n| table | MB | upload to first graph, ms | intervals | overlap | radius |")
    print("|---|--:|--:|--:|--:|--:|")
    for file in [None, *sorted(tables.glob("*.npz"))]:
        table = np.load(file) if file else {"points": ribbon(*_WARM_UP), "labels": [0] * 400}
        (rows, columns), path = table["points"].shape, folder / "real.csv"
        if rows > 5000:
            continue
        frame = pl.DataFrame(table["points"], [f"x{number}" for number in range(columns)])
        frame.with_columns(label=pl.Series([f"class {x}" for x in table["labels"]])).write_csv(path)
        page = waits_page.open_page(browser, url)
        times = waits_page.time_first_graph(page, path)
        page.page.context.close()
        if file:
            cells = " | ".join(f"{1000 * seconds:,.0f}" for seconds in times.values())
            size = path.stat().st_size / 1e6
            print(f"| {file.stem} {rows:,} × {columns:,} | {size:.1f} | {cells} |", flush=True)


def time_large_graph(browser: Any, url: str, folder: Path) -> Times:
    page = waits_page.open_page(browser, url).upload(write_table(100_000, 4, folder))
    times = waits_page.time_large_graph(page.wait_for_cloud())
    page.page.context.close()
    return times


def print_table(title: str, columns: dict[str, Times]) -> None:
    print(f"\n| {title}, ms | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for wait in next(iter(columns.values())):
        cells = " | ".join(f"{1000 * times[wait]:,.0f}" for times in columns.values())
        print(f"| {wait} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(_PARTS)}; by default all")
    parser.add_argument("--size", action="append", choices=SIZES, help="by default all")
    parser.add_argument("--tables", type=Path, help="for real: a folder of .npz files")
    arguments = parser.parse_args()
    parts, sizes = arguments.parts or _PARTS, arguments.size or SIZES
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        browser = driver.launch(playwright.chromium)
        paths = {size: write_table(*SIZES[size], folder) for size in sizes if parts != ["real"]}
        also = {"an empty Dash round trip": waits_page.empty_round_trip(browser)}
        with serving(folder / "data", **_AS_SHIPPED) as server:
            timers: dict[str, Callable[[Path], Times]] = {
                "page": partial(time_page, browser, server.url),
                "python": waits_code.time_python,
                "command": partial(waits_code.time_command, folder=folder),
            }
            for part in filter(timers.__contains__, parts):
                timers[part](write_table(*_WARM_UP, folder))
                print_table(part, {size: timers[part](path) for size, path in paths.items()})
            if "real" in parts and arguments.tables:
                time_real_tables(browser, server.url, arguments.tables, folder)
            if "large" in parts:
                also |= time_large_graph(browser, server.url, folder)
        if "start" in parts:
            starts = [time_start(browser, folder, compiled=True) for _ in range(3)]
            also["from the command to the first graph"] = median(starts)
            also["the same, compiling"] = time_start(browser, folder, compiled=False)
    print_table("also", {"wait": also})


if __name__ == "__main__":
    main()
