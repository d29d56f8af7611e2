"""Embeddings that keep neighbours together: spectral, t-SNE and UMAP."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from threadpoolctl import threadpool_limits

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.parallel.threads import CORES
from mapperlab.core.geometry.eigen import (
    leading_eigenpairs,
    leading_eigenpairs_of,
    one_blas_thread,
    oriented,
)
from mapperlab.core.geometry.neighbours import neighbours_of_all
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.lenses.neighbours import connected_graph
from mapperlab.core.topology.lenses.scaling import mds

_PERPLEXITY = 30
_ROWS_FOR_A_THREAD = 1_000
_SHIFT = 1e-9
_MOST_FACTORING = 5e9  # rows × bandwidth², the cost of factoring a banded matrix


def spectral(points: Points, neighbours: int, _: int) -> Floats:
    """The smoothest functions on the neighbour graph: its Laplacian eigenmap."""
    from scipy.sparse import diags_array, eye_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee
    from scipy.sparse.linalg import splu

    graph = connected_graph(points, neighbours)
    graph.data[:] = 1
    graph = (graph + graph.T) / 2
    roots = np.sqrt(graph.sum(axis=1))
    walk = (diags_array(1 / roots) @ graph @ diags_array(1 / roots)).tocsr()
    constant = roots / np.linalg.norm(roots)

    def varying(vector: Floats) -> Floats:
        rest: Floats = vector - constant * (constant @ vector)
        return rest

    ranks = np.argsort(reverse_cuthill_mckee(walk, symmetric_mode=True))
    bandwidth = float(np.abs(np.subtract(*ranks[np.array(walk.nonzero())])).max())
    identity = eye_array(len(points))
    with one_blas_thread():
        if len(points) <= 500:
            pairs = leading_eigenpairs(
                (walk + 2 * identity).toarray() - 3 * np.outer(constant, constant)
            )
        elif len(points) * bandwidth**2 < _MOST_FACTORING:
            # A long thin graph has tiny gaps between its eigenvalues, but is cheap to invert.
            laplacian = ((1 + _SHIFT) * identity - walk).tocsc()
            solve = splu(laplacian, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
            pairs = leading_eigenpairs_of(lambda v: varying(solve(varying(v))), len(points))
        else:
            pairs = leading_eigenpairs_of(lambda v: varying(walk @ v + v), len(points))
    places: Floats = oriented(*pairs).T[:2] / roots
    return places


def tsne(points: Points, seed: int) -> Floats:
    perplexity = min(_PERPLEXITY, (len(points) - 2) / 3)
    found = neighbours_of_all(points, min(int(3 * perplexity + 1), len(points) - 1))
    return _fit("t-SNE", _fit_tsne, points, found, seed, perplexity)


def umap(points: Points, neighbours: int, seed: int) -> Floats:
    if not find_spec("umap"):
        raise SettingError(
            "The UMAP lenses need an extra. In MapperLab's folder, start it with "
            '`uv run --extra umap mapperlab`, or run `pip install ".[umap]"`.'
        )
    # UMAP counts a point among its own neighbours.
    found = neighbours_of_all(points, max(neighbours - 1, 1))
    return _fit("UMAP", _fit_umap, points, found, seed)


def _fit(
    title: str,
    fit: Callable[..., Floats],
    points: Points,
    found: tuple[Floats, Indices],
    seed: int,
    *more: float,
) -> Floats:
    """Hand our neighbours, under any metric, to a library, starting from the MDS of the points."""
    from mapperlab.core.base.parallel.processes import run_stoppable

    distances, numbers = found
    start = mds(points, seed).T
    if not start.any():
        return np.zeros((2, len(points)))
    # Both libraries work in single precision, and a start on one line would stay on it.
    start = start / unit_of(start)
    start = start / start[:, 0].std() + np.random.default_rng(seed).normal(0, 1e-3, start.shape)
    distances = distances / (distances.mean() or 1)
    checkpoint(f"Fitting {title}")
    places = run_stoppable(fit, distances, numbers, start, seed, *more)
    return np.ascontiguousarray(places.T, np.float64)


def _fit_tsne(
    distances: Floats, numbers: Indices, start: Floats, seed: int, perplexity: float
) -> Floats:
    from scipy.sparse import csr_array
    from sklearn.manifold import TSNE

    offsets = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
    graph = csr_array((distances.ravel(), numbers.ravel(), offsets), (len(start), len(start)))
    model = TSNE(perplexity=perplexity, metric="precomputed", init=start * 1e-4, random_state=seed)
    # OpenMP's threads spin at each of thousands of steps, which a busy server pays for dearly.
    with threadpool_limits(min(1 + len(start) // _ROWS_FOR_A_THREAD, CORES), "openmp"):
        places: Floats = model.fit_transform(graph)
    return places


def _fit_umap(distances: Floats, numbers: Indices, start: Floats, seed: int) -> Floats:
    with warnings.catch_warnings():
        # About TensorFlow and about transforming new rows, neither of which we use.
        warnings.simplefilter("ignore")
        from umap import UMAP

        known = (numbers, distances.astype(np.float32))
        model = UMAP(
            numbers.shape[1], init=start, random_state=seed, n_jobs=1, precomputed_knn=known
        )
        places: Floats = model.fit_transform(start)
    return places
