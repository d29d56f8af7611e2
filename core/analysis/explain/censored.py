"""Censored times in an explanation. Their means and their KS test would be wrong."""

from contextlib import suppress

import numpy as np

from mapperlab.core.analysis.explain.samples import Measures
from mapperlab.core.analysis.explain.significance import SMALLEST_P
from mapperlab.core.analysis.survival.columns import censored_times
from mapperlab.core.analysis.survival.comparison import Survival, compare_survival
from mapperlab.core.analysis.survival.outcome import outcome_columns, read_outcome
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.data.table import Table


def retest_censored(
    table: Table,
    positions: Indices,
    measures: Measures,
    groups: tuple[Mask, Mask],
    chosen: OutcomeOptions,
) -> tuple[dict[str, str | None], dict[str, Survival]]:
    """Overwrite the measures of each censored time, and give each one's event and comparison.

    A time gets the log-rank test, its hazard ratio and its Kaplan–Meier medians. If its event is
    unknown or in doubt, it gets nothing.
    """
    outcomes = {time: OutcomeOptions(time=time) for time in censored_times(table)}
    if (time := outcome_columns(table, chosen)[0]) in table.positions:
        outcomes[str(time)] = chosen
    survivals = {}
    for time, options in outcomes.items():
        for at in np.flatnonzero(positions == table.position(time)):
            found = measures[at]
            for field in ("means", "medians", "shares", "separation", "effect", "statistic", "p"):
                found[field] = np.nan
            found["levels"] = 0
            with suppress(MapperLabError):
                survival = compare_survival(read_outcome(table, options), [("", g) for g in groups])
                _measure(survival, found)
                survivals[time] = survival
    events = {time: outcome_columns(table, options)[1] for time, options in outcomes.items()}
    return events, survivals


def _measure(survival: Survival, found: np.void) -> None:
    first, second = (group.curve for group in survival.groups)
    found["counts"] = [group.size for group in survival.groups]
    found["medians"] = first.median, second.median
    if survival.test.degrees_of_freedom:
        times = np.concatenate([first.times, second.times])
        times = times[times <= min(first.times[-1], second.times[-1])]
        found["separation"] = np.abs(first.at(times) - second.at(times)).max()
        found["effect"] = survival.hazard_ratio if 0 < survival.hazard_ratio < np.inf else np.nan
        found["statistic"], found["p"] = survival.test.statistic, max(survival.p, SMALLEST_P)
