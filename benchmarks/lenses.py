"""Times each lens, the layout and the exports, and measures the error of the sampled lenses.

python -m benchmarks.lenses [lenses] [large] [layout] [exports] [slow] [errors]

With no name, the first three run. `slow` is t-SNE and UMAP.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, Isomap, SpectralEmbedding
from sklearn.neighbors import NearestNeighbors

import mapperlab as ml
from benchmarks.timing import best_time
from benchmarks.workloads import branches, digits, noise, swiss_roll, torus
from mapperlab.core.base.arrays import Floats
from mapperlab.core.output.export.formats import FORMATS
from mapperlab.core.output.layout.place import lay_out
from mapperlab.core.topology.lenses import embeddings, geometry, scaling
from mapperlab.core.topology.lenses.registry import LENSES, lens_notes

_ROWS_CHECKED = 1_000


def _over_distances(summary: Callable[[Floats], Any], data: Floats) -> list[Any]:
    return [summary(cdist(data[at : at + 500], data)) for at in range(0, len(data), 500)]


def _density(data: Floats) -> list[Any]:
    sigma = np.median(pdist(data))
    return _over_distances(lambda block: np.exp(-((block / sigma) ** 2) / 2).mean(axis=1), data)


# What one would otherwise write with SciPy and scikit-learn, and the most rows that it is given.
PEERS: dict[str, tuple[Callable[[Floats], Any], float]] = {
    "pca1": (lambda data: PCA(3, random_state=0).fit_transform(data), np.inf),
    "eccentricity": (partial(_over_distances, partial(np.mean, axis=1)), 20_000),
    "centrality": (partial(_over_distances, partial(np.max, axis=1)), 20_000),
    "density": (_density, 10_000),
    "knn": (lambda data: NearestNeighbors(n_neighbors=15).fit(data).kneighbors(), np.inf),
    "norm": (partial(np.linalg.norm, axis=1), np.inf),
    "isomap1": (lambda data: Isomap(n_neighbors=15).fit_transform(data), 3_000),
    "spectral1": (lambda data: SpectralEmbedding(n_neighbors=15).fit_transform(data), 3_000),
    "tsne1": (lambda data: TSNE(random_state=0).fit_transform(data), 3_000),
}
QUICK = ("pca1", "eccentricity", "centrality", "density", "knn", "norm", "isomap1", "spectral1")


def seconds(work: Callable[[], object]) -> float:
    return best_time(work)[0]


def line(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    line(*cells)
    line(*["---"] * len(cells))


def beside(ours: float, theirs: float | None) -> tuple[object, ...]:
    return (ours, theirs, theirs / ours) if theirs else (ours, "–", "–")


def lens_of(data: Floats, name: str, **settings: Any) -> Floats:
    return ml.pipeline(data, **settings).lens_values(name)


def time_lenses(tables: dict[str, Floats], names: tuple[str, ...]) -> None:
    heading("table", "lens", "seconds", "SciPy or scikit-learn", "ratio")
    for name in names:
        lens_of(noise(600, 3), name)
        for title, data in tables.items():
            peer, most = PEERS.get(name, (None, 0))
            theirs = seconds(partial(peer, data)) if peer and len(data) <= most else None
            sampled = " (sampled)" * len(lens_notes(name, ml.pipeline(data).points))
            line(title, name + sampled, *beside(seconds(partial(lens_of, data, name)), theirs))


def lenses() -> None:
    tables = {"torus 2,000": torus(2_000), "digits": digits(), "300 × 20,000": noise(300, 20_000)}
    time_lenses(tables, QUICK)


def slow() -> None:
    time_lenses({"digits": digits()}, ("tsne1", "umap1"))


def large() -> None:
    tables = {
        "torus 10,000": torus(10_000),
        "branches 20,000 × 50": branches(20_000, 50, 0.15),
        "torus 1,000,000": torus(1_000_000),
    }
    time_lenses(tables, QUICK)
    time_lenses({"1,000,000 × 10": noise(1_000_000, 10)}, ("pca1",))


def _surface(rows: int, intervals: int, radius: float) -> Any:
    lens = ("column1", "column2")
    return ml.pipeline(torus(rows), lens, intervals=intervals, overlap=0.3, radius=radius)


def layout() -> None:
    heading("nodes", "edges", "seconds", "NetworkX's spring layout", "ratio")
    for sizes in [(2_000, 7, 1), (20_000, 20, 0.4), (100_000, 41, 0.15), (400_000, 130, 0.1)]:
        pipeline = _surface(*sizes)
        graph, plane = pipeline.graph, pipeline.projection.coordinates[:, :2]
        lay_out(graph, plane)
        peer = partial(nx.spring_layout, graph.to_networkx(), seed=0)
        theirs = seconds(peer) if graph.node_count < 3_000 else None
        ours = seconds(partial(lay_out, graph, plane))
        line(graph.node_count, len(graph.edges), *beside(ours, theirs))


def exports() -> None:
    heading("format", "2,000 rows, seconds", "1,000,000 rows, seconds", "megabytes")
    small, big = _surface(2_000, 7, 1), _surface(1_000_000, 20, 0.1)
    for suffix in FORMATS:
        ml.export(small, suffix)
        size = len(ml.export(big, suffix)) / 1e6
        line(suffix, *(seconds(partial(ml.export, each, suffix)) for each in (small, big)), size)


def errors() -> None:
    """Sampled lenses against their definitions, in shares of the lens's range."""
    heading("table", "lens", "mean error", "largest error", "rank correlation")
    rows = 5 * geometry.EXACT_UP_TO
    tables = {
        "torus": torus(rows),
        "branches × 50": branches(rows, 50, 0.15),
        "noise × 20": noise(rows, 20),
        "log-normal × 5": np.exp(noise(rows, 5)),
    }
    for title, data in tables.items():
        sigma = np.median(pdist(data[:5_000]))
        blocks = (cdist(data[at : at + 100], data) for at in range(0, _ROWS_CHECKED, 100))
        exact = np.hstack(
            [[d.mean(1), d.max(1), np.exp(-((d / sigma) ** 2) / 2).mean(1)] for d in blocks]
        )
        for name, values in zip(("eccentricity", "centrality", "density"), exact, strict=True):
            _compare(title, name, lens_of(data, name)[:_ROWS_CHECKED], values)

    data = swiss_roll(2 * scaling.EXACT_UP_TO)
    squares = cdist(data, data, "cityblock")
    exact = lens_of(squares, "mds1", metric="precomputed")
    _compare(
        "swiss roll, manhattan", "mds1", lens_of(data, "mds1", metric="manhattan"), exact, True
    )
    exact = Isomap(n_neighbors=15).fit_transform(data)[:, 0]
    _compare("swiss roll", "isomap1", lens_of(data, "isomap1"), exact, True)
    data = swiss_roll(3 * embeddings.FITTED)
    exact = SpectralEmbedding(n_neighbors=15, random_state=0).fit_transform(data)[:, 0]
    _compare("swiss roll", "spectral1", lens_of(data, "spectral1"), exact, True)


def _compare(title: str, name: str, ours: Floats, exact: Floats, any_unit: bool = False) -> None:
    if any_unit:
        ours = np.polyval(np.polyfit(ours, exact, 1), ours).astype(float)
    shares = np.abs(ours - exact) / np.ptp(exact)
    ranks = spearmanr(ours, exact).statistic
    line(title, LENSES[name].title, f"{shares.mean():.2%}", f"{shares.max():.2%}", f"{ranks:.4f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lenses, large, layout, exports, slow, errors)}
    for name in sys.argv[1:] or list(parts)[:3]:
        parts[name]()
