"""What the first graph of a real table shows, and how soon: python -m benchmarks.first_graph FOLDER

FOLDER holds a `.npz` file for each table, with its `points` and `labels`. The labels only judge.
"""

import argparse
import resource
import warnings
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import mapperlab as ml
from benchmarks.timing import timed
from mapperlab.core.base.arrays import Floats
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.loops.lasting import reported_loops
from mapperlab.core.topology.methods.registry import build_graph
from tests.support.first_graph import ring_count, scores

_RACED_FROM = 2000


def on_umap(points: Floats) -> object:
    """The best recipe with other tools: KeplerMapper on a UMAP embedding of 50 components."""
    from kmapper import Cover, KeplerMapper
    from sklearn.cluster import DBSCAN
    from sklearn.decomposition import PCA
    from umap import UMAP

    few = PCA(50).fit_transform(points) if min(points.shape) > 50 else points
    plane, cubes = UMAP().fit_transform(few), min(round((len(points) / 8) ** 0.5), 15)
    return KeplerMapper().map(plane, plane, cover=Cover(cubes, 0.3), clusterer=DBSCAN(0.5))


def flat_groups(rows: int, columns: int) -> Floats:
    """Forty five-dimensional groups, with noise in every column."""
    random = np.random.default_rng(0)
    points = np.empty((rows, columns))
    for group in np.array_split(random.permutation(rows), 40):
        within = random.normal(size=(len(group), 5)) @ random.normal(0, 0.4, (5, columns))
        points[group] = random.normal(within + random.normal(0, 0.5, columns), 0.3)
    return points


def quality(tables: dict[str, dict[str, np.ndarray]]) -> None:
    print("| table | rows × columns | cover | structure | together | degree | size | class kept |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    found = []
    for name, table in tables.items():
        graph = ml.mapper(table["points"])
        found.append(list(scores(table["points"], table["labels"], graph).values()))
        shape = " × ".join(f"{each:,}" for each in table["points"].shape)
        print(f"| {name} | {shape} | {graph.settings.cover} |", _cells(found[-1], 2), flush=True)
    # Every third table was set aside while the design was first tuned.
    aside = np.arange(len(found)) % 3 == 2
    for title, chosen in {"all": aside | True, "tuned on": ~aside, "set aside": aside}.items():
        print(f"| mean, {title} | | |", _cells(np.array(found)[chosen].mean(axis=0).tolist(), 3))
    if coil := tables.get("coil20"):
        print("\nRings in coil20:", ring_count(coil["labels"], ml.mapper(coil["points"])))


def race(tables: dict[str, Floats]) -> None:
    print("\n| table | MapperLab, s | PCA, UMAP and KeplerMapper, s | ratio |\n|---|--:|--:|--:|")
    # UMAP compiles other code from 4,096 rows on.
    for rows in (500, 5000):
        on_umap(flat_groups(rows, 20))
    ml.mapper(flat_groups(12_000, 60))
    ratios = []
    for name, points in tables.items():
        ours, theirs = (timed(lambda f=f, x=points: f(x))[0] for f in (ml.mapper, on_umap))
        ratios.append(theirs / ours)
        print(f"| {name} | {ours:.2f} | {theirs:.1f} | {ratios[-1]:.1f} |", flush=True)
    print(f"\nGeometric mean without the last: {geometric_mean(ratios[:-1] or ratios):.1f}")


def million() -> None:
    print("\n| 1,000,000 × 50 | first graph, s | slowest slider, s | peak, GB |\n|---|--:|--:|--:|")
    ml.mapper(flat_groups(12_000, 50))
    tables = {
        "forty groups": lambda: flat_groups(1_000_000, 50),
        "Gaussian noise": lambda: np.random.default_rng(0).normal(size=(1_000_000, 50)),
    }
    for name, make in tables.items():
        stages = ml.pipeline(make())
        seconds, graph = timed(lambda stages=stages: stages.graph)
        moves = {"intervals": 50}, {"overlap": 0.5}, {"radius": graph.settings.radius * 0.8}
        slowest = max(timed(lambda s=stages, m=move: _slide(s, m))[0] for move in moves)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"| {name} | {seconds:.1f} | {slowest:.2f} | {peak:.1f} |", flush=True)


def _slide(stages: Pipeline, move: dict[str, float]) -> int:
    graph = build_graph(stages.points, stages.lens, stages.settings.replace(**move))
    return reported_loops(stages.points, graph)


def _cells(values: list[float], places: int) -> str:
    return " ".join(f"{value:.{places}f} |" for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["quality", "race", "million"], default="quality")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tables = {path.stem: dict(np.load(path)) for path in sorted(arguments.folder.glob("*.npz"))}
    for table in tables.values():
        table["points"] = table["points"].astype(float)
    if arguments.part == "quality":
        quality(tables)
    elif arguments.part == "race":
        large = {n: t["points"] for n, t in tables.items() if len(t["points"]) >= _RACED_FROM}
        race(large | {"forty groups, 100,000 × 768": flat_groups(100_000, 768)})
    else:
        million()


if __name__ == "__main__":
    main()
