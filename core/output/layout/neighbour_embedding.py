"""The neighbour graph laid out in three dimensions, for a cloud of which PCA shows little.

Linked rows attract each other and random pairs repel, as in LargeVis and UMAP.
"""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS, NeighbourGraph

_ROUNDS = 150
# In each round, a landmark is pulled along about this many of its links.
_PULLS = 4
_PUSHES_PER_PULL = 4
_START_SPREAD = 4.0
# Keeps the push between two rows that nearly coincide from throwing them far.
_SOFTENING = 0.1
_SCATTER = 0.1


class Embedding(NamedTuple):
    """Point `i` lies at `places[landmark_of[i]]`."""

    places: Floats
    landmark_of: Indices

    def coordinates(self) -> Floats:
        """In a large table the points are scattered a little, or each landmark would hide many."""
        coordinates = self.places[self.landmark_of]
        if len(coordinates) > MOST_LANDMARKS:
            coordinates += np.random.default_rng(0).normal(0, _SCATTER, coordinates.shape)
        return coordinates


def embed(graph: NeighbourGraph, projected: Floats, seed: int) -> Embedding:
    """It starts from the points' `projected` coordinates, and so keeps their rough arrangement."""
    random = np.random.default_rng(seed)
    places = projected[np.unique(graph.landmark_of, return_index=True)[1]]
    places = places - places.mean(axis=0)
    places /= np.abs(places).max() or 1
    places *= _START_SPREAD / (places.std(axis=0).max() or 1)
    places = np.ascontiguousarray(places + random.normal(0, _SCATTER, places.shape))
    links = graph.weights.tocoo()
    if links.nnz:
        # In the order of their rows, links would sweep the picture in one direction.
        order = random.permutation(links.nnz)
        ends = np.column_stack([links.row, links.col])[order].astype(np.int32)
        rates = np.sqrt(links.data[order])
        rates *= _PULLS * len(graph) / rates.sum()
        due = random.random(links.nnz)
        for done in range(_ROUNDS):
            checkpoint("Embedding the cloud")
            draw = int(random.integers(1, 2**31 - 1))
            _pull_and_push(places, ends, rates, due, 1 - done / _ROUNDS, draw)
    return Embedding(places, graph.landmark_of)


@bare_kernel
def _pull_and_push(
    places: Floats, ends: Indices, rates: Floats, due: Floats, pace: float, draw: int
) -> None:
    """One round of stochastic gradient descent, on the similarity 1 / (1 + distance²)."""
    for link in range(len(ends)):
        due[link] += rates[link]
        if due[link] < 1:
            continue
        due[link] -= 1
        one, other = ends[link, 0], ends[link, 1]
        x, y, z = places[one, 0], places[one, 1], places[one, 2]
        dx, dy, dz = x - places[other, 0], y - places[other, 1], z - places[other, 2]
        pull = min(2 * pace / (1 + dx * dx + dy * dy + dz * dz), 0.5)
        x, y, z = x - pull * dx, y - pull * dy, z - pull * dz
        places[other, 0] += pull * dx
        places[other, 1] += pull * dy
        places[other, 2] += pull * dz
        for _ in range(_PUSHES_PER_PULL):
            # A linear congruential generator, whose high bits pick the landmark.
            draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
            other = (draw * len(places)) >> 31
            if other != one:
                dx, dy, dz = x - places[other, 0], y - places[other, 1], z - places[other, 2]
                square = dx * dx + dy * dy + dz * dz
                push = 2 * pace / ((_SOFTENING + square) * (1 + square))
                x, y, z = x + push * dx, y + push * dy, z + push * dz
        places[one, 0], places[one, 1], places[one, 2] = x, y, z
