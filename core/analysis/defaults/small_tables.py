"""Small tables that slices get wrong, since too few rows lie together for a radius to last."""

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.geometry.neighbour_graph import distinct_neighbours, to_neighbours
from mapperlab.core.geometry.pca import inner_products
from mapperlab.core.geometry.points.model import Points, kept_with_points
from mapperlab.core.geometry.space import distance_block

_SMALL_TABLE, _SMALLEST_GROUP = 120, 3
_ENOUGH_CLEAR = 0.85


@kept_with_points
def neighbours_within_groups(points: Points) -> int | None:
    """The most neighbours at which the links part the most clear groups; None if there are none.

    A group is clear if, round nearly each of its rows, the ball out to the nearest outsider has
    twice the volume of the ball out to the row's mean distance within the group. The pieces into
    which chance breaks a curve or a blob are seldom so far apart.
    """
    from scipy.sparse.csgraph import connected_components

    if not _is_small(points):
        return None
    rows, _, near = distinct_neighbours(points, len(points), None, 0)
    distances, most, best = distance_block(points, rows, rows), 1, None
    for count in range(near.shape[1], _SMALLEST_GROUP - 2, -1):
        groups, group = connected_components(to_neighbours(near[:, :count], 1.0), directed=False)
        if groups <= most:
            continue
        is_own = group[:, None] == group
        within = distances.sum(axis=1, where=is_own) / (is_own.sum(axis=1) - 1)
        outside = distances.min(axis=1, where=~is_own, initial=np.inf)
        is_clear = outside > 2 ** (1 / _dimensions(distances)) * within
        if (np.bincount(group, is_clear) >= _ENOUGH_CLEAR * np.bincount(group)).all():
            most, best = groups, count
    return best


def dimensions_if_wide(points: Points) -> float:
    """How many dimensions a small table fills if it has no more rows than columns, and else 0."""
    if not _is_small(points) or len(points) > max(points.reduced_from, points.dimension):
        return 0.0
    distances = distance_block(points, points.numbers, points.numbers)
    return _dimensions(distances) if distances.any() else 0.0


def _is_small(points: Points) -> bool:
    return 2 * _SMALLEST_GROUP <= len(points) < _SMALL_TABLE


def _dimensions(distances: Floats) -> float:
    """The participation ratio of the principal components' variances: d if d of them are equal."""
    products = inner_products(distances)[0]
    return float(np.trace(products) ** 2 / np.vdot(products, products))
