"""The inputs on which MapperLab and its peers are timed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits, make_blobs, make_swiss_roll
from sklearn.decomposition import PCA

import mapperlab as ml
from mapperlab.core.base.arrays import Floats

LIBRARIES = ("KeplerMapper", "giotto-tda", "tda-mapper", "zen-mapper")
QUICKEST = LIBRARIES[:2]
BALL_PEERS = ("fast-ballmapper (ball tree)", "fast-ballmapper (FAISS)")


@dataclass(frozen=True)
class Workload:
    """`lenses` is 0 for Ball Mapper, 1 for the first column, 2 for two principal components.

    With `principal`, one lens is the first principal component.
    """

    name: str
    make: Callable[[], Floats]
    lenses: int
    settings: dict[str, Any]
    peers: tuple[str, ...]
    principal: bool = False

    def load(self) -> tuple[Floats, Floats]:
        points = np.ascontiguousarray(self.make(), np.float64)
        if self.lenses == 2 or self.principal:
            components = PCA(self.lenses, random_state=0).fit_transform(points)
            return points, np.ascontiguousarray(components)
        return points, points[:, : self.lenses].copy()


def torus(rows: int, size: float = 1) -> Floats:
    around, across = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, rows))
    ring = 3 + np.cos(across)
    points: Floats = np.column_stack([ring * np.cos(around), ring * np.sin(around), np.sin(across)])
    return size * points


def branches(rows: int, columns: int, noise: float) -> Floats:
    random = np.random.default_rng(0)
    rays = random.normal(size=(6, columns))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    along: Floats = rays[random.integers(0, 6, rows)] * random.uniform(0, 10, (rows, 1))
    return along + random.normal(0, noise, (rows, columns))


def noise(rows: int, columns: int) -> Floats:
    return np.random.default_rng(0).normal(size=(rows, columns))


def digits() -> Floats:
    return np.asarray(load_digits().data)


def blobs(rows: int, columns: int) -> Floats:
    return np.asarray(make_blobs(rows, columns, centers=20, random_state=0)[0])


def swiss_roll(rows: int) -> Floats:
    return np.asarray(make_swiss_roll(rows, noise=0.2, random_state=0)[0])


def fingerprints(rows: int, bits: int) -> Floats:
    """Thirty sparse bit patterns, each row with one bit in fifty flipped."""
    random = np.random.default_rng(0)
    patterns = (random.random((30, bits)) < 0.15)[random.integers(0, 30, rows)]
    return np.asarray(patterns ^ (random.random((rows, bits)) < 0.02), np.float64)


def _mapper(
    name: str,
    make: Callable[[], Floats],
    lenses: int,
    values: tuple[float, ...],
    peers: tuple[str, ...] = QUICKEST,
    **more: Any,
) -> Workload:
    settings = dict(zip(("intervals", "overlap", "radius", "min_samples"), values, strict=False))
    return Workload(name, make, lenses, settings | more, peers)


def _ball(name: str, make: Callable[[], Floats], radius: float) -> Workload:
    return Workload(name, make, 0, {"radius": radius}, BALL_PEERS)


def _single(rows: int, peers: tuple[str, ...]) -> Workload:
    return _mapper(f"torus {rows:,}", partial(torus, rows), 1, (15, 0.3), peers, clusterer="single")


def _metric(metric: str, radius: float) -> Workload:
    name, make = "branches 10,000 × 50", partial(branches, 10_000, 50, 0.15)
    if metric in ("hamming", "jaccard"):
        name, make = "fingerprints 5,000 × 256", partial(fingerprints, 5_000, 256)
    return _mapper(f"{metric}, {name}", make, 2, (10, 0.3, radius, 5), metric=metric)


def real_tables(folder: Path) -> list[Workload]:
    """Each `.npz` file whose `points` have 1,000 rows or more, at the radius chosen for PCA 1."""
    workloads = []
    for file in sorted(folder.glob("*.npz")):
        points = np.load(file)["points"].astype(np.float64)
        if len(points) >= 1000:
            name = f"{file.stem} {len(points):,} × {points.shape[1]:,}"
            values = 15, 0.4, ml.mapper(points, "pca1").settings.radius or 0, 3
            workloads.append(
                replace(_mapper(name, points.copy, 1, values, LIBRARIES), principal=True)
            )
    return workloads


_BRANCHES_50 = partial(branches, 50_000, 50, 0.15)
_BRANCHES_384 = partial(branches, 20_000, 384, 0.05)
_ALL = (*LIBRARIES, "dbscan")
_MILLION = partial(torus, 1_000_000)

TABLES: dict[str, list[Workload]] = {
    "Mapper": [
        _mapper("torus 2,000", partial(torus, 2_000), 1, (15, 0.43, 1, 1), _ALL),
        _mapper("digits", digits, 2, (10, 0.5, 25.5, 3), LIBRARIES),
        _mapper("torus 100,000", partial(torus, 100_000), 1, (15, 0.3, 0.3, 5), _ALL),
        _mapper("branches 50,000 × 50", _BRANCHES_50, 2, (10, 0.3, 1.5, 5), LIBRARIES),
        _mapper("branches 20,000 × 384", _BRANCHES_384, 2, (10, 0.3, 1.45, 5), LIBRARIES),
        _mapper("torus 1,000,000", _MILLION, 1, (15, 0.3, 0.1, 5), ("KeplerMapper", "dbscan")),
    ],
    "Other shapes": [
        _mapper("swiss roll 50,000", partial(swiss_roll, 50_000), 2, (20, 0.4, 0.6, 10)),
        _mapper("blobs 50,000 × 10", partial(blobs, 50_000, 10), 1, (12, 0.3, 2.5, 10)),
        _mapper("blobs 30,000 × 100", partial(blobs, 30_000, 100), 1, (12, 0.3, 13, 5)),
        _mapper("noise 100,000 × 2", partial(noise, 100_000, 2), 1, (30, 0.3, 0.01, 5)),
        _mapper("noise 30,000 × 6", partial(noise, 30_000, 6), 1, (10, 0.5, 0.9, 5)),
    ],
    "Metrics": [
        _metric("manhattan", 8.5),
        _metric("chebyshev", 0.5),
        _metric("cosine", 0.05),
        _metric("correlation", 0.05),
        _metric("hamming", 0.04),
        _metric("jaccard", 0.22),
    ],
    "No structure": [
        _mapper("noise 30,000 × 20", partial(noise, 30_000, 20), 1, (10, 0.3, 3.5, 5)),
        _mapper("noise 10,000 × 300", partial(noise, 10_000, 300), 1, (10, 0.3, 22, 5)),
        _mapper(
            "one blob, huge radius", partial(noise, 20_000, 3), 1, (10, 0.3, 100, 5), _ALL[::4]
        ),
        _mapper("all rows equal", lambda: np.ones((8_000, 3)), 1, (1, 0.3, 1, 5), _ALL[::4]),
    ],
    "Ball Mapper": [
        _ball("torus 1,000", partial(torus, 1_000), 1),
        _ball("digits", digits, 30.5),
        _ball("torus 100,000", partial(torus, 100_000), 0.5),
        _ball("branches 50,000 × 50", _BRANCHES_50, 1.7),
        _ball("torus 1,000,000", _MILLION, 0.5),
    ],
    "Single linkage": [
        _single(2_000, ("giotto-tda", "SciPy")),
        _single(50_000, ("giotto-tda", "SciPy")),
        _mapper("digits", digits, 2, (10, 0.5), ("giotto-tda", "SciPy"), clusterer="single"),
        _single(200_000, ()),
    ],
    "Scaling at equal density": [
        _mapper("torus 1,000,000", _MILLION, 1, (15, 0.3, 0.1, 5), ()),
        _mapper("torus 10,000,000", partial(torus, 10**7, 10**0.5), 1, (15, 0.3, 0.1, 5), ()),
    ],
}
