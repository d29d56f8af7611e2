"""Many sets of numbers in two flat arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Counts, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Groups(NamedTuple):
    """Group `i` is `members[offsets[i]:offsets[i + 1]]`, in ascending order.

    Groups may overlap. Cells, clusters, balls and nodes all take this form.
    """

    offsets: Counts
    members: Indices

    @classmethod
    def of(cls, groups: Sequence[ArrayLike]) -> "Groups":
        arrays = [np.asarray(group, np.int32) for group in groups]
        offsets = np.cumsum([0, *map(len, arrays)], dtype=np.int64)
        return cls(offsets, np.concatenate([np.empty(0, np.int32), *arrays]))

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Groups":
        """From a sparse array of groups by members."""
        rows = matrix.tocsr()
        rows.sum_duplicates()
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False))

    @property
    def group_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Counts:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def owners(self) -> Indices:
        """The group of each entry of `members`."""
        return np.repeat(np.arange(self.group_count, dtype=np.int32), self.sizes)

    def group(self, number: int) -> Indices:
        return self.members[self.offsets[number] : self.offsets[number + 1]]

    def run(self, first: int, stop: int) -> "Groups":
        """The groups from `first` up to `stop`."""
        if stop - first == self.group_count:
            return self
        offsets = self.offsets[first : stop + 1]
        return Groups(offsets - offsets[0], self.members[offsets[0] : offsets[-1]])

    def without_empty(self) -> tuple["Groups", Indices]:
        """The groups that have members, and their numbers."""
        filled = self.sizes.nonzero()[0].astype(np.int32)
        if len(filled) == self.group_count:
            return self, filled
        offsets = np.concatenate([self.offsets[filled], self.offsets[-1:]])
        return Groups(offsets, self.members), filled

    def matrix(self, member_count: int) -> "csr_array":
        """A sparse array of groups by members, with 1 where the group holds the member."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.members), np.int64)
        return csr_array((ones, self.members, self.offsets), (self.group_count, member_count))

    def with_followers(self, leader_of: Indices, leader_count: int) -> "Groups":
        """Each group of leaders, as the numbers `i` whose `leader_of[i]` it holds."""
        return Groups.of_matrix(self.matrix(leader_count).T.tocsr()[leader_of].T)

    def split(self) -> list[Indices]:
        members = self.members
        return [members[start:stop] for start, stop in pairwise(self.offsets.tolist())]
