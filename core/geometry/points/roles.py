"""Columns of numbers that say how a row was collected or how it turned out, not what it is like.

In the distance, an outcome would make every finding about it circular, and a year, key or counter
would cut the shape into slices.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.data.columns.identifiers import names_quantity
from mapperlab.core.data.names import words
from mapperlab.core.data.stems import name_stem
from mapperlab.core.data.table import Table, plain_names

OUTCOME = "likely outcome"
FOLLOW_UP = "follow-up time"
_YEAR = "year of collection"
_DATE = "date of collection"
_KEY = "key"
_COUNTER = "counter"

# The patterns are matched against a name's words in lower case, joined by single spaces.
_TIME = r"(time|duration|length|(day|week|month|year|yr|mo|hour)s?)"
_ENDPOINT = (
    r"(surv(ival|ived)?|death|died|dead|deceased|alive|vital|relapsed?|recurrence|progression"
    r"|metastasis|event|cens(or(ed|ing)?)?"
    r"|follow ?up|last ?contact|fu|os|pfs|dfs|rfs|dss|dmfs|efs|pfi|dfi|tte)"
)
_QUALIFIER = (
    r"(overall|disease|specific|free|distant|last|first|to|of|in|until|is|status|flag|indicator"
    r"|observed|stat|tt)"
)
_ANY_PART = rf"({_TIME}|{_ENDPOINT}|{_QUALIFIER})"
# Made of such words alone, with or without spaces: "OS_MONTHS", "days to death", "futime".
_NAMES_ENDPOINT = re.compile(rf"({_ANY_PART} ?)*{_ENDPOINT}( ?{_ANY_PART})*")
# These are measured on the event itself, unlike "event time" or "time to event".
_NAMES_EPISODE = re.compile(r"event (duration|length)|(duration|length) of event")
_NAMES_OUTCOME = re.compile(
    r"(?!.*\b(to|from|per|on|off|at|since) )(.* )?"
    r"(outcome|target|label|endpoint|prognosis|survival)"
    r"( (value|score|variable|var|measure|class|rate|probability|[a-v]))?"
    r"|outcome .*|((treatment|drug|clinical|tumou?r) )?response( variable)?|dependent( variable)?"
    r"|class|diagnosis|mortality|predict(ion|ed)"
    r"|ground truth|y (true|pred|hat|train|test|obs)|age at death"
)
_NAMES_EVENT_FLAG = re.compile(
    rf"(.* )?({_ENDPOINT}|f?stat(us)?|outcome|observed|fail(ed|ure)?|arrest|churn(ed)?)|e|delta"
)
_NAMES_TIME_ALONE = re.compile(rf"t|(time (in )?)?(?!length){_TIME}")
_NAMES_CLOCK = re.compile(r"t|(elapsed )?time( ?(stamp|step|point|s|ms|sec|seconds|min))?")
_NAMES_YEAR = re.compile(r"year|yr|jahr|ann[ée]e|a[ñn]o|anno|jaar")
_MENTIONS_YEAR = re.compile(rf"\b({_NAMES_YEAR.pattern}|season|wave|cohort)\b")
# The year in which a person was born or a house was built is its age.
_MENTIONS_ORIGIN = re.compile(r"birth|born|buil[dt]|blt|construct|founded|manufactur|model|vintage")
_NAMES_MONTH = re.compile(r"month|mnth|mo")
_NAMES_DATE_PART = re.compile(rf"{_NAMES_MONTH.pattern}|quarter|week|(week ?)?day( of \w+)?|hour")
_NUMBERED = r"( ?(no|nr|num|number|index|idx|#))?"
_NAMES_COUNTER = re.compile(
    r"(it|iter(ation)?|(time ?|global )?step|epoch|frame|tick|trial|run|rep(licate|etition)?"
    rf"|visit|session|counter){_NUMBERED}"
)
_NAMES_KEY = re.compile(
    rf"(patient|subject|subj|participant|respondent|specimen|animal|mouse|user|customer){_NUMBERED}"
    r"|(.* )?key"
)
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")
_LONGEST_NAME = 60
_FEWEST_TO_COUNT = 10
_ROWS_SEEN = 5000


def find_roles(table: Table, among: Mask) -> dict[str, Mask]:
    """For each role, the columns of `among` that have it."""
    positions = np.flatnonzero(among).tolist()
    phrases = {n: _phrase(table.names[n]) for n in positions}
    numbers = [n for n in positions if table.columns[n].kind == "number"]
    has_event_flag = any(
        2 <= table.profile.distinct[n] <= 3 and _NAMES_EVENT_FLAG.fullmatch(phrase)
        for n, phrase in phrases.items()
    )
    context = _Context(table, numbers, set(phrases.values()), has_event_flag)
    stems = Counter(name_stem(table.names[n]) for n in numbers)
    # Whoever set a column's kind to number has said that it is no key or counter.
    settled = table.given_kinds
    roles: dict[str, Mask] = {}
    for position, phrase in phrases.items():
        name, role = table.names[position], None
        # Where response_1 to response_20 are most of the table, they are what was measured.
        if stems[name_stem(name)] <= max(len(numbers) / 2, 1):
            role = _outcome_role(context, position, phrase)
        if not role and position in numbers and settled.get(name) != "number":
            role = _collection_role(context, position, phrase)
        if role:
            roles.setdefault(role, np.zeros_like(among))[position] = True
    return roles


def names_event(name: str) -> bool:
    """Whether it could say how follow-up ended: "status" or "vital status", but no "ER status"."""
    phrase = _phrase(name)
    is_flag = " " not in phrase and _NAMES_EVENT_FLAG.fullmatch(phrase)
    return bool(is_flag or _NAMES_ENDPOINT.fullmatch(phrase))


@dataclass(frozen=True)
class _Context:
    """What the other columns say about one: their positions, if numbers, and their names."""

    table: Table
    numbers: list[int]
    phrases: set[str]
    has_event_flag: bool

    @property
    def can_spare_one(self) -> bool:
        """On weak evidence, a column is left out only if at least two others remain."""
        return len(self.numbers) > 2


def _phrase(name: str) -> str:
    """`Survival (months)` and `SURVIVAL` are both `survival`. A gene such as OS9 has no words."""
    if len(name) > _LONGEST_NAME or re.fullmatch(r"[A-Z]{2,4}[0-9]+", name):
        return ""
    return " ".join(words(_BRACKETS.sub(" ", name)))


def _outcome_role(context: _Context, position: int, phrase: str) -> str | None:
    name, is_flag = context.table.names[position], context.table.profile.distinct[position] <= 3
    if _NAMES_ENDPOINT.fullmatch(phrase) and not _NAMES_EPISODE.fullmatch(phrase):
        is_time = not is_flag and re.search(f"{_TIME}|surv|follow", name, re.I)
        return FOLLOW_UP if is_time else OUTCOME
    if _NAMES_OUTCOME.fullmatch(phrase):
        return OUTCOME
    if context.has_event_flag and _NAMES_TIME_ALONE.fullmatch(phrase) and phrase != "year":
        return FOLLOW_UP
    # A last column y is what a model predicts, unless an x or a z makes it a coordinate.
    if name in ("y", "Y") and context.can_spare_one and position == context.numbers[-1]:
        return None if {"x", "X", "z", "Z"} & context.table.positions.keys() else OUTCOME
    return None


def _collection_role(context: _Context, position: int, phrase: str) -> str | None:
    table, profile = context.table, context.table.profile
    low, high, whole = profile.low[position], profile.high[position], profile.whole[position]
    is_unnamed = [table.names[position]] == plain_names([position])
    values = table.values[:_ROWS_SEEN, position]
    if _NAMES_YEAR.fullmatch(phrase):
        return _YEAR
    if low >= 1500 and high <= 2100 and _MENTIONS_YEAR.search(phrase):
        return None if _MENTIONS_ORIGIN.search(phrase) else _YEAR
    if _NAMES_CLOCK.fullmatch(phrase):
        is_dated = any(column.kind == "date" for column in table.columns)
        if is_dated and len(values) >= _FEWEST_TO_COUNT and np.mean(np.diff(values) >= 0) > 0.9:
            return _DATE
        return _COUNTER if context.can_spare_one and _restarts(values) is not None else None
    if not whole:
        return None
    if _NAMES_DATE_PART.fullmatch(phrase) and any(map(_NAMES_MONTH.fullmatch, context.phrases)):
        return _DATE if high <= (12 if _NAMES_MONTH.fullmatch(phrase) else 366) else None
    if _NAMES_KEY.fullmatch(phrase):
        return _KEY
    if _NAMES_COUNTER.fullmatch(phrase):
        has_no_gaps = profile.distinct[position] > min(high - low, profile.sampled[position]) / 2
        return _COUNTER if has_no_gaps or _restarts(values) is not None else None
    if not context.can_spare_one or names_quantity(phrase.split()):
        return None
    if is_unnamed and low >= 1950 and high <= 2040:
        return _YEAR
    if is_unnamed and position == 0 and _holds_keys(context, values):
        return _KEY
    return _COUNTER if _counts_rows(context, position, values) else None


def _restarts(values: Floats) -> Mask | None:
    """If the values rise in equal steps and only ever fall back to their start: where they do."""
    if len(values) < _FEWEST_TO_COUNT or not values[1] > values[0]:
        return None
    steps = np.diff(values)
    restarts = values[1:] == values[0]
    is_regular = (np.isclose(steps, np.median(steps), rtol=0.02) | restarts).all()
    return restarts if is_regular and restarts.mean() < 0.25 else None


def _counts_rows(context: _Context, position: int, values: Floats) -> bool:
    """0, 1, 2, … once or run after run, but not as one axis of a grid beside the other."""
    if values[1] - values[0] != 1 or (restarts := _restarts(values)) is None:
        return False
    others = [n for n in context.numbers if n != position and context.table.profile.whole[n]]
    steps = np.diff(context.table.values[: len(values), others], axis=0)
    if not restarts.any():
        return True
    return not ((steps[~restarts] == 0).all(axis=0) & (steps[restarts] != 0).all(axis=0)).any()


def _holds_keys(context: _Context, values: Floats) -> bool:
    """Long numbers that hardly repeat, dwarf all other columns, and are not rounded like prices."""
    others = np.abs(context.table.profile.mean[context.numbers[1:]]).max()
    return bool(
        len(np.unique(values)) >= max(0.8 * len(values), _FEWEST_TO_COUNT)
        and np.median(values) >= max(100_000, 100 * others)
        and np.mean(values % 10 == 0) < 0.5
    )
