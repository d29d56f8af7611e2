"""The Kaplan–Meier estimate and the log-rank test, for groups of censored times.

The curves are SciPy's. Its log-rank test takes only two groups, so that is computed here from the
numbers at risk. The tests compare it with statsmodels.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.parallel.job import checkpoint

CONFIDENCE = 0.95


class Sample(NamedTuple):
    """One group's follow-up times, ascending: those that ended in the event, and the others."""

    events: Floats
    censored: Floats

    @classmethod
    def of(cls, times: Floats, is_event: Mask) -> Self:
        return cls(np.sort(times[is_event]), np.sort(times[~is_event]))

    def at_risk(self, times: ArrayLike) -> Counts:
        """How many rows were followed for at least each of `times`."""
        return np.add(*(len(each) - np.searchsorted(each, times) for each in self), dtype=np.int64)


class Curve(NamedTuple):
    """The estimated share without the event, from each of `times` until the next."""

    times: Floats
    survival: Floats

    def at(self, times: ArrayLike) -> Floats:
        return np.append(1.0, self.survival)[np.searchsorted(self.times, times, "right")]

    @property
    def median(self) -> float:
        """Infinite if the curve never falls to a half."""
        # A product that should be exactly a half may be rounded to just above it.
        return float(self.times[self.survival <= 0.5 + 1e-12].min(initial=np.inf))


class RiskTable(NamedTuple):
    """A line for each time at which an event happened, and a column for each group."""

    at_risk: Floats
    events: Floats

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self:
        times = np.unique(np.concatenate([sample.events for sample in samples]))
        at_risk, events = np.empty((2, len(times), len(samples)))
        for group, sample in enumerate(samples):
            checkpoint()
            at_risk[:, group] = sample.at_risk(times)
            events[:, group] = np.bincount(times.searchsorted(sample.events), minlength=len(times))
        return cls(at_risk, events)


class LogRank(NamedTuple):
    """`expected` is each group's number of events if all had the same hazard."""

    statistic: float
    degrees_of_freedom: int
    p: float
    expected: Floats


def kaplan_meier(sample: Sample) -> Curve:
    from scipy.stats import CensoredData, ecdf

    estimate = ecdf(CensoredData(sample.events, right=sample.censored)).sf
    return Curve(estimate.quantiles, estimate.probabilities)


def confidence_band(sample: Sample, curve: Curve) -> tuple[Curve, Curve]:
    """The lower and upper pointwise limits: Greenwood's variance, on the scale of log(−log).

    Where the curve is 1 or 0 they equal it. SciPy's limits are NaN there, with a warning.
    """
    from scipy.special import ndtri

    at_risk = sample.at_risk(curve.times)
    events = np.diff(sample.events.searchsorted(curve.times, "right"), prepend=0)
    inside = (curve.survival > 0) & (curve.survival < 1)
    variance = np.cumsum(events / (at_risk * np.maximum(at_risk - events, 1)))
    reach = np.zeros(len(curve.times))
    reach[inside] = np.sqrt(variance[inside]) / -np.log(curve.survival[inside])
    power = np.exp(ndtri((1 + CONFIDENCE) / 2) * reach)
    lower, upper = curve.survival**power, curve.survival ** (1 / power)
    return Curve(curve.times, lower), Curve(curve.times, upper)


def log_rank(table: RiskTable) -> LogRank:
    """p is 1 if no event happened while two groups were at risk."""
    from scipy.special import chdtrc

    at_risk, events = table.at_risk.sum(axis=1), table.events.sum(axis=1)
    shares = table.at_risk / at_risk[:, np.newaxis]
    expected = events @ shares
    # The hypergeometric covariance. Its rows sum to 0, which gives the diagonal without rounding.
    weights = events * (at_risk - events) / np.maximum(at_risk - 1, 1)
    products = (shares.T * weights) @ shares
    np.fill_diagonal(products, 0)
    covariance = np.diag(products.sum(axis=1)) - products
    varying = np.flatnonzero(covariance.diagonal())[:-1]
    if not varying.size:
        return LogRank(0.0, 0, 1.0, expected)
    excess = (table.events.sum(axis=0) - expected)[varying]
    statistic = float(excess @ np.linalg.solve(covariance[np.ix_(varying, varying)], excess))
    return LogRank(statistic, len(varying), float(chdtrc(len(varying), statistic)), expected)
