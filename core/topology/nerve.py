"""From overlapping groups of points to a graph."""

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.simplicial.overlaps import (
    Overlaps,
    find_overlaps,
    keyed_edges,
    transposed,
)

MAX_EDGES = 5_000_000
# Pairs of nodes visited while weighing the edges, about a nanosecond each.
MAX_PAIRS = 4_000_000_000


def nerve_graph(
    points: Points,
    groups: Groups,
    origins: Indices,
    unplaced: Fate | NDArray[np.uint8],
    settings: GraphSettings,
    remedy: str,
) -> Graph:
    """A node for each group of point numbers (none is empty), joined where they share points.

    `unplaced` is the fate of the points in no group: one for all, or one for each point.
    `remedy` tells the user what to do if there are too many edges.
    """
    if settings.merge:
        groups, origins = _without_repeats(groups, origins)
    overlaps = find_overlaps([groups], len(points), fewest=2)
    edges, weights = weighted_edges(overlaps, groups.group_count, settings.min_weight, remedy)
    fates = overlaps.unplaced.view(np.uint8)
    fates *= np.asarray(unplaced, np.uint8)
    memberships, fates = in_table_rows(points, groups, fates)
    return Graph(memberships, edges, weights, origins, fates, settings)


def in_table_rows(
    points: Points, groups: Groups, fates: NDArray[np.uint8]
) -> tuple[Groups, NDArray[np.uint8]]:
    """Groups and fates of points, as those of the table's rows."""
    if len(points) == points.row_count:
        return groups, fates
    row_fates = np.full(points.row_count, Fate.MISSING_VALUE, np.uint8)
    row_fates[points.rows] = fates
    for cause, rows in points.dropped.items():
        row_fates[rows] = Fate[cause]
    return Groups(groups.offsets, points.rows[groups.members]), row_fates


def _without_repeats(groups: Groups, origins: Indices) -> tuple[Groups, Indices]:
    first_with: dict[bytes, int] = {}
    for number, members in enumerate(groups.split()):
        first_with.setdefault(members.tobytes(), number)
    kept = list(first_with.values())
    return Groups.of([groups.group(number) for number in kept]), origins[kept]


def weighted_edges(
    overlaps: Overlaps, node_count: int, min_weight: int, remedy: str = ""
) -> tuple[Indices, Counts]:
    """The pairs of nodes that share at least `min_weight` points, and how many they share."""
    found = joined_pairs(overlaps, node_count, min_weight, MAX_EDGES)
    if found is None:
        excess = f"The graph would have more than {MAX_EDGES:,} edges"
        if _pairs_to_visit(overlaps) > MAX_PAIRS:
            most = overlaps.simplices.sizes.max()
            excess = f"A row lies in up to {most:,} nodes, too many to join"
        raise LimitError(f"{excess}. {remedy}")
    keys, weights = found
    order = keys.argsort()
    return keyed_edges(keys[order]), weights[order]


def joined_pairs(
    overlaps: Overlaps, node_count: int, min_weight: int, most: int
) -> tuple[Counts, Counts] | None:
    """The edges' keys and weights in no order. None past `most` edges, or past `MAX_PAIRS`."""
    simplices, pairs = overlaps.simplices, _pairs_to_visit(overlaps)
    if pairs > MAX_PAIRS:
        return None
    stars = transposed(simplices, node_count)
    keys, weights = np.empty((2, min(pairs, node_count**2 // 2, most)), np.int64)
    shared, touched = np.zeros((2, node_count), np.int32)
    least = min(min_weight, len(overlaps.unplaced) + 1)
    cursors = simplices.offsets.copy()
    count = _weigh(
        *stars, *simplices, overlaps.tallies, least, cursors, shared, touched, keys, weights
    )
    return None if count < 0 else (keys[:count], weights[:count])


def _pairs_to_visit(overlaps: Overlaps) -> int:
    sizes = overlaps.simplices.sizes
    return int(sizes @ (sizes - 1)) // 2


@bare_kernel
def _weigh(
    star_offsets: Counts,
    stars: Indices,
    offsets: Counts,
    nodes: Indices,
    tallies: Indices,
    min_weight: int,
    cursors: Counts,
    shared: Indices,
    touched: Indices,
    keys: Counts,
    weights: Counts,
) -> int:
    """The count of edges written to `keys` and `weights`, or -1 if they do not fit."""
    count = 0
    for node in range(len(shared)):
        found = 0
        for star_at in range(star_offsets[node], star_offsets[node + 1]):
            simplex = stars[star_at]
            tally = tallies[simplex]
            cursors[simplex] += 1
            for at in range(cursors[simplex], offsets[simplex + 1]):
                other = np.uint32(nodes[np.uint64(at)])
                if shared[other] == 0:
                    touched[found] = other
                    found += 1
                shared[other] += tally
        for at in range(found):
            if shared[touched[at]] >= min_weight:
                if count == len(keys):
                    return -1
                keys[count] = node << 32 | touched[at]
                weights[count] = shared[touched[at]]
                count += 1
            shared[touched[at]] = 0
    return count
