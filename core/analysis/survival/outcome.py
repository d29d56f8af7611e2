"""Each row's follow-up time, and whether it ended in the event."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapperlab.core.analysis.survival.columns import (
    MOST_EVENT_VALUES,
    censored_times,
    event_of,
    named_events,
)
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.base.wording import number_text
from mapperlab.core.data.names import listed, words
from mapperlab.core.data.table import Table

_YES, _NO = {"1", "true", "yes", "y", "t"}, {"0", "false", "no", "n", "f"}
# These two are matched against the words of a value, or of a yes/no column's name.
_MEANS_NO_EVENT = re.compile(r"\b(alive|living|survived|survivor|no|not|non|none|without)\b|free$")
_MEANS_EVENT = re.compile(r"dead|death|died|deceased|event|relaps|recur|progress|metasta|fail")
# Published tables use 1 both ways under these names.
_CUTS_BOTH_WAYS = re.compile(r"censor|cnsr|(survival|surv|free)$")
# This name is used both ways too, but its times may settle it without a question.
_CENS = re.compile(r"cens\b")
# The end of follow-up is its last quarter. Times that merely thin out leave few rows there.
_END, _FEWEST_AT_END, _PILE_UP_P = 0.75, 0.05, 0.001


@dataclass(frozen=True, eq=False)
class Outcome:
    """The columns `time` and `event`, read. A row is `known` if neither is blank.

    `is_inferred` says that the times decided which value is the event.
    """

    time: str
    event: str
    event_values: tuple[str, ...]
    times: Floats
    events: Mask
    known: Mask
    is_inferred: bool

    @property
    def condition(self) -> str:
        """What holds for the rows that have the event, such as `status is 2`."""
        return f"{self.event} is {' or '.join(self.event_values)}"

    @property
    def definition(self) -> str:
        return (
            f"The column {self.time} holds the follow-up time. A row has the event if "
            f"{self.condition}, and is otherwise censored."
        ) + self.is_inferred * (
            " That was inferred, because the other value piles up at the end of follow-up."
        )


def read_outcome(table: Table, options: OutcomeOptions) -> Outcome:
    time, event = outcome_columns(table, options)
    if time is None or event is None:
        wanted = "follow-up time" if time is None else f"event that ends {time}"
        raise SettingError(
            f"No one column is clearly the {wanted}. Choose {'time' if time is None else 'event'}."
        )
    if time == event:
        raise SettingError(f"{time!r} cannot be both the follow-up time and the event.")
    times, codes = _times(table, time), np.ascontiguousarray(table.column_values(event))
    values = event_values(table, event)
    told = options.event_value or _meaning_event(event, list(values))
    meant = _checked(event, values, told or _event_by_times(event, values, times, codes))
    events = np.isin(codes, [values[text] for text in meant if text in values])
    has_time, has_event = ~np.isnan(times), ~np.isnan(codes)
    for rows, which in ((events, "with"), (has_event & ~events, "without")):
        if rows.any() and not has_time[rows].any():
            raise SettingError(
                f"{time!r} is blank in every row {which} the event. One column must hold both "
                "the time to the event and, for the other rows, the time to the last contact."
            )
    return Outcome(time, event, meant, times, events, has_time & has_event, not told)


def outcome_columns(table: Table, options: OutcomeOptions) -> tuple[str | None, str | None]:
    """The time and the event that were chosen, or else recognised; None where neither."""
    time, event = options.time, options.event
    if time and event:
        return time, event
    pairs = censored_times(table)
    if time:
        return time, pairs.get(time, event_of(time, [time], named_events(table)))
    if event:
        fitting = [name for name in pairs if event_of(name, list(pairs), [event])]
        return fitting[0] if len(fitting) == 1 else None, event
    return min(pairs.items(), key=lambda pair: pair[1] is None, default=(None, None))


def event_values(table: Table, event: str) -> dict[str, float]:
    """The values that occur in an event column, by their text."""
    levels, codes = table.column(event).levels, np.unique(table.column_values(event))
    codes = codes[~np.isnan(codes)]
    if not 1 <= len(codes) <= MOST_EVENT_VALUES:
        raise SettingError(
            f"An event column has 1 to {MOST_EVENT_VALUES} values, such as 0 and 1; "
            f"{event!r} has {len(codes):,}."
        )
    return {levels[int(code)] if levels else number_text(code): code for code in codes.tolist()}


def _times(table: Table, time: str) -> Floats:
    column = table.column(time)
    if column.levels is not None or column.kind == "date":
        holds = "dates" if column.kind == "date" else "words"
        raise SettingError(
            f"A follow-up time is a number, such as the months from diagnosis; {time!r} holds "
            f"{holds}."
        )
    times = np.ascontiguousarray(table.column_values(time))
    if len(negative := np.flatnonzero(times < 0)):
        raise SettingError(
            f"A follow-up time cannot be negative, but {time!r} is "
            f"{number_text(times[negative[0]])} in {table.row_labels([negative[0]])[0]}. "
            "Correct it, or have that value read as a blank."
        )
    return times


def _meaning_event(event: str, texts: list[str]) -> list[str]:
    """The value that plainly means the event. Codes such as 1 and 2 are never guessed.

    It is left open if the times may settle it.
    """
    name, folded = " ".join(words(event)), {text.casefold(): text for text in texts}
    if folded.keys() <= _YES | _NO:
        if not _CUTS_BOTH_WAYS.search(name):
            # Zeros alone are read as no events, so nothing is tested that could be wrong.
            if _CENS.search(name) and folded.keys() & _YES:
                return []
            wanted, absent = (_NO, "0") if _MEANS_NO_EVENT.search(name) else (_YES, "1")
            return [text for key, text in folded.items() if key in wanted] or [absent]
    else:
        phrases = {text: " ".join(words(text)) for text in texts}
        others = [
            t for t, p in phrases.items() if not _MEANS_NO_EVENT.search(p) and "cens" not in p
        ]
        if len(texts) == 1 and not others:
            return ["1"]
        if len(others) == 1 and _MEANS_EVENT.search(phrases[others[0]]):
            return others
    raise _question(event, texts)


def _event_by_times(
    event: str, values: dict[str, float], times: Floats, codes: Floats
) -> list[str]:
    """1 or yes, if the other value piles up at the end of follow-up, as censoring does.

    The reverse is not inferred: events pile up too, where nearly all come at one age.
    """
    from scipy.stats import fisher_exact  # It is slow to import.

    known = ~np.isnan(times) & ~np.isnan(codes)
    at_end = times >= _END * times.max(initial=0, where=known)
    counts = np.array(
        [
            [np.count_nonzero(rows & (codes == code)) for code in values.values()]
            for rows in (known & at_end, known & ~at_end)
        ]
    )
    is_pile = len(values) == 2 and counts[0].sum() >= _FEWEST_AT_END * counts.sum()
    if is_pile and fisher_exact(counts).pvalue < _PILE_UP_P:
        earlier = list(values)[np.argmin(counts[0] / counts.sum(axis=0))]
        if earlier.casefold() in _YES:
            return [earlier]
    raise _question(event, list(values))


def _question(event: str, texts: list[str]) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"Which value of {event!r} means that the event happened? It holds {listed(texts)}. "
        "Choose event_value.",
        {f"{text} is the event": {"event_value": text} for text in texts},
    )


def _checked(event: str, values: dict[str, float], meant: Sequence[str]) -> tuple[str, ...]:
    """As the column spells them. Only a column of one value may lack the event altogether."""
    spellings = {_plain(text): text for text in values}
    texts = [text if text in values else spellings.get(_plain(text), text) for text in meant]
    if len(values) > 1 and (absent := [text for text in texts if text not in values]):
        raise SettingError(f"{event!r} is never {absent[0]!r}. It holds {listed(values)}.")
    return tuple(dict.fromkeys(texts))


def _plain(text: str) -> str:
    """One spelling for 1, 1.0, True and yes."""
    with suppress(ValueError):
        return number_text(float(text))
    folded = text.casefold()
    return "1" if folded in _YES else "0" if folded in _NO else folded
