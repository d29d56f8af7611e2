"""Loops, Vietoris–Rips, Reeb graphs and HDBSCAN beside peers: python -m benchmarks.topology

GUDHI is handed the simplices of a nerve ready made. It has no Reeb graph, so its time is that
of extended persistence, which counts the same loops. Every answer is compared.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from sklearn.cluster import HDBSCAN

import mapperlab as ml
from benchmarks.timing import best_time
from benchmarks.workloads import blobs, branches, digits, noise, torus
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.shapes import torus_mesh
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.hdbscan import hdbscan_labels
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.cycles import shortest_cycles
from mapperlab.core.topology.loops.lasting import reported_loops
from mapperlab.core.topology.simplicial.overlaps import find_overlaps

gudhi = import_module("gudhi")
_MOST_TRIANGLES_FOR_GUDHI = 60_000_000


class Race(NamedTuple):
    size: str
    ours: Callable[[], int]
    theirs: Callable[[], int] | None = None


def _points(cloud: Floats) -> Points:
    return Points(np.ascontiguousarray(cloud), np.arange(len(cloud), dtype=np.int32), len(cloud))


def _size(graph: Graph) -> str:
    return f"{graph.node_count:,} nodes, {len(graph.edges):,} edges"


def _gudhi_loops(tree: Any) -> int:
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=tree.dimension() < 2)
    return int([*tree.betti_numbers(), 0][1])


def _nerve(graph: Graph) -> Race:
    simplices = find_overlaps([graph.memberships], graph.row_count, fewest=3).simplices
    race = Race(_size(graph), lambda: replace(graph).loops)
    if (simplices.sizes**3).sum() / 6 > _MOST_TRIANGLES_FOR_GUDHI:
        return race
    parts = [np.empty((0, 3), np.int32)]
    for size in np.unique(simplices.sizes):
        starts = simplices.offsets[:-1][simplices.sizes == size]
        corners = starts[:, None, None] + list(combinations(range(size), 3))
        parts.append(simplices.members[corners].reshape(-1, 3))
    corners = np.vstack(parts).T
    cube = (graph.node_count,) * 3
    triangles = np.array(np.unravel_index(np.unique(np.ravel_multi_index(corners, cube)), cube))

    def theirs() -> int:
        tree = gudhi.SimplexTree()
        for level in (graph.simplices[0].T, graph.edges.T, triangles):
            tree.insert_batch(level, np.zeros(level.shape[1]))
        return _gudhi_loops(tree)

    return race._replace(theirs=theirs)


def _lasting(cloud: Floats, graph: Graph) -> Race:
    return Race(_size(graph), partial(reported_loops, _points(cloud), graph))


def _cycles(graph: Graph) -> Race:
    return Race(_size(graph), lambda: len(shortest_cycles(graph, graph.homology, graph.loops)))


def _rips(cloud: Floats, radius: float) -> Race:
    graph = ml.rips(cloud, radius=radius)

    def theirs() -> int:
        complex_ = gudhi.RipsComplex(points=cloud[graph.origins], max_edge_length=radius)
        return _gudhi_loops(complex_.create_simplex_tree(2))

    size = f"{_size(graph)}, {len(graph.simplices[2]):,} triangles"
    whole = graph.node_count == len(cloud)  # GUDHI does not assign rows to landmarks
    return Race(size, lambda: ml.rips(cloud, radius=radius).loops, theirs if whole else None)


def _reeb(steps: int, roughness: float, with_peer: bool = True) -> Race:
    coordinates, triangles = torus_mesh(2 * steps, steps)
    heights = coordinates[:, 0] + roughness * noise(len(coordinates), 1)[:, 0]

    def theirs() -> int:
        tree = gudhi.SimplexTree()
        tree.insert_batch(np.arange(len(heights))[None], heights)
        tree.insert_batch(triangles.T, np.full(len(triangles), heights.max()))
        tree.reset_filtration(-np.inf, min_dim=1)
        tree.make_filtration_non_decreasing()
        tree.extend_filtration()
        return sum(dimension == 1 for dimension, _ in tree.extended_persistence(2)[3])

    size = f"{len(triangles):,} triangles, {ml.reeb(triangles, heights).node_count:,} nodes"
    return Race(size, lambda: ml.reeb(triangles, heights).loops, theirs if with_peer else None)


def _hdbscan(cloud: Floats) -> Race:
    def ours() -> int:
        points = _points(cloud)
        return len(set(hdbscan_labels(points, points.rows, Settings()).tolist()) - {-1})

    return Race("one cell", ours, lambda: int(HDBSCAN(copy=True).fit_predict(cloud).max()) + 1)


def _races() -> Iterator[tuple[str, Callable[[], Race]]]:
    mappers: dict[str, tuple[Callable[[], Floats], list[str], int, float, float]] = {
        "torus 2,000": (partial(torus, 2_000), ["pca1"], 15, 0.43, 1),
        "digits": (digits, ["pca1", "pca2"], 10, 0.5, 25.5),
        "torus 100,000, overlap 75%": (partial(torus, 100_000), ["pca1", "pca2"], 60, 0.75, 0.3),
    }
    balls: dict[str, tuple[Callable[[], Floats], float, int | None]] = {
        "torus 1,000": (partial(torus, 1_000), 1, None),
        "torus 1,000,000": (partial(torus, 1_000_000), 0.5, None),
        "torus 200,000, small balls": (partial(torus, 200_000), 0.07, None),
        "torus 50,000, heavy overlap": (partial(torus, 50_000), 1, 3_000),
        "digits": (digits, 30.5, None),
        "branches 50,000 × 50": (partial(branches, 50_000, 50, 0.15), 1.7, None),
        "noise 10,000 × 10": (partial(noise, 10_000, 10), 2.3, None),
    }

    def mapper(name: str) -> Race:
        make, lens, intervals, overlap, radius = mappers[name]
        return _nerve(ml.mapper(make(), lens, intervals=intervals, overlap=overlap, radius=radius))

    def ball(task: str, name: str) -> Race:
        make, radius, landmarks = balls[name]
        graph = ml.ball_mapper(cloud := make(), radius=radius, landmarks=landmarks)
        if task == "lasting loops":
            return _lasting(cloud, graph)
        return _nerve(graph) if task == "loops" else _cycles(graph)

    for name in mappers:
        yield f"loops: Mapper, {name}", partial(mapper, name)
    for task in ("loops", "lasting loops", "shortest cycles"):
        for name in balls:
            yield f"{task}: balls, {name}", partial(ball, task, name)
    yield "Rips: torus 200", lambda: _rips(torus(200), 1.5)
    yield "Rips: torus 5,000", lambda: _rips(torus(5_000), 0.6)
    yield "Rips: digits", lambda: _rips(digits(), 28.5)
    yield "Rips: noise 3,000 × 20", lambda: _rips(noise(3_000, 20), 4.1)
    yield "Rips: torus 1,000,000, on landmarks", lambda: _rips(torus(1_000_000), 0.6)
    yield "Reeb: torus 2,000", partial(_reeb, 32, 0)
    yield "Reeb: torus 100,000", partial(_reeb, 224, 0)
    yield "Reeb: rough torus 100,000", partial(_reeb, 224, 0.1)
    yield "Reeb: torus 1,000,000", partial(_reeb, 708, 0, with_peer=False)
    yield "HDBSCAN: blobs 300 × 3", lambda: _hdbscan(blobs(300, 3))
    yield "HDBSCAN: blobs 20,000 × 10", lambda: _hdbscan(blobs(20_000, 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex over the rows' names")
    pattern = parser.parse_args().pattern
    print("| work | size | answer | ms | peer's ms | ratio |\n|---|---|--:|--:|--:|--:|")
    for name, prepare in _races():
        if not re.search(pattern, name):
            continue
        race = prepare()
        race.ours()  # compiled code is loaded before the clock starts
        ours, answer = best_time(race.ours)
        peer = "– | –"
        if race.theirs:
            theirs, expected = best_time(race.theirs)
            if answer != expected:
                raise SystemExit(f"{name}: we count {answer}, and the peer {expected}.")
            peer = f"{1000 * theirs:,.2f} | {theirs / ours:,.1f}"
        print(f"| {name} | {race.size} | {answer:,} | {1000 * ours:,.2f} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
