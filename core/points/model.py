"""The rows of a table as points in a metric space."""

from dataclasses import dataclass, replace

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.settings import Metric, Scale


@dataclass(frozen=True, eq=False)
class Points:
    """The usable rows of a table, scaled and ready to be measured.

    `coordinates` is C-contiguous and finite: (n, d), or the (n, n) distances if `precomputed`.
    Point `i` is table row `rows[i]`; `rows` ascends, and skips rows with a missing value.
    """

    coordinates: Floats
    rows: Indices
    row_count: int
    metric: Metric = "euclidean"
    columns: tuple[str, ...] = ()
    scale: Scale = "none"
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, kept: Indices) -> "Points":
        """The points numbered in `kept`, which ascends."""
        coordinates = self.coordinates[kept]
        if self.metric == "precomputed":
            coordinates = coordinates.take(kept, axis=1)
        return replace(self, coordinates=coordinates, rows=self.rows[kept])
