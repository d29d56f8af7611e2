"""The survival of some groups of rows, compared: the numbers, and how to say them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import inf, isfinite, isnan
from typing import Any

import numpy as np

from mapperlab.core.analysis.survival.cox import compare_hazards
from mapperlab.core.analysis.survival.estimates import (
    CONFIDENCE,
    Curve,
    LogRank,
    RiskTable,
    Sample,
    confidence_band,
    kaplan_meier,
    log_rank,
)
from mapperlab.core.analysis.survival.outcome import Outcome
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.wording import counted

INTERVAL = f"{CONFIDENCE:.0%} CI"
HEADINGS = ("Group", "Rows", "Events", "Median", f"Hazard ratio ({INTERVAL})")
_FEW_EVENTS = 5
# More bands than this would hide one another.
_MOST_BANDS = 4


@dataclass(frozen=True, eq=False, repr=False)
class GroupSurvival:
    """One group. Its `hazard_ratio` and `interval` are against the last group of the comparison."""

    name: str
    sample: Sample
    hazard_ratio: float
    interval: tuple[float, float]

    @property
    def size(self) -> int:
        return self.events + len(self.sample.censored)

    @property
    def events(self) -> int:
        return len(self.sample.events)

    @cached_property
    def curve(self) -> Curve:
        return kaplan_meier(self.sample)

    @cached_property
    def band(self) -> tuple[Curve, Curve]:
        """The lower and upper 95% limits of `curve`, at each time by itself."""
        return confidence_band(self.sample, self.curve)

    @property
    def median(self) -> float:
        return self.curve.median

    def leads(self, other: "GroupSurvival") -> bool:
        """Whether its band lies wholly above the other's at some time."""
        times = np.union1d(self.curve.times, other.curve.times)
        times = times[times <= min(self.curve.times[-1], other.curve.times[-1])]
        lower, upper = self.band[0].at(times), other.band[1].at(times)
        # A band has no width where its curve is 1 or 0.
        return bool(((upper > 0) & (lower > upper) & (lower < 1)).any())

    def ratio_text(self, label: str = "") -> str:
        if not 0 < self.hazard_ratio < inf:
            return "not estimable"
        ratio, low, high = map(_ratio_text, (self.hazard_ratio, *self.interval))
        return f"{ratio} ({f'{label} {low}'.strip()} to {high})"

    def __repr__(self) -> str:
        return f"<{self.name}: {counted(self.events, 'event')} in {counted(self.size, 'row')}>"


@dataclass(frozen=True, eq=False, repr=False)
class Survival:
    """`shared` counts the rows that were given in several groups, and `blank` those left out for
    a blank. `circular` says, for the time or the event, what part it had in forming the groups.
    `proportional_p` is small if the hazard ratios change over time.
    """

    outcome: Outcome
    groups: tuple[GroupSurvival, ...]
    test: LogRank
    proportional_p: float
    blank: int
    shared: int = 0
    circular: Mapping[str, str] = field(default_factory=dict)

    @property
    def p(self) -> float:
        return self.test.p

    @property
    def hazard_ratio(self) -> float:
        """Of the first group against the last. Above 1, the first has its events sooner."""
        return self.groups[0].hazard_ratio

    @property
    def interval(self) -> tuple[float, float]:
        return self.groups[0].interval

    @property
    def p_text(self) -> str:
        if not self.test.degrees_of_freedom:
            return "no log-rank test"
        return f"log-rank {_p_text(self.p)}"

    @property
    def summary(self) -> str:
        first, last = self.groups[0], self.groups[-1]
        if not self.test.degrees_of_freedom:
            return "No event sets the groups apart while two are at risk, so nothing is tested."
        if len(self.groups) > 2:
            return f"Across {len(self.groups)} groups, {self.p_text}. {self.caution}".strip()
        return (
            f"The hazard ratio of {first.name} against {last.name} is "
            f"{first.ratio_text(INTERVAL)}; {self.p_text}. {self.caution}"
        ).strip()

    @property
    def caution(self) -> str:
        """Empty unless the test of proportional hazards fails."""
        if not self.proportional_p < 1 - CONFIDENCE:
            return ""
        test = f"not proportional (Grambsch–Therneau {_p_text(self.proportional_p)})"
        if any(a.leads(b) and b.leads(a) for a, b in combinations(self.groups, 2)):
            return f"The curves cross and the hazards are {test}, so no one ratio describes them."
        return f"The hazards are {test}, so a ratio is only an average over time."

    @property
    def has_bands(self) -> bool:
        return len(self.groups) <= _MOST_BANDS

    @property
    def key(self) -> str:
        """What the marks on the curves mean."""
        bands = f", and bands are pointwise {INTERVAL}s" * self.has_bands
        return f"Ticks mark censoring{bands}."

    @property
    def warning(self) -> str:
        """Empty unless the outcome had a part in forming the groups."""
        causes = " and ".join(f"{name} {cause}" for name, cause in self.circular.items())
        return causes and f"Circular: {causes}, so a difference in survival is not evidence."

    @property
    def notes(self) -> list[str]:
        """What was left out, and what limits the numbers."""
        is_tested = self.test.degrees_of_freedom > 0
        columns = f"{self.outcome.time} or {self.outcome.event}"
        said = {
            f"Left out for a blank in {columns}: {counted(self.blank, 'row')}.": self.blank,
            f"The groups have {counted(self.shared, 'row')} in common; none is counted twice.": (
                self.shared
            ),
            "A hazard ratio needs an event in each group while the other is at risk.": (
                is_tested and not all(0 < group.hazard_ratio < inf for group in self.groups)
            ),
            f"A group expects under {_FEW_EVENTS} events, so p and the interval are rough.": (
                is_tested and self.test.expected.min() < _FEW_EVENTS
            ),
        }
        return [sentence for sentence, applies in said.items() if applies]

    @property
    def lines(self) -> list[tuple[str, ...]]:
        """A line of text cells for each group, under `HEADINGS`."""
        return [
            (
                *(group.name, f"{group.size:,}", f"{group.events:,}", median_text(group.median)),
                "reference" if group is self.groups[-1] else group.ratio_text(),
            )
            for group in self.groups
        ]

    def to_json(self) -> dict[str, Any]:
        """None stands for a number that is not finite."""
        outcome = self.outcome
        groups = [
            {"name": group.name, "rows": group.size, "events": group.events}
            | {"median": _finite(group.median), "hazard_ratio": _finite(group.hazard_ratio)}
            | {"interval": [_finite(end) for end in group.interval]}
            for group in self.groups
        ]
        return {
            **{"time": outcome.time, "event": outcome.event, "event_value": outcome.event_values},
            **{name: getattr(self.test, name) for name in ("p", "statistic", "degrees_of_freedom")},
            **{name: groups[0][name] for name in ("hazard_ratio", "interval")},
            "proportional_p": _finite(self.proportional_p),
            **{"groups": groups, "circular": dict(self.circular), "notes": self.notes},
        }

    def __repr__(self) -> str:
        return f"<Survival: {self.summary} {self.outcome.definition} {self.warning}".strip() + ">"


def compare_survival(outcome: Outcome, groups: Sequence[tuple[str, Mask]]) -> Survival:
    """The groups share no rows. The last is the reference of the hazard ratios."""
    samples, blank = [], 0
    for name, rows in groups:
        if not (known := rows & outcome.known).any():
            raise SettingError(f"No row of {name} has both {outcome.time} and {outcome.event}.")
        samples.append(Sample.of(outcome.times[known], outcome.events[known]))
        blank += int(np.count_nonzero(rows) - np.count_nonzero(known))
    table = RiskTable.of(samples)
    ratios, proportional_p = compare_hazards(table)
    compared = tuple(
        GroupSurvival(name, sample, ratio, (low, high))
        for (name, _), sample, (ratio, low, high) in zip(
            groups, samples, ratios.tolist(), strict=True
        )
    )
    return Survival(outcome, compared, log_rank(table), proportional_p, blank)


def median_text(median: float) -> str:
    if not isfinite(median):
        return "–" if isnan(median) else "not reached"
    return f"{median:,.0f}" if median >= 100 else f"{median:.3g}"


def _p_text(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:#.2g}"


def _ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:#.2g}"


def _finite(number: float) -> float | None:
    return number if isfinite(number) else None
