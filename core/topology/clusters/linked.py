"""Clusters along the links of the neighbour graph."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.disjoint_set import find, unite
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel, read_only
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import NeighbourGraph, neighbour_graph
from mapperlab.core.geometry.points.model import Points


def linked_cells(points: Points, cells: Groups, settings: GraphSettings) -> Indices:
    assert settings.radius
    graph = neighbour_graph(points, settings)
    landmarks = Groups(cells.offsets, graph.landmark_of[cells.members])
    return linked_labels(graph, landmarks, settings.radius, settings.min_samples or 1)


def linked_labels(graph: NeighbourGraph, cells: Groups, radius: float, fewest: int = 1) -> Indices:
    """Within a cell, each landmark is joined by its shortest link and by all within `radius`.

    A cluster with under `fewest` members is noise.
    """
    parents, labels = np.full((2, len(cells.members)), -1, np.int32)
    lengths = graph.lengths
    links = (
        lengths.indptr.astype(np.int64),
        lengths.indices.astype(np.int32),
        read_only(lengths.data),
    )
    entry_of = np.full(len(graph), -1, np.int64)
    members = read_only(cells.members)
    _join(
        read_only(cells.offsets), members, *links, float(radius), fewest, entry_of, parents, labels
    )
    return np.asarray(labels)


@bare_kernel
def _join(
    offsets: Counts,
    members: Indices,
    starts: Counts,
    ends: Indices,
    lengths: Floats,
    radius: float,
    fewest: int,
    entry_of: Counts,
    parents: Indices,
    labels: Indices,
) -> None:
    """A landmark may be in a cell many times, once for each row that follows it."""
    for cell in range(len(offsets) - 1):
        low, high = offsets[cell], offsets[cell + 1]
        for at in range(low, high):
            entry_of[members[at]] = at
        for at in range(low, high):
            closest, shortest = entry_of[members[at]], np.inf
            if closest == at:
                for link in range(starts[members[at]], starts[members[at] + 1]):
                    other = entry_of[ends[link]]
                    if other >= low:
                        if lengths[link] <= radius:
                            unite(parents, at, other)
                        if lengths[link] < shortest:
                            closest, shortest = other, lengths[link]
            unite(parents, at, closest)
        for at in range(low, high):
            root = find(parents, at)
            labels[at] = root - low if -parents[root] >= fewest else -1
