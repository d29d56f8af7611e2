"""Every transform by name. Each is applied to columns of numbers, before they are scaled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.registry import Registry


@dataclass(frozen=True)
class Transform:
    """`apply` takes finite values, which it may overwrite, and what `fit` found in the table's.

    `result` says what they become, for the user, and `formula` is a sentence for a report.
    """

    title: str
    apply: Callable[[Floats, Any], Floats] | None = None
    fit: Callable[[Floats], Any] = lambda values: None
    result: str = ""
    formula: str = ""
    takes_negatives: bool = False
    # Whether a row is read as the parts of a whole, which a row of zeros does not have.
    compares_shares: bool = False
    # Whether the columns come out in one unit, and so need no scaling.
    gives_one_unit: bool = False
    # Whether a 0 stays 0, so that a sparse table stays sparse.
    keeps_zeros: bool = False


def columns_with_zeros(values: Floats) -> Mask:
    return np.asarray(~values.all(axis=0))


def logarithms(values: Floats, has_zeros: Mask) -> Floats:
    np.log1p(values, out=values, where=has_zeros)
    return np.log(values, out=values, where=~has_zeros)


def _median_total(values: Floats) -> float:
    return float(np.median(values.sum(axis=1)))


def _log_counts(values: Floats, total: float) -> Floats:
    values /= values.sum(axis=1, keepdims=True) / total
    return np.log1p(values, out=values)


def _pseudocount(values: Floats) -> float:
    return 0.0 if values.all() else float(values.min(where=values > 0, initial=np.inf))


def _centred_log_ratios(values: Floats, pseudocount: float) -> Floats:
    values += pseudocount
    np.log(values, out=values)
    values -= values.mean(axis=1, keepdims=True)
    return values


def _sorted_columns(values: Floats) -> Floats:
    columns = np.array(values.T, order="C")
    columns.sort()
    return columns


def _ranks(values: Floats, columns: Floats) -> Floats:
    """Among the table's values. Beyond their range, ranks go on rising by 1 for each range."""
    for cells, ranked in zip(values.T, columns, strict=True):
        order = cells.argsort()
        asked, (low, high) = cells[order], ranked[[0, -1]]
        places = ranked.searchsorted(asked, "left") + ranked.searchsorted(asked, "right") + 1
        beyond = (asked - asked.clip(low, high)) / (high / 2 - low / 2 or 0.5) / 2
        cells[order] = places / 2 / len(ranked) + beyond
    return values


NO_TRANSFORM, LOG, COUNTS = "none", "log", "counts"
TRANSFORMS = Registry(
    "transform",
    {
        NO_TRANSFORM: Transform("None", takes_negatives=True, keeps_zeros=True),
        LOG: Transform(
            "Logarithm",
            logarithms,
            columns_with_zeros,
            "logarithms",
            "The logarithms were natural, and of 1 + x in a column that held a zero.",
            keeps_zeros=True,
        ),
        COUNTS: Transform(
            "Counts: equal totals, then log",
            _log_counts,
            _median_total,
            "log counts at equal row totals",
            "Each row was scaled to the median total, and each value x became ln(1 + x).",
            compares_shares=True,
            gives_one_unit=True,
            keeps_zeros=True,
        ),
        "clr": Transform(
            "Centred log-ratio",
            _centred_log_ratios,
            _pseudocount,
            "centred log-ratios",
            "If any value was zero, the smallest positive value was first added to all.",
            compares_shares=True,
            gives_one_unit=True,
        ),
        "rank": Transform(
            "Ranks", _ranks, _sorted_columns, "ranks", takes_negatives=True, gives_one_unit=True
        ),
    },
)


def transform_of(setting: str | None) -> Transform:
    return TRANSFORMS[setting or NO_TRANSFORM]
