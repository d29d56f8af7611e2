"""Which columns are dates, and whether 03/04/2020 is in March or April."""

import numpy as np

from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.data.cells.dates import (
    EARLIEST,
    LATEST,
    Dates,
    names_a_date,
    numbers_as_dates,
    read_dates,
)
from mapperlab.core.data.columns.draft import Draft
from mapperlab.core.data.columns.numeric import note_strays
from mapperlab.core.data.table import date_text

_ORDER_TITLES = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}


def take_dates(draft: Draft) -> None:
    _take_numbered_dates(draft)
    found = {
        position: dates
        for position, cells in draft.texts.items()
        if (forced := draft.forced.get(position)) in (None, "date")
        and (dates := read_dates(cells, draft.options, forced is not None))
    }
    # One program wrote the whole file, so a column that shows its order speaks for the others.
    shown = {
        order for dates in found.values() if len(dates.readings) == 1 for order in dates.readings
    }
    for position, dates in found.items():
        agreed = shown & dates.readings.keys()
        if len(agreed) != 1 and (row := dates.unsettled_row()) is not None:
            raise _question(draft, position, dates, row)
        seconds = dates.readings[min(agreed or dates.readings)]
        if np.isnan(seconds).all():
            raise _no_dates(draft, position)
        cells = draft.texts.pop(position)
        if (stray := dates.filled & np.isnan(seconds)).any():
            note_strays(draft, position, cells, stray, "date")
        if dates.has_short_years:
            known = seconds[(seconds >= EARLIEST) & (seconds <= LATEST)]
            years = sorted({date_text(end(known))[:4] for end in (np.min, np.max) if len(known)})
            draft.note(
                "years of two digits",
                f"{draft.names[position]!r} has years of two digits, and is read as"
                f" {' to '.join(years)}. If that is wrong, save it with years of four digits.",
            )
        draft.values[:, position], draft.kinds[position] = seconds, "date"
    for position, kind in enumerate(draft.kinds):
        if kind == "date":
            column = draft.values[:, position]
            column[(column < EARLIEST) | (column > LATEST)] = np.nan


def _take_numbered_dates(draft: Draft) -> None:
    # Only large numbers are taken for dates by default, so most names need no check.
    is_large = (~(draft.values[:8] < 10_000)).all(axis=0)
    for position in sorted({*np.flatnonzero(is_large).tolist(), *draft.forced}):
        name, forced = draft.names[position], draft.forced.get(position)
        is_wanted = forced == "date" or (forced is None and names_a_date(name))
        if not is_wanted or position in draft.texts or draft.kinds[position] == "date":
            continue
        seconds = numbers_as_dates(name, draft.values[:, position], forced is not None)
        if seconds is not None:
            draft.values[:, position], draft.kinds[position] = seconds, "date"
            draft.note("dates as numbers", f"The numbers in {name!r} are read as dates.")
        elif forced:
            raise _no_dates(draft, position)


def _no_dates(draft: Draft, position: int) -> SettingError:
    return SettingError(f"{draft.names[position]!r} holds no dates; choose another kind.")


def _question(draft: Draft, position: int, dates: Dates, row: int) -> ChoiceNeededError:
    choices: dict[str, dict[str, object]] = {}
    for order, seconds in dates.readings.items():
        day = date_text(seconds[row])[:10] if EARLIEST <= seconds[row] <= LATEST else "no date"
        choices[f"{_ORDER_TITLES[order]}: it is {day}"] = {"date_order": order}
    kinds = (*(draft.options.kind or ()), f"{draft.names[position]}=text")
    choices["These are not dates"] = {"kind": kinds}
    return ChoiceNeededError(
        f"The date {draft.texts[position][row].strip()!r} in {draft.place(row, position)} is"
        " ambiguous: nothing in the file shows whether the day or the month comes first.",
        choices,
    )
