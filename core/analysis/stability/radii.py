"""Mapper at many radii, sharing the work between them.

DBSCAN's clusters only grow and merge as the radius grows. So a larger radius takes up where a
smaller one ended, and a smaller radius can leave out the noise of a larger one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest
from mapperlab.core.topology.clusters.cells import by_first_member
from mapperlab.core.topology.clusters.dbscan import Dbscan, dbscan_among
from mapperlab.core.topology.clusters.linked import linked_cells
from mapperlab.core.topology.clusters.registry import clusterer_of

# Members clustered in one call: enough to hide Python's share, few enough to stay in the cache.
_BATCH = 8_192
# The labels at this many radii are in memory together, where they differ.
_RADII_AT_ONCE = 24
_PROBES = 32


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
    probes = sample(len(points), _PROBES)
    sparse = np.quantile(nearest(points, probes, min_samples)[0][:, -1], 0.25)
    for start in range(0, len(radii), _RADII_AT_ONCE):
        some = radii[start : start + _RADII_AT_ONCE]
        first = max(bisect_left(some, sparse) - 1, 0)
        batches = [_outwards(points, cells, span, some, first, min_samples) for span in spans]
        labels = np.empty(0, np.int32)
        for at in range(len(some)):
            if batches and (not at or any(each[at] is not each[at - 1] for each in batches)):
                labels = np.concatenate([each[at] for each in batches])
            yield labels


def _outwards(
    points: Points,
    cells: Groups,
    span: tuple[int, int],
    radii: Sequence[float],
    first: int,
    min_samples: int,
) -> list[Indices]:
    """The labels of a run of cells at each radius, from `radii[first]`, where most are noise."""
    batch, shift = cells.run(*span), np.int32(cells.offsets[span[0]])
    found = list(map(Dbscan(points, batch, min_samples).labels, radii[first:]))
    for radius in reversed(radii[:first]):
        found.insert(
            0, dbscan_among(points, batch, np.flatnonzero(found[0] >= 0), radius, min_samples)
        )
    shifted = [found[0] + (found[0] >= 0) * shift]
    for before, labels in pairwise(found):
        is_same = labels is before or np.array_equal(labels, before)
        shifted.append(shifted[-1] if is_same else labels + (labels >= 0) * shift)
    return shifted
