"""Distances from new points to those of a graph, under its metric."""

from dataclasses import dataclass, replace

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry import space
from mapperlab.core.geometry.points.model import Points

_QUERIES_AT_ONCE = 1 << 20
_STORED_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Across:
    """`new` has the coordinates of `own` or, if those are none, a distance to each of its points.

    `queries` number the new points, and `among` the points of `own`, in ascending order.
    """

    own: Points
    new: Floats

    def nearest(self, queries: Indices, among: Indices) -> Indices:
        """The number of each query's nearest point."""
        return self.neighbours(queries, among, 1)[:, 0]

    def neighbours(self, queries: Indices, among: Indices, count: int) -> Indices:
        """The numbers of each query's `count` nearest points, the nearest first."""
        numbers = np.empty((len(queries), count), np.int32)
        is_stored = self.own.distances is not None
        step = max(_STORED_AT_ONCE // len(among), 1) if is_stored else _QUERIES_AT_ONCE // count
        for start in range(0, len(queries), step):
            checkpoint("Placing the new rows", start / len(queries))
            run = queries[start : start + step]
            if not is_stored:
                found = space.nearest(self._together, run + len(self.own), count, among)[1]
            elif count == 1:
                found = among[self._block(run, among).argmin(axis=1, keepdims=True)]
            else:
                found = among[self._block(run, among).argsort(axis=1, kind="stable")[:, :count]]
            numbers[start : start + step] = found
        return numbers

    def distances(self, queries: Indices, others: Indices) -> Floats:
        """From each query to its own one of the graph's points."""
        if self.own.distances is None:
            return space.pair_distances(self._together, queries + len(self.own), others)
        pairs = zip(queries[:, None], others[:, None], strict=True)
        return np.array([self._block(one, other)[0, 0] for one, other in pairs])

    def within(self, centres: Indices, radius: float) -> Groups:
        """The new points within the radius of each centre."""
        queries, count = np.arange(len(self.new), dtype=np.int32), len(self.own)
        if self.own.distances is not None:
            near = (self._block(queries, centre)[:, 0] <= radius for centre in centres[:, None])
            return Groups.of([np.flatnonzero(each) for each in near])
        offsets, members = space.balls(self._together, centres, radius, queries + count)
        return Groups(offsets, members - count)

    @cached_property
    def _together(self) -> Points:
        coordinates = np.concatenate([self.own.coordinates, self.new])
        rows = np.arange(len(coordinates), dtype=np.int32)
        return replace(self.own, coordinates=coordinates, rows=rows, row_count=len(rows))

    def _block(self, queries: Indices, among: Indices) -> Floats:
        metric = self.own.metric
        if metric.pairwise:
            block = metric.pairwise(self.new[queries], self.own.coordinates[among])
        else:
            block = self.new[np.ix_(queries, among)]
        if not (block.min() >= 0 and np.isfinite(block.max())):
            raise SettingError(
                f"The {metric.name} metric gave a negative, infinite or blank distance."
            )
        return block
