"""Mapper at many radii, sharing the work between them.

DBSCAN's clusters only grow and merge as the radius grows, or as rows are added. So a larger radius
takes up where a smaller one ended, a smaller radius can leave out the noise of a larger one, and a
cell can leave out the noise of the whole table.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest
from mapperlab.core.topology.clusters.cells import by_first_member
from mapperlab.core.topology.clusters.dbscan import Dbscan, dbscan_among, dbscan_of_all
from mapperlab.core.topology.clusters.linked import linked_cells
from mapperlab.core.topology.clusters.registry import clusterer_of

# Members clustered in one call: enough to hide Python's share, few enough to stay in the cache.
_BATCH = 8_192
# The labels at this many radii are in memory together, where they differ.
_RADII_AT_ONCE = 24
_PROBES = 32
# The whole table is clustered at this many of the sparse radii. Below them few points are left.
_WHOLE_RADII = 2


class Sparse(NamedTuple):
    """Up to this `radius` few points are core. Each is surely noise up to its own `noise_until`."""

    radius: float
    noise_until: Floats


def sparse_radius(
    points: Points, radii: Sequence[float], settings: GraphSettings, covers: int
) -> Sparse:
    """Clustering the whole table first pays only if several `covers` then share the result."""
    noise_until, min_samples = np.full(len(points), -1.0), settings.min_samples or 1
    if clusterer_of(settings).follows_links:
        return Sparse(-1.0, noise_until)
    probes = sample(len(points), _PROBES)
    usual = np.quantile(nearest(points, probes, min_samples)[0][:, -1], 0.25)
    if covers == 1 or not (below := bisect_left(radii, usual)):
        return Sparse(float(np.nextafter(usual, -1)), noise_until)
    largest = radii[:below][-_WHOLE_RADII:]
    noise = map_tasks(_noise_of_all, (points, min_samples), largest)
    for radius, is_noise in zip(largest, noise, strict=True):
        noise_until[is_noise] = radius
    return Sparse(largest[-1], noise_until)


def _noise_of_all(shared: tuple[Points, int], radius: float) -> Mask:
    points, min_samples = shared
    return dbscan_of_all(points, radius, min_samples) < 0


def labels_by_radius(
    points: Points, cells: Groups, radii: Sequence[float], settings: GraphSettings, sparse: Sparse
) -> Iterator[Indices]:
    """The members' labels at each of the ascending `radii`. A repeat is the same object."""
    if clusterer_of(settings).follows_links:
        return _linked_labels(points, cells, radii, settings)
    return _dbscan_labels(points, cells, radii, settings.min_samples or 1, sparse)


def _linked_labels(
    points: Points, cells: Groups, radii: Sequence[float], settings: GraphSettings
) -> Iterator[Indices]:
    labels = np.empty(0, np.int32)
    for radius in radii:
        found = linked_cells(points, cells, settings.updated({"radius": radius}))
        found = by_first_member(cells, found)
        yield (labels := labels if np.array_equal(found, labels) else found)


def _dbscan_labels(
    points: Points, cells: Groups, radii: Sequence[float], min_samples: int, sparse: Sparse
) -> Iterator[Indices]:
    cells = cells.without_empty()[0]
    even = cells.offsets.searchsorted(np.arange(0, len(cells.members), _BATCH))
    spans = list(pairwise(np.unique([*even, cells.group_count]).tolist()))
    for start in range(0, len(radii), _RADII_AT_ONCE):
        some = radii[start : start + _RADII_AT_ONCE]
        batches = [_outwards(points, cells, span, some, sparse, min_samples) for span in spans]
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
    sparse: Sparse,
    min_samples: int,
) -> list[Indices]:
    """The labels of a run of cells at each radius, found upwards and downwards from `sparse`."""
    batch, shift = cells.run(*span), np.int32(cells.offsets[span[0]])
    first = bisect_right(radii, sparse.radius)
    found = list(map(Dbscan(points, batch, min_samples).labels, radii[first:]))
    entries = np.arange(len(batch.members))
    for radius in reversed(radii[:first]):
        entries = entries[sparse.noise_until[batch.members[entries]] < radius]
        found.insert(0, dbscan_among(points, batch, entries, radius, min_samples))
        entries = entries[found[0][entries] >= 0]
    shifted = [found[0] + (found[0] >= 0) * shift]
    for before, labels in pairwise(found):
        is_same = labels is before or np.array_equal(labels, before)
        shifted.append(shifted[-1] if is_same else labels + (labels >= 0) * shift)
    return shifted
