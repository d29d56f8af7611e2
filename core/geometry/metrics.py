"""Every metric by name. To add one, give `METRICS` an entry with a `pairwise` function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.registry import Registry

# The formulas that the kernels know. STORED looks a distance up in a matrix of all pairs.
# The order matters: kernels take those up to CHEBYSHEV to be norms of the rows' difference.
EUCLIDEAN, MANHATTAN, CHEBYSHEV, COSINE, HAMMING, JACCARD, STORED = range(7)


@dataclass(frozen=True)
class Metric:
    """How the distance between two rows is measured.

    The kernels apply a compiled `formula` to the rows, after `prepare`. A metric without one gives
    `pairwise`, the distances from each row of one array to each row of another. All pairs are then
    measured once and stored. With neither, the table's own cells are the distances.
    """

    name: str
    title: str
    formula: int = STORED
    prepare: Callable[[Floats], Floats] = np.asarray
    pairwise: Callable[[Floats, Floats], Floats] | None = None
    # Whether `scale` applies. Scaling would destroy the zeros or the equal values that some count.
    scaled: bool = True
    # Whether a category is compared as it is, instead of as a 0/1 coordinate for each level.
    compares_categories: bool = False
    # What it asks of two values, if that says nothing about continuous ones.
    only_asks: Literal["equal", "zero"] | None = None
    fewest_columns: int = 1
    # The rows that have no distance to others, and what such a row has, for the user.
    undefined: Callable[[Floats], Mask] | None = None
    undefined_for: str = ""
    # The length of each row as a vector, if it is not the Euclidean one.
    norm: Callable[[Floats], Any] | None = None

    @property
    def suits_components(self) -> bool:
        """A rotation would destroy the zeros, equal values or row means that some metrics use."""
        return self.scaled and self.prepare is np.asarray

    @property
    def reads_distances(self) -> bool:
        """Whether the table holds distances, so that its rows have no coordinates."""
        return self.formula == STORED and self.pairwise is None


def is_binary(values: Floats) -> bool:
    return bool(np.count_nonzero(values == 0) + np.count_nonzero(values == 1) == values.size)


def _binary(values: Floats) -> Floats:
    return values if is_binary(values) else (values != 0).astype(np.float64)


def _centred(values: Floats) -> Floats:
    """The correlation of two rows is the cosine of the centred rows."""
    centred: Floats = values - values.mean(axis=1, keepdims=True)
    # The mean of a constant row may be rounded, which would give the row a direction.
    suspects = np.flatnonzero(values[:, 0] == values[:, -1])
    centred[suspects[np.ptp(values[suspects], axis=1) == 0]] = 0
    return centred


def _all_zero(values: Floats) -> Mask:
    return np.asarray(~values.any(axis=1))


def _constant(values: Floats) -> Mask:
    return np.asarray(values.min(axis=1) == values.max(axis=1))


def _scipy_distances(metric: Any, rows: Floats, others: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(rows, others, metric))


def _abundances(rows: Floats, others: Floats) -> Floats:
    if rows.min() < 0:
        raise SettingError(
            "The braycurtis metric compares abundances, which cannot be negative. "
            "Leave out the columns that have negative values, or choose another metric."
        )
    return _scipy_distances("braycurtis", rows, others)


def _norm(order: float) -> Callable[[Floats], Any]:
    return partial(np.linalg.norm, ord=order, axis=1)


PRECOMPUTED = Metric("precomputed", "The table holds distances", scaled=False)
_ALL = (
    Metric("euclidean", "Euclidean", EUCLIDEAN),
    Metric("manhattan", "Manhattan", MANHATTAN, norm=_norm(1)),
    Metric("chebyshev", "Chebyshev", CHEBYSHEV, norm=_norm(np.inf)),
    Metric("cosine", "Cosine", COSINE, undefined=_all_zero, undefined_for="only zeros"),
    Metric(
        "correlation",
        "Correlation",
        COSINE,
        _centred,
        fewest_columns=2,
        undefined=_constant,
        undefined_for="one value throughout",
    ),
    Metric(
        "hamming",
        "Hamming",
        HAMMING,
        scaled=False,
        compares_categories=True,
        only_asks="equal",
        norm=_norm(0),
    ),
    Metric("jaccard", "Jaccard", JACCARD, _binary, scaled=False, only_asks="zero", norm=_norm(0)),
    Metric(
        "braycurtis",
        "Bray–Curtis",
        pairwise=_abundances,
        scaled=False,
        undefined=_all_zero,
        undefined_for="only zeros",
        norm=_norm(1),
    ),
    PRECOMPUTED,
)
METRICS = Registry("metric", {metric.name: metric for metric in _ALL})
DEFAULT_METRIC = METRICS["euclidean"]


def metric_of(setting: str | Callable[[Floats, Floats], float] | None) -> Metric:
    """The entry that the setting names, or one for a user's function of two rows."""
    if callable(setting):
        name = getattr(setting, "__name__", "function")
        return Metric(name, name, pairwise=partial(_scipy_distances, setting))
    return METRICS[setting] if setting else DEFAULT_METRIC
