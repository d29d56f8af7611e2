"""Noisy clouds whose shape is known.

`loops` and `flares` are those of the Reeb graph of the first principal component. The defaults'
constants are fitted to `TUNED` and its variants; `UNSEEN` checks how they carry over.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import networkx
import numpy as np
from numpy.typing import NDArray

Cloud = NDArray[np.float64]
Rows = NDArray[np.integer[Any]]
Random = np.random.Generator
Draw = Callable[[Random, int], Cloud]
TURN = 2 * np.pi


class Found(NamedTuple):
    components: int
    loops: int
    kept: float


class Shape(NamedTuple):
    draw: Draw
    noise: float
    components: int
    loops: int
    flares: int | None = None

    def is_shown_by(self, found: Found) -> bool:
        return found[:2] == (self.components, self.loops) and found.kept >= 0.9

    def cloud(self, rows: int, seed: int) -> Cloud:
        """Shuffled, rotated, moved, and scaled by a factor between 0.001 and 1,000."""
        rng = np.random.default_rng([seed, rows])
        points = rng.permutation(self.draw(rng, rows))
        points += rng.normal(0, self.noise, points.shape)
        rotation = np.linalg.qr(rng.normal(size=(points.shape[1],) * 2)).Q
        moved = points @ rotation + rng.normal(0, 5, points.shape[1])
        return np.asarray(moved * 10 ** rng.uniform(-3, 3))


def curve(path: Callable[[Cloud], list[Cloud]], low: float = 0, high: float = TURN) -> Draw:
    return lambda rng, n: np.column_stack(path(rng.uniform(low, high, n)))


def ring(radius: float = 1, x: float = 0, y: float = 0, stretch: float = 1) -> Draw:
    return curve(lambda t: [x + stretch * radius * np.cos(t), y + radius * np.sin(t)])


def segment(start: tuple[float, ...], end: tuple[float, ...]) -> Draw:
    return curve(lambda t: [a + t * (b - a) for a, b in zip(start, end, strict=True)], 0, 1)


def gaussian(*spreads: float, at: tuple[float, ...] | float = 0) -> Draw:
    return lambda rng, n: rng.normal(at, spreads, (n, len(spreads)))


def box(*sides: float) -> Draw:
    return lambda rng, n: rng.uniform(-0.5, 0.5, (n, len(sides))) * sides


def union(*parts: Draw, shares: tuple[float, ...] | None = None) -> Draw:
    weights = np.array(shares or [1] * len(parts), np.float64)

    def draw(rng: Random, n: int) -> Cloud:
        counts = rng.multinomial(n, weights / weights.sum())
        return np.vstack([part(rng, count) for part, count in zip(parts, counts, strict=True)])

    return draw


def rays(*ends: tuple[float, ...]) -> Draw:
    return union(*(segment((0,) * len(end), end) for end in ends))


def lines(*corners: tuple[float, ...]) -> Draw:
    lengths = np.linalg.norm(np.diff(corners, axis=0), axis=1)
    return union(*starmap(segment, pairwise(corners)), shares=tuple(lengths))


def padded(draw: Draw, dimensions: int) -> Draw:
    def wide(rng: Random, n: int) -> Cloud:
        points = draw(rng, n)
        return np.pad(points, [(0, 0), (0, dimensions - points.shape[1])])

    return wide


def _torus(rng: Random, n: int) -> Cloud:
    around, across = rng.uniform(0, TURN, (2, n))
    reach = 3 + np.cos(across)
    return np.column_stack([reach * np.cos(around), reach * np.sin(around), np.sin(across)])


def _sphere(rng: Random, n: int) -> Cloud:
    points = rng.normal(size=(n, 3))
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def _uneven_ring(rng: Random, n: int) -> Cloud:
    angles = np.where(rng.random(n) < 0.4, rng.uniform(0, TURN, n), rng.vonmises(1, 2, n))
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _annulus(rng: Random, n: int) -> Cloud:
    return np.asarray(ring()(rng, n) * np.sqrt(rng.uniform(0.3, 1, (n, 1))))


def _swiss_roll(rng: Random, n: int) -> Cloud:
    t = np.sqrt(rng.uniform(4.7**2, 14.1**2, n))
    return np.column_stack([t * np.cos(t), t * np.sin(t), rng.uniform(0, 10, n)])


def _holed_plate(rng: Random, n: int) -> Cloud:
    points = box(4, 2)(rng, 3 * n)
    return np.asarray(points[np.hypot(np.abs(points[:, 0]) - 1, points[:, 1]) > 0.6][:n])


def _tube(rng: Random, n: int) -> Cloud:
    return np.column_stack([ring()(rng, n), rng.uniform(0, 6, n)])


def _moebius_band(rng: Random, n: int) -> Cloud:
    around, across = rng.uniform(0, TURN, n), rng.uniform(-0.4, 0.4, n)
    reach = 1.5 + across * np.cos(around / 2)
    return np.column_stack(
        [reach * np.cos(around), reach * np.sin(around), across * np.sin(around / 2)]
    )


def _frame(rng: Random, n: int) -> Cloud:
    points = box(3, 2)(rng, 4 * n)
    return np.asarray(points[(np.abs(points) > (1, 0.55)).any(axis=1)][:n])


def _saddle(rng: Random, n: int) -> Cloud:
    x, y = box(3, 2)(rng, n).T
    return np.column_stack([x, y, (x**2 - y**2) / 2])


_Y = rays((-2, 0), (1.5, 1), (1.5, -1))
_EIGHT = union(ring(x=-1), ring(x=1))

TUNED = {
    "ring": Shape(ring(), 0.05, 1, 1),
    "thick ring": Shape(ring(), 0.15, 1, 1),
    "uneven ring": Shape(_uneven_ring, 0.05, 1, 1),
    "open ring": Shape(curve(lambda t: [np.cos(t), np.sin(t)], 0.5, TURN - 0.5), 0.04, 1, 0),
    "ring with outliers": Shape(union(ring(), box(3, 3), shares=(96, 4)), 0.05, 1, 1),
    "ring in 40 dimensions": Shape(padded(ring(), 40), 0.05, 1, 1),
    "eight": Shape(_EIGHT, 0.06, 1, 2),
    "unequal eight": Shape(union(ring(), ring(0.3, 1.3), shares=(10, 3)), 0.025, 1, 2),
    "small ring beside large": Shape(union(ring(), ring(0.25, 1.8), shares=(4, 1)), 0.02, 2, 2),
    "two rings": Shape(union(ring(x=-1.5), ring(x=1.5)), 0.06, 2, 2),
    "nested rings": Shape(union(ring(), ring(0.5), shares=(2, 1)), 0.035, 2, 2),
    "chain of three": Shape(union(ring(x=-2), ring(), ring(x=2)), 0.05, 1, 3),
    "lollipop": Shape(union(ring(), segment((1, 0), (3.5, 0)), shares=(5, 2)), 0.05, 1, 1, 1),
    "Y": Shape(_Y, 0.07, 1, 0, 3),
    "Y in 40 dimensions": Shape(padded(_Y, 40), 0.05, 1, 0, 3),
    "X": Shape(rays((2, 1), (2, -1), (-2, 1), (-2, -1)), 0.06, 1, 0, 4),
    "spiral": Shape(curve(lambda t: [t * np.cos(t), t * np.sin(t)], 3, 15), 0.25, 1, 0),
    "torus": Shape(_torus, 0.05, 1, 1),
    "sphere": Shape(_sphere, 0.03, 1, 0),
    "Gaussian blob": Shape(gaussian(1, 1), 0, 1, 0, 0),
    "Gaussian in 10 dimensions": Shape(gaussian(*[1] * 10), 0, 1, 0, 0),
    "uniform square": Shape(box(1, 1), 0, 1, 0, 0),
    "uniform cube": Shape(box(1, 1, 1), 0, 1, 0, 0),
    "three blobs": Shape(
        union(*(gaussian(1, 1, at=at) for at in [(0, 0), (12, 0), (5, 10)])), 0, 3, 0
    ),
    "ellipse": Shape(ring(stretch=3), 0.1, 1, 1),
    "annulus": Shape(_annulus, 0.01, 1, 1),
    "theta": Shape(
        union(ring(stretch=1.5), segment((-1.5, 0), (1.5, 0)), shares=(8, 3)), 0.05, 1, 2
    ),
    "dumbbell": Shape(
        union(ring(x=-2), ring(x=2), segment((-1, 0), (1, 0)), shares=(3, 3, 1)), 0.06, 1, 2, 0
    ),
    "three sizes of ring": Shape(
        union(ring(), ring(0.6, 2.2), ring(0.4, 3.8), shares=(5, 3, 2)), 0.03, 3, 3
    ),
    "ring around a blob": Shape(union(ring(), gaussian(0.1, 0.1), shares=(3, 1)), 0.04, 2, 1),
    "two moons": Shape(
        union(
            curve(lambda t: [np.cos(t), np.sin(t)], 0, np.pi),
            curve(lambda t: [1 - np.cos(t), 0.5 - np.sin(t)], 0, np.pi),
        ),
        0.05,
        2,
        0,
    ),
    "trefoil": Shape(
        curve(
            lambda t: [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)]
        ),
        0.07,
        1,
        1,
    ),
    "helix": Shape(curve(lambda t: [np.cos(t), np.sin(t), t / 4], 0, 3 * TURN), 0.06, 1, 0),
    "Swiss roll": Shape(_swiss_roll, 0.2, 1, 0),
    "plate with two holes": Shape(_holed_plate, 0.01, 1, 2),
    "tube": Shape(_tube, 0.04, 1, 0),
    "eight with outliers": Shape(union(_EIGHT, box(5, 3), shares=(97, 3)), 0.05, 1, 2),
    "eight in 100 dimensions": Shape(padded(_EIGHT, 100), 0.03, 1, 2),
    "five flares": Shape(
        rays((3, 1, 0), (3, -1, 1), (2.5, -1, -1.5), (-3, 1, 0), (-3, -1, 0)), 0.08, 1, 0, 5
    ),
    "unequal blobs": Shape(
        union(gaussian(1, 1, 1), gaussian(0.3, 0.3, 0.3, at=(8, 0, 0)), shares=(4, 1)), 0, 2, 0
    ),
    "heavy-tailed blob": Shape(lambda rng, n: rng.standard_t(5, (n, 3)) * (2, 1, 1), 0, 1, 0),
    "five blobs in 30 dimensions": Shape(
        union(*(gaussian(*[1] * 30, at=tuple(12 * np.eye(30)[axis])) for axis in range(5))), 0, 5, 0
    ),
}

UNSEEN = {
    "triangle": Shape(lines((0, 0), (4, 0), (1, 2), (0, 0)), 0.06, 1, 1),
    "three windows": Shape(
        lines((2, 0), (2, 2), (0, 2), (0, 0), (6, 0), (6, 2), (2, 2), (4, 2), (4, 0)), 0.05, 1, 3
    ),
    "lemniscate": Shape(curve(lambda t: [2 * np.cos(t), 0.8 * np.sin(2 * t)]), 0.05, 1, 2),
    "ring with two tails": Shape(
        union(ring(), segment((1, 0), (3.5, 0.5)), segment((-1, 0), (-3.5, 0)), shares=(5, 2, 2)),
        0.05,
        1,
        1,
        2,
    ),
    "ring inside an ellipse": Shape(
        union(ring(1.8, stretch=1.6), ring(0.9), shares=(5, 2)), 0.05, 2, 2
    ),
    "unequal rings on a bar": Shape(
        union(ring(), segment((1, 0), (2, 0)), ring(0.55, 2.55), shares=(12, 2, 7)), 0.04, 1, 2, 0
    ),
    "bent ring": Shape(
        curve(lambda t: [1.5 * np.cos(t), np.sin(t), 0.6 * np.cos(2 * t)]), 0.08, 1, 1
    ),
    "Möbius band": Shape(_moebius_band, 0.03, 1, 1),
    "square frame": Shape(_frame, 0.02, 1, 1),
    "two rings in 20 dimensions": Shape(padded(union(ring(x=-1.6), ring(x=1.6)), 20), 0.05, 2, 2),
    "Y beside a ring": Shape(union(_Y, ring(x=4)), 0.05, 2, 1, 3),
    "H": Shape(
        union(
            lines((-3, 1), (3, 1)),
            lines((-3, -1), (3, -1)),
            lines((0, -1), (0, 1)),
            shares=(3, 3, 1),
        ),
        0.06,
        1,
        0,
        4,
    ),
    "trident": Shape(rays((-3, 0), (2.5, 1.8), (3, 0), (2.5, -1.8)), 0.06, 1, 0, 4),
    "wave": Shape(curve(lambda t: [t, np.sin(2 * t)], 0, 8), 0.07, 1, 0),
    "three bars": Shape(union(*(segment((0, y), (5, y)) for y in range(3))), 0.06, 3, 0),
    "saddle": Shape(_saddle, 0.03, 1, 0),
    "skewed blob": Shape(lambda rng, n: rng.gamma(2, (2, 1, 1, 1), (n, 4)), 0, 1, 0),
    "four blobs with outliers": Shape(
        union(
            *(gaussian(1, 1, at=(x, y)) for x in (-9, 9) for y in (-6, 6)),
            box(30, 24),
            shares=(12, 12, 12, 12, 1),
        ),
        0,
        4,
        0,
    ),
}

ZOO = TUNED | UNSEEN
BLOBS = {
    f"{kind} blob in {dimensions} dimensions": Shape(draw(*[1] * dimensions), 0, 1, 0, 0)
    for kind, draw in (("Gaussian", gaussian), ("uniform", box))
    for dimensions in (2, 3, 5, 10, 50)
}


def found_shape(nodes: Sequence[Rows], edges: Iterable[Sequence[int]], rows: int) -> Found:
    """Among the components that hold 3% of the rows, for a graph with no triangles."""
    graph = networkx.Graph([tuple(edge) for edge in edges])
    graph.add_nodes_from(range(len(nodes)))
    components = loops = kept = 0
    for part in networkx.connected_components(graph):
        held = len(np.unique(np.concatenate([nodes[node] for node in part])))
        if held >= 0.03 * rows:
            components, kept = components + 1, kept + held
            loops += graph.subgraph(part).number_of_edges() - len(part) + 1
    return Found(components, loops, kept / rows)


def purity(nodes: Sequence[Rows], classes: Rows) -> tuple[float, float]:
    """Over nodes of three rows or more: the share in their node's commonest class, and in any."""
    large = [node for node in nodes if len(node) >= 3]
    if not large:
        return 0.0, 0.0
    commonest = sum(int(np.bincount(classes[node]).max()) for node in large)
    return commonest / sum(map(len, large)), len(np.unique(np.concatenate(large))) / len(classes)
