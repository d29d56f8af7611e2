"""Mapper at many radii, sharing the work between them.

DBSCAN's clusters only grow and merge as the radius grows. So cells that have the same labels at
two radii have them at every radius between, and bisection clusters them only where they change.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.embedding import space_of
from mapperlab.core.geometry.kernels.kd_tree import build_trees
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.cells import by_first_member
from mapperlab.core.topology.clusters.dbscan import dbscan_cells
from mapperlab.core.topology.clusters.linked import linked_cells
from mapperlab.core.topology.clusters.registry import clusterer_of

# Members clustered in one call: enough to hide Python's share, few enough to stay in the cache.
_BATCH = 8_192
# The labels at this many radii are in memory together, where they differ.
_RADII_AT_ONCE = 24


def labels_by_radius(
    points: Points, cells: Groups, radii: Sequence[float], settings: GraphSettings
) -> Iterator[Indices]:
    """The members' labels at each of the ascending `radii`. A repeat is the same object."""
    if clusterer_of(settings).follows_links:
        return _linked_labels(points, cells, radii, settings)
    return _dbscan_labels(points, cells, radii, settings.min_samples or 1)


def _linked_labels(
    points: Points, cells: Groups, radii: Sequence[float], settings: GraphSettings
) -> Iterator[Indices]:
    labels = np.empty(0, np.int32)
    for radius in radii:
        found = linked_cells(points, cells, settings.updated({"radius": radius}))
        found = by_first_member(cells, found)
        yield (labels := labels if np.array_equal(found, labels) else found)


def _dbscan_labels(
    points: Points, cells: Groups, radii: Sequence[float], min_samples: int
) -> Iterator[Indices]:
    cells = cells.without_empty()[0]
    even = cells.offsets.searchsorted(np.arange(0, len(cells.members), _BATCH))
    spans = list(pairwise(np.unique([*even, cells.group_count]).tolist()))
    for start in range(0, len(radii), _RADII_AT_ONCE):
        some = radii[start : start + _RADII_AT_ONCE]
        batches = [_bisected(points, cells, span, some, min_samples) for span in spans]
        labels = np.empty(0, np.int32)
        for at in range(len(some)):
            if batches and (not at or any(each[at] is not each[at - 1] for each in batches)):
                labels = np.concatenate([each[at] for each in batches])
            yield labels


def _bisected(
    points: Points, cells: Groups, span: tuple[int, int], radii: Sequence[float], min_samples: int
) -> list[Indices]:
    """The labels of a run of cells at each radius, from trees that are built once."""
    batch, shift = cells.run(*span), int(cells.offsets[span[0]])
    forest = build_trees(space_of(points), batch.members, batch.offsets)

    def cluster(at: int, *known: Indices) -> Indices:
        labels = dbscan_cells(points, batch, radii[at], min_samples, forest)
        labels += (labels >= 0) * np.int32(shift)
        return next((each for each in known if np.array_equal(each, labels)), labels)

    found = [cluster(0)] * len(radii)
    found[-1] = cluster(-1, found[0])
    waiting = [(0, len(radii) - 1)]
    while waiting:
        low, high = waiting.pop()
        if found[low] is found[high]:
            found[low:high] = [found[low]] * (high - low)
        elif high > low + 1:
            middle = (low + high) // 2
            found[middle] = cluster(middle, found[low], found[high])
            waiting += (low, middle), (middle, high)
    return found
