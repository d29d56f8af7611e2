"""Embeddings that keep distances: classical MDS, and Isomap, which measures along the data."""

from functools import partial

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.metrics import EUCLIDEAN
from mapperlab.core.geometry.pca import classical_scaling, principal_components
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block
from mapperlab.core.topology.lenses.blocks import even_sample, over_blocks
from mapperlab.core.topology.lenses.neighbours import connected_graph

EXACT_UP_TO = 3_000
MDS_LANDMARKS = 1_000
ISOMAP_LANDMARKS = 300
_SOURCES_AT_ONCE = 32


def mds_is_pca(points: Points) -> bool:
    """Classical scaling is then the lens PCA, which is exact at any size."""
    return points.metric.formula == EUCLIDEAN or not points.dimension


def mds(points: Points, seed: int) -> Floats:
    if mds_is_pca(points):
        return principal_components(points).scores[:2]
    size = MDS_LANDMARKS if len(points) > EXACT_UP_TO else EXACT_UP_TO
    landmarks = even_sample(points, size, seed)
    place = _placer(distance_block(points, landmarks, landmarks))
    return np.hstack(over_blocks(place, points, points.numbers, landmarks, "Placing rows by MDS"))


def isomap(points: Points, neighbours: int, seed: int) -> Floats:
    from scipy.sparse.csgraph import dijkstra

    graph = connected_graph(points, neighbours)
    size = ISOMAP_LANDMARKS if len(points) > EXACT_UP_TO else EXACT_UP_TO
    landmarks = even_sample(points, size, seed)
    paths = np.empty((len(points), len(landmarks)))
    for start in range(0, len(landmarks), _SOURCES_AT_ONCE):
        checkpoint("Measuring paths for Isomap", start / len(landmarks))
        run = slice(start, start + _SOURCES_AT_ONCE)
        paths[:, run] = dijkstra(graph, directed=False, indices=landmarks[run]).T
    return _placer(paths[landmarks])(paths)


def _placer(distances: Floats) -> partial[Floats]:
    """Landmark MDS (de Silva and Tenenbaum 2004), which gives the landmarks their own scaling."""
    unit = unit_of(distances)
    distances = distances / unit
    with one_blas_thread():
        scores = classical_scaling(distances).scores[:2]
    variances = np.square(scores).sum(axis=1, keepdims=True)
    axes = scores / np.where(variances > 0, -2 * variances, 1)
    return partial(_place, axes, np.square(distances).mean(axis=0), unit)


def _place(axes: Floats, mean_squares: Floats, unit: float, distances: Floats) -> Floats:
    distances /= unit
    distances *= distances
    distances -= mean_squares
    places: Floats = np.einsum("kj,ij->ki", axes, distances) * unit
    return places
