"""Many visitors on one server, as Markdown: python -m benchmarks.load [--visitors N] [--seconds S]

Starts `mapperlab serve` on loopback. Each visitor has a table of their own, and moves the radius to
a new value once a second, so no graph comes from the cache. Fails on any error or wrong answer.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import numpy as np
import psutil

import mapperlab as ml
from benchmarks.visitor import Visitor
from benchmarks.workloads import torus
from mapperlab.core.base.query import parse_query, settings_from_query

ROWS = 5_000
_LONGEST_ALONE_SECONDS = 60
_LENS = "lens=column1"
_MEGABYTE = 2**20


@dataclass
class Phase:
    name: str
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    graphs: list[tuple[Visitor, str, list[int]]] = field(default_factory=list)
    # The server's own, and that of its background processes, once a second.
    megabytes: list[tuple[float, float]] = field(default_factory=list)

    def percentile(self, percent: float) -> float:
        return float(np.percentile(self.waits, percent)) if self.waits else float("nan")


@contextmanager
def server() -> Iterator[tuple[int, psutil.Process]]:
    # Compiled beforehand, as on a server that has run before.
    subprocess.run([sys.executable, "-m", "mapperlab.core.service.warm"], check=True)
    with TemporaryDirectory() as data:
        command = [str(Path(sys.executable).with_name("mapperlab")), "serve", "--no-browser"]
        command += ["--no-warm", "--host", "127.0.0.1", "--port", "0", "--data-dir", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                (port,) = re.findall(r":(\d+)/", process.stdout.readline())
                yield int(port), psutil.Process(process.pid)
            finally:
                process.terminate()


def visit(visitor: Visitor, seconds: int, phase: Phase) -> None:
    """On a fixed schedule. A move that is made late has waited since it was due."""
    visitor.reconnect()
    first = time.perf_counter() + random.random()
    for due in first + np.arange(seconds):
        late = max(0.0, time.perf_counter() - due)
        time.sleep(max(0.0, due - time.perf_counter()))
        try:
            wait, answer = visitor.move_slider(random.uniform(0.3, 1))
        except (RuntimeError, OSError) as error:
            phase.errors.append(str(error))
            visitor.reconnect()
            continue
        phase.waits.append(late + wait)
        phase.graphs.append((visitor, answer["address"], answer["graph"]["sizes"]))
        if not visitor.owns(answer):
            phase.errors.append("another visitor's table")


def run(name: str, visitors: list[Visitor], seconds: int, process: psutil.Process) -> Phase:
    phase = Phase(name)
    with ThreadPoolExecutor(len(visitors)) as pool:
        visits = [pool.submit(visit, visitor, seconds, phase) for visitor in visitors]
        while not all(each.done() for each in visits):
            with suppress(psutil.NoSuchProcess):
                children = sum(child.memory_info().rss for child in process.children())
                own = process.memory_info().rss
                phase.megabytes.append((own / _MEGABYTE, children / _MEGABYTE))
            time.sleep(1)
        for each in visits:
            each.result()
    return phase


def keep_sweeping(visitor: Visitor, stop: Event) -> float:
    """How many stability maps were completed. Each has another overlap, so none is cached."""
    for done in count():
        address = visitor.address_with("overlap", 0.3 + done / 1000)
        while (answer := visitor.watch("stability", address))["state"] == "running":
            if stop.wait(1):
                return float(done + answer["share"])
    raise AssertionError


def settle(visitors: list[Visitor]) -> None:
    """Let the slider's marks, which every page asks for on opening, be drawn."""
    for visitor in visitors:
        visitor.reconnect()
        visitor.move_slider(0.5)
        while visitor.watch("marks", visitor.address, asked=False).get("state") == "running":
            time.sleep(0.05)


def check_graphs(phase: Phase) -> None:
    """Every answer must be the graph of that visitor's own rows."""
    for visitor, address, sizes in phase.graphs:
        settings = settings_from_query(parse_query(address), {})
        graph = ml.mapper(
            visitor.points, **settings.model_dump(exclude_unset=True, exclude={"method"})
        )
        if graph.memberships.sizes.tolist() != sizes:
            phase.errors.append("a graph that is not the visitor's own")


def report(phases: list[Phase]) -> None:
    waits = "median, ms | 95%, ms | 95% ÷ alone"
    print(f"| who | moves | errors | {waits} | server's MB, by quarter | background MB |")
    print("|---" * 8 + "|")
    for phase in phases:
        own, children = np.array(phase.megabytes).T
        quarters = [f"{part.max():.0f}" for part in np.array_split(own, 4) if part.size]
        middle, high = phase.percentile(50), phase.percentile(95)
        print(
            f"| {phase.name} | {len(phase.waits):,} | {len(phase.errors)} | {1000 * middle:.1f} "
            f"| {1000 * high:.1f} | {high / phases[0].percentile(95):.1f} "
            f"| {', '.join(quarters)} | {children.max():.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=120, help="of each crowded phase")
    parser.add_argument("--sweep-rows", type=int, default=1_000_000)
    flags = parser.parse_args()

    tables = np.split(torus(ROWS * flags.visitors), flags.visitors)
    crowd = f"{flags.visitors} visitors"
    with server() as (port, process), ThreadPoolExecutor(1) as pool:
        visitors = [Visitor(port, table, _LENS) for table in tables]
        settle(visitors)
        phases = [
            run("1 visitor", visitors[:1], min(flags.seconds, _LONGEST_ALONE_SECONDS), process),
            run(crowd, visitors, flags.seconds, process),
        ]
        sweeper, stop = Visitor(port, torus(flags.sweep_rows), _LENS), Event()
        maps = pool.submit(keep_sweeping, sweeper, stop)
        try:
            name = f"{crowd}, and a sweep of {flags.sweep_rows:,} rows"
            phases.append(run(name, visitors, flags.seconds, process))
        finally:
            stop.set()
        swept = maps.result()

    for phase in phases:
        check_graphs(phase)
    report(phases)
    print(f"\nThe sweep completed {swept:.2f} maps meanwhile.")
    if errors := {error for phase in phases for error in phase.errors}:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
