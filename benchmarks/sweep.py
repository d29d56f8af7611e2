"""The stability map and the choice of defaults, in graphs of a peer: python -m benchmarks.sweep"""

import argparse
from collections.abc import Callable
from statistics import median
from typing import Any

import mapperlab as ml
from benchmarks.peers import race
from benchmarks.timing import timed
from benchmarks.workloads import TABLES, branches, torus
from mapperlab.core.analysis.stability.sweep import outline
from mapperlab.core.base.arrays import Floats

_REPEATS = 3


def seconds(work: Callable[[], object]) -> float:
    return median(timed(work)[0] for _ in range(_REPEATS))


def one_by_one(points: Floats, report: dict[str, Any], settings: dict[str, Any]) -> list[Any]:
    """The same map with no work shared."""

    def cell(count: int, radius: float) -> dict[str, Any]:
        own = settings | {"intervals": count, "radius": radius}
        pipeline = ml.pipeline(points, points[:, 0], **own)
        return outline(pipeline.points, pipeline.graph)

    return [[cell(count, radius) for radius in report["values"]] for count in report["intervals"]]


def choosing(points: Floats) -> float:
    return seconds(lambda: ml.pipeline(points, points[:, 0]).settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regex over the peers' names")
    workload = next(each for each in TABLES["Mapper"] if each.name == "torus 100,000")
    # `dbscan` on each cell is no Mapper: it has no cover and no nerve.
    matches = race(workload, f"^(?!dbscan).*({parser.parse_args().only})")[1]
    peer = min(matches, key=lambda match: match.theirs.seconds)
    points, settings = workload.load()[0], workload.settings

    report = ml.sweep(points, points[:, 0], **settings)
    unshared, cells = timed(lambda: one_by_one(points, report, settings))
    if cells != report["cells"]:
        raise SystemExit("The map differs from its graphs built one by one.")
    size = f"{len(report['intervals'])} × {len(report['values'])}"
    times = {
        f"one graph by {peer.peer}, the fastest peer run": peer.theirs.seconds,
        f"a {size} map": seconds(lambda: ml.sweep(points, points[:, 0], **settings)),
        "the same map, one graph at a time": unshared,
        "choosing the defaults": choosing(points),
    }
    print("| torus of 100,000 rows | ms | graphs of the peer |\n|---|--:|--:|")
    for name, taken in times.items():
        print(f"| {name} | {1000 * taken:,.0f} | {taken / peer.theirs.seconds:.2f} |")
    print("\n| choosing the defaults | ms |\n|---|--:|")
    for name, cloud in (
        ("torus 2,000", torus(2_000)),
        ("torus 1,000,000", torus(1_000_000)),
        ("branches 50,000 × 50", branches(50_000, 50, 0.15)),
        ("branches 20,000 × 384", branches(20_000, 384, 0.05)),
    ):
        print(f"| {name} | {1000 * choosing(cloud):,.0f} |")


if __name__ == "__main__":
    main()
