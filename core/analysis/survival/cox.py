"""Cox's model of the groups alone, and the test of its assumption that hazards are proportional.

SciPy has neither. The tests compare the model with statsmodels, and the test with R's `cox.zph`.
"""

from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.survival.estimates import CONFIDENCE, RiskTable
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint

# Information below this share of the whole is rounding.
_ROUNDING = 1e-10


class Hazards(NamedTuple):
    """For each group, `ratios` has its hazard over the last group's, and the Wald interval's ends.

    `proportional_p` tests that the finite ratios stay the same over time; NaN if nothing can.
    """

    ratios: Floats
    proportional_p: float


def compare_hazards(table: RiskTable) -> Hazards:
    """A ratio is finite only if each of the two groups has an event while the other is at risk,
    directly or through other groups. Otherwise it is 0 or infinite with an unbounded interval or,
    if neither has, NaN.
    """
    from scipy.sparse.csgraph import shortest_path
    from scipy.special import ndtri

    precedes = np.isfinite(shortest_path(table.events.T @ table.at_risk, unweighted=True))
    higher, lower = precedes[:, -1], precedes[-1]
    ratios = np.full((len(precedes), 3), np.nan)
    ratios[higher], ratios[lower], ratios[-1] = (np.inf, 0, np.inf), (0, 0, np.inf), 1
    if len(finite := np.flatnonzero(higher & lower)) < 2:
        return Hazards(ratios, np.nan)
    model = _Cox(table.at_risk[:, finite], table.events[:, finite])
    logs = model.fit()
    errors = np.sqrt(np.linalg.inv(model.information(logs)).diagonal())
    reach = ndtri((1 + CONFIDENCE) / 2) * errors
    ratios[finite[:-1]] = np.exp(np.column_stack([logs, logs - reach, logs + reach]))
    return Hazards(ratios, model.proportional_p(logs))


class _Cox:
    """`logs` are the log hazard ratios of all groups but the last, which is their reference."""

    def __init__(self, at_risk: Floats, events: Floats) -> None:
        self._at_risk, self._events = at_risk, events
        # Efron's rule for ties: the j-th of d events at one time sees j/d of those d gone.
        ties = events.sum(axis=1).astype(np.intp)
        self._time_of = time_of = np.repeat(np.arange(len(ties)), ties)
        gone = (np.arange(len(time_of)) - (ties.cumsum() - ties)[time_of]) / ties[time_of]
        self._risk_sets = at_risk[time_of] - gone[:, np.newaxis] * events[time_of]

    def fit(self) -> Floats:
        from scipy.optimize import minimize

        count, observed = len(self._risk_sets), self._events.sum(axis=0)[:-1]

        def loss(logs: Floats) -> tuple[float, Floats]:
            """Minus the log partial likelihood for each event, and its gradient."""
            checkpoint()
            hazards = np.exp(np.append(logs, 0))
            totals = self._risk_sets @ hazards
            expected = (hazards * ((1 / totals) @ self._risk_sets))[:-1]
            total = np.log(totals).sum() - observed @ logs
            return float(total / count), (expected - observed) / count

        found = minimize(
            loss,
            np.zeros(len(observed)),
            method="trust-exact",
            jac=True,
            hess=lambda logs: self.information(logs) / count,
            options={"gtol": 1e-7 / count},
        )
        return np.asarray(found.x)

    def information(self, logs: Floats) -> Floats:
        return _covariance(self._chances(logs), np.ones(len(self._risk_sets)))

    def proportional_p(self, logs: Floats) -> float:
        """Grambsch and Therneau's (1994) score test of a trend in the log ratios.

        Time is measured by the pooled Kaplan–Meier curve, so that a few late events cannot decide.
        """
        from scipy.special import chdtrc

        hazard = self._events.sum(axis=1) / np.maximum(self._at_risk.sum(axis=1), 1)
        times = 1 - np.cumprod(np.append(1, 1 - hazard[:-1]))
        times -= times[self._time_of].mean()
        of_events, chances = times[self._time_of], self._chances(logs)
        score = times @ self._events[:, :-1] - of_events @ chances
        level, mixed, trend = (_covariance(chances, of_events**power) for power in range(3))
        # What is left of the trend's information once the ratios themselves have been fitted.
        variances, axes = np.linalg.eigh(trend - mixed @ np.linalg.solve(level, mixed))
        testable = variances > _ROUNDING * trend.trace()
        if not testable.any():
            return np.nan
        statistic = (np.square(score @ axes)[testable] / variances[testable]).sum()
        return float(chdtrc(testable.sum(), statistic))

    def _chances(self, logs: Floats) -> Floats:
        """For each event, the chance that it fell in each group but the last."""
        hazards = np.exp(np.append(logs, 0))
        totals = self._risk_sets @ hazards
        return np.asarray(self._risk_sets[:, :-1] * hazards[:-1] / totals[:, np.newaxis])


def _covariance(chances: Floats, weights: Floats) -> Floats:
    """The weighted sum, over the events, of the multinomial covariance of each."""
    return np.asarray(np.diag(weights @ chances) - (chances.T * weights) @ chances)
