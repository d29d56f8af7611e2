"""The rows of a table as points in a metric space."""

from dataclasses import dataclass, field, fields, replace
from typing import Literal, Self

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.records import Record
from mapperlab.core.settings import Metric, Scale


@dataclass(frozen=True, eq=False)
class Points:
    """The usable rows of a table, scaled and ready to be measured.

    `coordinates` is C-contiguous and finite: (n, d), or the (n, n) distances if `precomputed`.
    Point `i` is table row `rows[i]`; `rows` ascends, and skips rows with a missing value and
    the `unmeasured` rows (all zeros under cosine, all equal under correlation).
    `columns` are the table's. A category among them has a coordinate for each of its levels, and
    `encoded` then names every coordinate. `missing` is `None` if no policy was asked for.
    If the columns were chosen by default, `left_out` lists the other columns of numbers by reason.
    """

    coordinates: Floats
    rows: Indices
    row_count: int
    metric: Metric = "euclidean"
    columns: tuple[str, ...] = ()
    scale: Scale = "none"
    notes: tuple[str, ...] = ()
    missing: Literal["drop", "median"] | None = None
    encoded: tuple[str, ...] = ()
    unmeasured: Indices | None = None
    left_out: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def coordinate_names(self) -> tuple[str, ...]:
        return self.encoded or self.columns

    def subset(self, kept: Indices) -> "Points":
        """The points numbered in `kept`, which ascends."""
        coordinates = self.coordinates[kept]
        if self.metric == "precomputed":
            coordinates = coordinates.take(kept, axis=1)
        return replace(self, coordinates=coordinates, rows=self.rows[kept])

    def to_record(self) -> Record:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tuples: Record = {name: tuple(record[name]) for name in ("columns", "notes", "encoded")}
        return cls(**(record | tuples))
