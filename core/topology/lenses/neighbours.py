"""The neighbours that embeddings use, and the connected graph that they make."""

from typing import Any

import numpy as np

from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.approximation import space_of
from mapperlab.core.geometry.kernels.kd_tree import whole_tree
from mapperlab.core.geometry.neighbours import check_neighbour_count, neighbours_of_all
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.spanning import join_parts

DEFAULT_NEIGHBOURS = 15


def neighbour_count(points: Points, settings: GraphSettings) -> int:
    """By default 15, or in a small table a quarter of the rows."""
    if settings.neighbors is None:
        return min(DEFAULT_NEIGHBOURS, max(len(points) // 4, 2), len(points) - 1)
    check_neighbour_count(settings.neighbors, points)
    return settings.neighbors


def connected_graph(points: Points, count: int) -> Any:
    """A sparse matrix of lengths from each point to its neighbours; zeros are stored.

    Where that falls into parts, the shortest links that join them are added.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    distances, numbers = neighbours_of_all(points, count)
    lengths, targets = distances[:, 1:].ravel(), numbers[:, 1:].ravel()
    sources, shape = np.repeat(points.numbers, count), (len(points), len(points))
    graph = csr_array((lengths, (sources, targets)), shape)
    parts, part_of = connected_components(graph, directed=False)
    if parts == 1:
        return graph
    ends, heights = join_parts(space_of(points), whole_tree(points), part_of, np.zeros(len(points)))
    sources, targets = np.append(sources, ends[:, 0]), np.append(targets, ends[:, 1])
    return csr_array((np.append(lengths, heights), (sources, targets)), shape)
