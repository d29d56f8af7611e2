"""The one result of all four methods."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.arrays import Counts, Indices
from mapperlab.core.groups import Groups
from mapperlab.core.settings import Settings


class Fate(IntEnum):
    """What became of a row."""

    IN_A_NODE = 0
    MISSING_VALUE = 1
    NOISE = 2
    OUTSIDE_THE_COVER = 3
    IN_NO_BALL = 4


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are sets of table rows. `edges` is (m, 2), the lower node first, in ascending order.

    `origins` is each node's cell (Mapper) or landmark row (Ball Mapper, Vietoris–Rips).
    `fates` has one entry for each row of the table.
    """

    memberships: Groups
    edges: Indices
    weights: Counts
    origins: Indices
    fates: NDArray[np.uint8]
    settings: Settings

    @property
    def node_count(self) -> int:
        return self.memberships.group_count

    @property
    def row_count(self) -> int:
        return len(self.fates)

    @cached_property
    def nodes(self) -> list[Indices]:
        return self.memberships.split()

    @cached_property
    def dropped(self) -> Indices:
        return np.flatnonzero(self.fates).astype(np.int32)
