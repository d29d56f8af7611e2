"""Mapper at many radii, sharing the work between them.

DBSCAN's clusters only grow and merge as the radius grows. So a cell that has the same labels at
two radii has them at every radius between, and bisection clusters it only where it changes.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mapperlab.core.arrays import Indices
from mapperlab.core.clusters.dbscan import dbscan_cells
from mapperlab.core.groups import Groups
from mapperlab.core.nerve.overlaps import offsets_of
from mapperlab.core.points.model import Points

# Members clustered in one call: enough to hide Python's share, few enough to stay in the cache.
_BATCH = 16_384


def labels_by_radius(
    points: Points, cells: Groups, radii: Sequence[float], min_samples: int
) -> Iterator[Indices]:
    """What `dbscan_cells` gives at each of the ascending `radii`. A repeat is the same object."""
    filled = np.flatnonzero(cells.sizes).astype(np.int32)

    def cluster(at: int, which: Indices, labels: Indices) -> Indices:
        batches = cells.sizes[which].cumsum() // _BATCH
        for batch in np.split(which, np.flatnonzero(np.diff(batches)) + 1):
            offsets = offsets_of(cells.sizes[batch])
            shift = np.repeat(cells.offsets[batch] - offsets[:-1], np.diff(offsets))
            entries = shift + np.arange(offsets[-1])
            part = Groups(offsets, cells.members[entries])
            found = dbscan_cells(points, part, radii[at], min_samples)
            labels[entries] = np.where(found < 0, -1, found + shift)
        return labels

    def after(low: int, lows: Indices, high: int, highs: Indices) -> Iterator[Indices]:
        """The labels at the radii above `low`, up to and with `high`."""
        changing = filled[np.logical_or.reduceat(lows != highs, cells.offsets[filled])]
        if not len(changing):
            yield from [highs] * (high - low)
        elif high == low + 1:
            yield highs
        else:
            middle = (low + high) // 2
            middles = cluster(middle, changing, lows.copy())
            middles = next(each for each in (lows, highs, middles) if np.array_equal(each, middles))
            yield from after(low, lows, middle, middles)
            yield from after(middle, middles, high, highs)

    if not len(filled):
        yield from [np.empty(0, np.int32)] * len(radii)
        return
    first, last = (cluster(at, filled, np.empty_like(cells.members)) for at in (0, -1))
    yield first
    yield from after(0, first, len(radii) - 1, last)
