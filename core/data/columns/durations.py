"""Durations and times of day, which are read as seconds."""

from datetime import datetime

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.data.cells.numbers import are_blank
from mapperlab.core.data.columns.draft import Draft
from mapperlab.core.data.table import DAY_SECONDS, EPOCH

_CLOCK = (
    r"^(?:(?P<days>[0-9]+) days?,? )?(?P<hours>[0-9]{1,4}):(?P<minutes>[0-5][0-9])"
    r"(?::(?P<seconds>[0-5][0-9](?:[.,][0-9]+)?)|(?P<fraction>[.,][0-9]+))? ?(?P<half>[AaPp][Mm])?$"
)
_CELLS_SEEN = 20


def _moment(year: int, month: int, day: int) -> float:
    return (datetime(year, month, day) - EPOCH).total_seconds()


# A workbook holds a duration as the date that long after its day 0, which is one of these two.
_DAY_ZERO, _MAC_DAY_ZERO = _moment(1899, 12, 31), _moment(1904, 1, 1)
# Excel counts a 29 February 1900, which never was.
_AFTER_FALSE_LEAP_DAY = _moment(1900, 3, 1)
_EARLIEST, _LATEST = _moment(1899, 12, 1), _moment(1905, 1, 1)


def take_durations(draft: Draft) -> None:
    """After the dates, of which a workbook's earliest are durations."""
    found = {n: _clock_seconds(cells) for n, cells in draft.texts.items() if n not in draft.forced}
    if draft.sheet.reading.get("format") == "workbook":
        dates = (n for n, kind in enumerate(draft.kinds) if kind == "date")
        found |= {n: _since_day_zero(draft.values[:, n]) for n in dates if n not in draft.forced}
    for position, seconds in found.items():
        if seconds is not None:
            draft.texts.pop(position, None)
            draft.values[:, position], draft.kinds[position] = seconds, "number"
            draft.note("times", f"The times in {draft.names[position]!r} are read as seconds.")


def _since_day_zero(dates: Floats) -> Floats | None:
    low, high = np.fmin.reduce(dates), np.fmax.reduce(dates)
    are_whole_days = not np.nansum(dates % DAY_SECONDS) and low > _DAY_ZERO
    if not _EARLIEST <= low <= high < _LATEST or are_whole_days:
        return None
    if low >= _MAC_DAY_ZERO:
        return np.round(dates - _MAC_DAY_ZERO, 3)
    day_zero = np.where(dates < _AFTER_FALSE_LEAP_DAY, _DAY_ZERO, _DAY_ZERO - DAY_SECONDS)
    return np.asarray(np.round(dates - day_zero, 3))


def _clock_seconds(cells: pl.Series) -> Floats | None:
    """1:05:30, 9:30 PM, or 05:30.2, whose fraction shows that it is minutes and seconds."""
    if not cells.drop_nulls().head(_CELLS_SEEN).str.strip_chars().str.contains(_CLOCK).any():
        return None
    text = cells.str.strip_chars()
    parts = text.str.extract_groups(_CLOCK).struct.unnest()
    is_blank = are_blank(text)
    # 1:10, 1:20 and 1:40 are dilutions.
    are_ratios = text.filter(~is_blank).str.contains("^1:..$").all()
    if are_ratios or (parts["hours"].is_null() & ~is_blank).any():
        return None
    days, hours, minutes, seconds, fraction = (
        parts[name].str.replace(",", ".").cast(pl.Float64).fill_null(0).to_numpy()
        for name in ("days", "hours", "minutes", "seconds", "fraction")
    )
    half = parts["half"].str.to_lowercase().fill_null("").to_numpy()
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "pm"))
    total = days * DAY_SECONDS + hours * 3600 + minutes * 60 + seconds
    if parts["fraction"].count() or parts["seconds"].count():
        # Beside 1:02:10 or 58:30.2, the two parts of 59:12 are minutes and seconds.
        is_short = parts["seconds"].is_null().to_numpy() & (half == "")
        total = np.where(is_short, hours * 60 + minutes + fraction, total)
    return np.where(is_blank.to_numpy(), np.nan, total)
