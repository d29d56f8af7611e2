"""A comparison of survival for a terminal."""

from mapperlab.core.analysis.survival.comparison import HEADINGS, Survival
from mapperlab.core.base.wording import aligned


def survival_text(survival: Survival) -> str:
    table = aligned([HEADINGS, *survival.lines])
    remarks = [survival.summary, survival.warning, survival.outcome.definition, *survival.notes]
    return "\n".join([*table, "", *filter(None, remarks)])
