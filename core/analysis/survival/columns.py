"""Recognising follow-up times, and the event column that belongs to each, by their names."""

import re

import numpy as np

from mapperlab.core.data.names import words
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.columns import column_roles
from mapperlab.core.geometry.points.roles import FOLLOW_UP, names_event

# An event, censoring, and a few competing events.
MOST_EVENT_VALUES = 5
# Death is last, because "progression-free survival" names survival too.
_ENDPOINTS = (
    r"progress|\bpf[si]\b",
    r"relaps|recur|disease ?free|\b(rfs|df[si])\b",
    r"metasta|\bdmfs\b",
    r"event ?free|\befs\b",
    r"specific|\bdss\b",
    r"surv|death|died|dead|deceased|alive|vital|\bos\b",
)


def possible_times(table: Table) -> list[str]:
    profile = table.profile
    positions = np.flatnonzero((profile.low >= 0) & (profile.distinct > 2)).tolist()
    return [table.names[n] for n in positions if table.columns[n].kind == "number"]


def possible_events(table: Table, most_values: int = MOST_EVENT_VALUES) -> list[str]:
    profile = table.profile
    positions = np.flatnonzero((profile.distinct <= most_values) & profile.whole).tolist()
    return [table.names[n] for n in positions if table.columns[n].kind in ("number", "category")]


def named_events(table: Table) -> list[str]:
    return [name for name in possible_events(table) if names_event(name)]


def censored_times(table: Table) -> dict[str, str | None]:
    """Each follow-up time with its event column, or with None if that is missing or in doubt.

    In a table without any event column, nothing says that a time is censored.
    """
    marked = np.flatnonzero(column_roles(table).get(FOLLOW_UP, ())).tolist()
    times = [table.names[n] for n in marked if table.columns[n].kind == "number"]
    events = [name for name in named_events(table) if name not in times] if times else []
    return {time: event_of(time, times, events) for time in times if events}


def event_of(time: str, times: list[str], events: list[str]) -> str | None:
    """The one event that is named for the same endpoint or, for a lone time, for no other."""
    own = _endpoint(time)
    fitting = [event for event in events if _endpoint(event) == own]
    if not fitting and len(times) == 1:
        fitting = [event for event in events if None in (own, _endpoint(event))]
    return fitting[0] if len(fitting) == 1 else None


def _endpoint(name: str) -> str | None:
    phrase = " ".join(words(name))
    return next((pattern for pattern in _ENDPOINTS if re.search(pattern, phrase)), None)
