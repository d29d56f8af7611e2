"""Every transform by name. Each is applied to columns of numbers, before they are scaled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.registry import Registry


@dataclass(frozen=True)
class Transform:
    """`apply` may overwrite its finite values. `result` says what they become, for the user."""

    title: str
    apply: Callable[[Floats], Floats] | None = None
    result: str = ""
    takes_negatives: bool = False
    # Whether a row is read as the parts of a whole, which a row of zeros does not have.
    compares_shares: bool = False
    # Whether the columns come out in one unit, and so need no scaling.
    gives_one_unit: bool = False


def logarithms(values: Floats) -> Floats:
    has_zeros = ~values.all(axis=0)
    np.log1p(values, out=values, where=has_zeros)
    return np.log(values, out=values, where=~has_zeros)


def _log_counts(values: Floats) -> Floats:
    totals = values.sum(axis=1, keepdims=True)
    values /= totals / np.median(totals)
    return np.log1p(values, out=values)


def _centred_log_ratios(values: Floats) -> Floats:
    if not values.all():
        values += values.min(where=values > 0, initial=np.inf)
    np.log(values, out=values)
    values -= values.mean(axis=1, keepdims=True)
    return values


def _ranks(values: Floats) -> Floats:
    from scipy.stats import rankdata

    return np.ascontiguousarray(rankdata(values, axis=0) / len(values))


NO_TRANSFORM, LOG, COUNTS = "none", "log", "counts"
TRANSFORMS = Registry(
    "transform",
    {
        NO_TRANSFORM: Transform("None", takes_negatives=True),
        LOG: Transform("Logarithm", logarithms, "logarithms"),
        COUNTS: Transform(
            "Counts: equal totals, then log",
            _log_counts,
            "log counts at equal row totals",
            compares_shares=True,
            gives_one_unit=True,
        ),
        "clr": Transform(
            "Centred log-ratio",
            _centred_log_ratios,
            "centred log-ratios",
            compares_shares=True,
            gives_one_unit=True,
        ),
        "rank": Transform("Ranks", _ranks, "ranks", takes_negatives=True, gives_one_unit=True),
    },
)


def transform_of(setting: str | None) -> Transform:
    return TRANSFORMS[setting or NO_TRANSFORM]
