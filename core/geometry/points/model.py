"""The rows of a table as points in a metric space."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.settings import Scale
from mapperlab.core.data.limits import check_dense
from mapperlab.core.geometry.metrics import DEFAULT_METRIC, Metric

if TYPE_CHECKING:
    from mapperlab.core.geometry.points.sparse_rows import SparseRows

Result = TypeVar("Result")


class Fitted(NamedTuple):
    """What the steps of preparation found in the table, in their order; None for a step not taken.

    `transform` is the second argument of the transform's `apply`, and `kept` marks the most
    variable of the columns. Those become `(values - centres) / spreads`, which leaves categories
    be. `levels` are each column's codes that get a coordinate of 0 or 1.
    Principal components are `(coordinates - mean) @ axes`.
    """

    transform: Any = None
    kept: Mask | None = None
    centres: Floats | None = None
    spreads: Floats | None = None
    levels: tuple[Indices, ...] | None = None
    mean: Floats | None = None
    axes: Floats | None = None


@dataclass(frozen=True, eq=False)
class Points:
    """The usable rows of a table, scaled and ready to be measured.

    `coordinates` is (n, d), C-contiguous and finite; d is 0 if only distances are known.
    `distances` is (n, n) under a metric that stores all pairs, and otherwise None.
    Point `i` is table row `rows[i]`; `rows` ascends, and skips rows with a missing value and
    those that are `dropped` for another cause, each under the name of its `Fate`.
    `columns` are the table's, and `transformed` those of them that a transform has changed.
    Where the coordinates are not one for each column, `encoded` names them.
    If the columns were chosen by default, `left_out` lists the other columns of numbers by reason.
    If the coordinates are principal components, `variance_kept` is their share of the variance
    of `reduced_from` earlier coordinates.
    The rows of a large sparse table wait in `sparse`, and not in `coordinates`, until they are
    reduced or made dense. A pipeline's `points` never do, nor does a `subset`.
    """

    coordinates: Floats
    rows: Indices
    row_count: int
    metric: Metric = DEFAULT_METRIC
    distances: Floats | None = None
    columns: tuple[str, ...] = ()
    scale: Scale = "none"
    notes: tuple[str, ...] = ()
    encoded: tuple[str, ...] = ()
    dropped: dict[str, Indices] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    variance_kept: float | None = None
    reduced_from: int = 0
    transformed: tuple[str, ...] = ()
    fitted: Fitted = Fitted()  # noqa: RUF009 (it is a tuple)
    sparse: "SparseRows | None" = None
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def __getstate__(self) -> dict[str, Any]:
        """Another process builds its own index sooner than it would receive ours."""
        travelling = {name: kept for name, kept in self.derived.items() if isinstance(name, str)}
        return vars(self) | {"derived": travelling}

    @property
    def numbers(self) -> Indices:
        return np.arange(len(self), dtype=np.int32)

    @property
    def dimension(self) -> int:
        return int((self.coordinates if self.sparse is None else self.sparse).shape[1])

    @property
    def distance_cost(self) -> int:
        """How many values it takes to find one distance."""
        return self.dimension if self.distances is None else 1

    def subset(self, kept: Indices) -> "Points":
        """The points numbered in `kept`, which ascends."""
        return self.keeping(kept).dense()

    def keeping(self, kept: Indices) -> "Points":
        """The same, but sparse rows stay sparse."""
        return replace(
            self,
            coordinates=self.coordinates[kept],
            distances=None if self.distances is None else self.distances[kept].take(kept, axis=1),
            rows=self.rows[kept],
            sparse=None if self.sparse is None else self.sparse.in_rows(kept),
        )

    def dense(self) -> "Points":
        if self.sparse is None:
            return self
        remedy = (
            "Set variable_columns to use fewer, such as 2000, or measure on principal components:"
            " reduce=50, with the euclidean or cosine metric and no window."
        )
        check_dense(*self.sparse.shape, "Measuring on the columns themselves", remedy)
        return replace(self, coordinates=self.sparse.dense(), sparse=None)

    def as_whole_table(self) -> "Points":
        """The same points, as if their table had no other rows."""
        return replace(self, rows=self.numbers, row_count=len(self), dropped={})


def kept_with_points(function: Callable[..., Result], key: object = None) -> Callable[..., Result]:
    """Keep the latest result of `function(points, *arguments)` for as long as the points live."""
    key = key or function

    @wraps(function)
    def kept(points: Points, *arguments: Hashable) -> Result:
        known = points.derived.get(key)
        if known is None or known[0] != arguments:
            known = points.derived[key] = arguments, function(points, *arguments)
        result: Result = known[1]
        return result

    return kept


def travels_with_points(function: Callable[..., Result]) -> Callable[..., Result]:
    """The same, for a result that is sooner sent to another process than computed there."""
    return kept_with_points(function, f"{function.__module__}.{function.__name__}")
