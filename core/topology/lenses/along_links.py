"""Lenses that follow the neighbour graph. Each runs from 0 to 1 within each of its components."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS, neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.lenses.model import Lens, above
from mapperlab.core.topology.simplicial.overlaps import labelled_groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LARGEST_DENSE = 200


def _geodesic(lengths: "csr_array", _: object) -> Floats:
    """From the row that is farthest from the first, and so at one end."""
    from scipy.sparse.csgraph import dijkstra

    return np.asarray(dijkstra(lengths, indices=dijkstra(lengths, indices=0).argmax()))


def _fiedler(_: object, weights: "csr_array") -> Floats:
    """The slowest mode of the random walk, with its largest entry positive."""
    from scipy.sparse.linalg import eigsh

    scale = weights.sum(axis=1) ** -0.5
    walk = (weights * scale * scale[:, None]).tocsr()
    if len(scale) <= _LARGEST_DENSE:
        vectors = np.linalg.eigh(walk.toarray())[1]
    else:
        start = np.random.default_rng(0).random(len(scale))
        vectors = eigsh(walk, 2, which="LA", v0=start, ncv=60, tol=1e-7, rng=0)[1]
    slowest = vectors[:, -2] * scale
    return np.asarray(slowest * np.sign(slowest[np.abs(slowest).argmax()]))


def _in_each_component(
    measure: Callable[["csr_array", "csr_array"], Floats], points: Points, settings: GraphSettings
) -> Floats:
    from scipy.sparse.csgraph import connected_components

    graph = neighbour_graph(points, settings)
    count, component_of = connected_components(graph.weights)
    values = np.zeros(len(graph))
    for rows in labelled_groups(component_of, count).split():
        checkpoint()
        if len(rows) > 1:
            with one_blas_thread():
                own = measure(graph.lengths[rows][:, rows], graph.weights[rows][:, rows])
            values[rows] = (own - own.min()) / np.ptp(own)
    return values[graph.landmark_of]


_SAMPLED = above(MOST_LANDMARKS, "each row takes the value of the nearest row of a seeded sample")

LENSES = {
    "geodesic": Lens(
        "Geodesic",
        "The distance along neighbour links from one end of each group: it follows curves.",
        partial(_in_each_component, _geodesic),
        ("neighbors", "seed"),
        _SAMPLED,
    ),
    "fiedler": Lens(
        "Fiedler",
        "The slowest way through each group's neighbour links: it crosses their bottleneck.",
        partial(_in_each_component, _fiedler),
        ("neighbors", "seed"),
        _SAMPLED,
    ),
}
