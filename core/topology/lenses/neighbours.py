"""Each point's nearest neighbours, and the connected graph that they make."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.embedding import space_of
from mapperlab.core.geometry.kernels.kd_tree import whole_tree
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import NEIGHBOURS_AT_ONCE, nearest, premeasured
from mapperlab.core.topology.clusters.spanning import join_parts

Result = TypeVar("Result")

DEFAULT_NEIGHBOURS = 15
MOST_NEIGHBOURS = 1000


def neighbour_count(points: Points, settings: GraphSettings) -> int:
    """By default 15, or in a small table a quarter of the rows."""
    if settings.neighbors is None:
        return min(DEFAULT_NEIGHBOURS, max(len(points) // 4, 2), len(points) - 1)
    if settings.neighbors >= len(points):
        raise SettingError(
            f"neighbors must be below the number of usable rows, {len(points):,}; "
            f"got {settings.neighbors:,}."
        )
    if settings.neighbors > MOST_NEIGHBOURS:
        raise LimitError(
            f"neighbors must be at most {MOST_NEIGHBOURS:,}; got {settings.neighbors:,}."
        )
    return settings.neighbors


def over_neighbours(
    summary: Callable[[Floats, Indices], Result],
    points: Points,
    count: int,
    label: str,
    among: Indices | None = None,
) -> list[Result]:
    """`summary` of the distances to, and numbers of, the `count` nearest: a run of points each."""
    everyone, step = points.numbers, NEIGHBOURS_AT_ONCE // count
    points, results = premeasured(points), []
    for start in range(0, len(points), step):
        checkpoint(label, start / len(points))
        results.append(summary(*nearest(points, everyone[start : start + step], count, among)))
    return results


def neighbours_of_all(points: Points, count: int) -> tuple[Floats, Indices]:
    """Each point itself, then its `count` nearest others, even among equal points."""
    everyone = points.numbers
    distances, numbers = nearest(premeasured(points), everyone, count + 1)
    others = numbers != everyone[:, np.newaxis]
    others[others.all(axis=1), -1] = False
    return distances, np.column_stack([everyone, numbers[others].reshape(len(points), count)])


def neighbour_graph(points: Points, count: int) -> Any:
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
