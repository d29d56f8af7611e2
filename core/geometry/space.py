"""The questions that later layers ask of points: the nearest, those within a radius, and distances.

Every answer is exact, under any metric. The compiled loops behind them are in `kernels/`.
"""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.geometry.kernels.approximation import space_of
from mapperlab.core.geometry.kernels.closest import Search, closest
from mapperlab.core.geometry.kernels.distances import distance_block, pair_distances, premeasured
from mapperlab.core.geometry.kernels.kd_tree import KDForest, build_trees, leaf_nodes, whole_tree
from mapperlab.core.geometry.kernels.within import points_within
from mapperlab.core.geometry.points.model import Points

__all__ = [
    "NEIGHBOURS_AT_ONCE",
    "balls",
    "distance_block",
    "nearest",
    "pair_distances",
    "premeasured",
]

# Callers that keep little of each answer ask for this many neighbours at a time.
NEIGHBOURS_AT_ONCE = 1 << 22
# A task is short even if nothing can be ruled out: leaves of queries × leaves × columns.
_TASK_WORK = 20_000_000
_TASK_LEAVES = 4, 64


def nearest(
    points: Points, queries: Indices, k: int, among: Indices | None = None
) -> tuple[Floats, Indices]:
    """The distances and numbers of each query's k nearest points, nearest and then lowest first.

    A query that is among the points searched is at distance 0 from itself. If there are fewer
    than k points, there are as many columns as points.
    """
    space, tree = space_of(points), _tree(points, among)
    k = min(int(k), len(tree.members))
    lengths, numbers = np.empty((len(queries), k)), np.empty((len(queries), k), np.int32)
    if not lengths.size:
        return lengths, numbers
    asking = tree if np.array_equal(queries, tree.members) else build_trees(space, queries)
    leaves = leaf_nodes(asking)
    step = int(np.clip(_TASK_WORK // (len(tree.tiles) * space.approx.columns), *_TASK_LEAVES))
    parts = [leaves[start : start + step] for start in range(0, len(leaves), step)]
    found = map_tasks(closest, Search(space.exact, space.approx, asking, tree, k), parts)
    lengths[asking.order], numbers[asking.order] = map(np.concatenate, zip(*found, strict=True))
    return lengths, numbers


def balls(
    points: Points,
    centres: Indices,
    radius: float,
    among: Indices | None = None,
    strict: bool = False,
) -> Groups:
    """The points within the radius of each centre, or strictly within it."""
    reach = float(np.nextafter(radius, 0) if strict else radius)
    return points_within(space_of(points), _tree(points, among), centres, reach)


def _tree(points: Points, among: Indices | None) -> KDForest:
    return whole_tree(points) if among is None else build_trees(space_of(points), np.sort(among))
