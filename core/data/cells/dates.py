"""Reading text, and numbers under a telling name, as seconds since 1970."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.read_options import DateOrder, ReadOptions
from mapperlab.core.data.cells.numbers import are_blank
from mapperlab.core.data.cells.spellings import DATE
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.table import DAY_SECONDS

# The years 1 to 9999, which can be written out again.
EARLIEST, LATEST = -62_135_596_800, 253_402_300_799
_SPREADSHEET_DAY_OF_1970 = 25_569
# A year of two digits lies in the century that starts here, unless that puts one in the future.
_FIRST_SHORT_YEAR = 1940
# Fixed, so that a file is read the same way in any year.
_FUTURE_YEAR = 2030
_FULL_YEAR = "[0-9]{4}"
_ISO = {10: "%Y-%m-%d", 19: "%Y-%m-%d %H:%M:%S"}
_UNMISTAKABLE = {
    r"^[0-9]{4} [0-9]+ [0-9]+$": ["%Y %m %d"],
    r"^[0-9]{4} [A-Za-z]": ["%Y %b %d"],
    r"^[0-9]{1,2} [A-Za-z]": ["%d %b %y", "%d %b %Y"],
    r"^[A-Za-z]+ [0-9]+ ": ["%b %d %y", "%b %d %Y"],
}
_BY_ORDER: dict[DateOrder, list[str]] = {
    "dmy": ["%d %m %y", "%d %m %Y"],
    "mdy": ["%m %d %y", "%m %d %Y"],
    "ymd": ["%y %m %d"],
}
_NAMES_A_DATE = re.compile(
    r"date|datum|dob|timestamp|epoch|created|updated|(^|_)(time|ts|day)$|_at$|^t$", re.I
)


@dataclass(frozen=True)
class Dates:
    """The column under each order of day and month that reads the most of its cells."""

    readings: dict[DateOrder, Floats]
    filled: np.ndarray
    has_short_years: bool = False

    def unsettled_row(self) -> int | None:
        """The first row on which the readings disagree."""
        first, *others = self.readings.values()
        differs = [np.nan_to_num(first) != np.nan_to_num(other) for other in others]
        return int(np.any(differs, axis=0).argmax()) if np.any(differs) else None


def read_dates(cells: pl.Series, options: ReadOptions, forced: bool = False) -> Dates | None:
    """`None` unless nine in ten of the cells are dates, or the user says that they are."""
    sample = cells.drop_nulls().head(200).str.strip_chars()
    sample = sample.filter(~are_blank(sample))
    if not forced and 2 * sample.str.contains(DATE).sum() <= len(sample):
        return None
    if len(sample) and (layout := _ISO.get(len(sample[0]))):
        seconds = _seconds(cells.str.to_datetime(layout, strict=False, time_unit="ms"))
        if np.isnan(seconds).sum() == cells.null_count() and (cells.str.find("-") == 4).all():
            return Dates(dict.fromkeys(_BY_ORDER, seconds), ~np.isnan(seconds))

    text = cells.str.strip_chars()
    filled = ~are_blank(text).to_numpy()
    parts = text.str.extract_groups(DATE).struct.unnest()
    days, time = parts["day"].drop_nulls().unique(), _time_of_day(parts)
    if not forced and _are_seasons(days):
        return None
    # Nobody writes the month first with dots.
    usual: list[DateOrder] = ["dmy"] if days.str.contains(r"^[0-9]+\.").all() else [*_BY_ORDER]
    readings = {}
    for each in [options.date_order] if options.date_order else usual:
        midnight = parts["day"].replace_strict(days, _midnights(days, each, options), default=None)
        readings[each] = midnight.cast(pl.Float64).to_numpy() + time
    read = {each: int((~np.isnan(seconds)).sum()) for each, seconds in readings.items()}
    most = max(read.values())
    if not forced and (not most or filled.sum() - most > max(0.1 * filled.sum(), most >= 3)):
        return None
    best = [each for each in readings if read[each] == most]
    # Year first with two digits is rare: it counts only when nothing else fits.
    may_be_iso = days.str.contains(r"^[0-9]{2}-[0-9]{2}-[0-9]{2}$").all()
    if len(best) > 1 and "ymd" in best and not may_be_iso:
        best.remove("ymd")
    has_short_years = not days.str.contains(_FULL_YEAR).all()
    return Dates({each: readings[each] for each in best}, filled, has_short_years)


def _are_seasons(days: pl.Series) -> bool:
    """2001-02 and 2002-03 are no February and March."""
    first, second = (days.str.slice(at, 2).cast(pl.Int64, strict=False) for at in (2, 5))
    return len(days) > 1 and ((days.str.len_bytes() == 7) & (first + 1).eq_missing(second)).all()


def _midnights(days: pl.Series, order: DateOrder, options: ReadOptions) -> pl.Series:
    cleaned = (
        days.str.replace(r"([0-9])(st|nd|rd|th)", "$1")
        .str.replace(r"([A-Za-z]{3})[A-Za-z]*", " $1 ")
        .str.replace_all(r"[-/., ]+", " ")
        .str.strip_chars()
        .str.replace(r"^([A-Za-z]+) ([0-9]{4})$", "1 $1 $2")
        .str.replace(r"^([0-9]{4} [0-9]+)$", "$1 1")
    )
    day = pl.col("day")
    layouts = _UNMISTAKABLE | {r"^[0-9]{1,2} [0-9]+ [0-9]+$": _BY_ORDER[order]}
    attempts = [
        pl.when(day.str.contains(shape))
        .then(day)
        .str.to_datetime(each, strict=False, time_unit="ms")
        for shape, candidates in layouts.items()
        for each in candidates
    ]
    moments = cleaned.to_frame("day").select(pl.coalesce(attempts)).to_series()
    is_short, years = ~cleaned.str.contains(_FULL_YEAR), moments.dt.year()
    first = _FIRST_SHORT_YEAR
    if not is_format_1(options):
        first = _first_year(years.filter(is_short).drop_nulls().to_numpy())
    shifts = ((years - first) % 100 + first - years) * is_short
    return pl.Series(_seconds(moments.dt.offset_by(shifts.cast(pl.String) + "y")))


def _first_year(years: np.ndarray) -> int:
    """Where the century of these years of two digits starts.

    If some lie in the future, it is cut so that they span the shortest time: 35 is 1935 among
    births from 40 to 99, and 2035 among loans that fall due from 20 on. No cut reaches back
    before 1900.
    """
    years = np.unique((years - _FIRST_SHORT_YEAR) % 100 + _FIRST_SHORT_YEAR)
    if not len(years) or years[-1] < _FUTURE_YEAR:
        return _FIRST_SHORT_YEAR
    gaps = np.diff(years, prepend=years[-1] - 100)
    widest = int(gaps.argmax())
    return 1900 + int(years[widest]) % 100 if widest else _FIRST_SHORT_YEAR


def _time_of_day(parts: pl.DataFrame) -> Floats:
    """Seconds after midnight, in UTC where a zone is given."""

    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = (
        pl.when(half.is_null())
        .then(number("hour"))
        .otherwise(number("hour") % 12 + 12 * (half == "pm"))
    )
    zone = number("zone_hour") * 3600 + number("zone_minute") * 60
    offset = pl.when(pl.col("zone_sign") == "-").then(-zone).otherwise(zone)
    seconds = hour * 3600 + number("minute") * 60 + number("second") - offset
    return parts.select(seconds).to_series().to_numpy()


def _seconds(moments: pl.Series) -> Floats:
    return np.asarray(moments.dt.epoch("ms").to_numpy() / 1000)


def names_a_date(name: str) -> bool:
    return bool(_NAMES_A_DATE.search(name))


def numbers_as_dates(name: str, values: Floats, forced: bool = False) -> Floats | None:
    """20200304, Unix time or a spreadsheet's day count; on request, years as well."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if low >= 18_000_101 and high <= 21_991_231:
        text = pl.Series(values).cast(pl.Int64, strict=False).cast(pl.String)
        seconds = _seconds(text.str.to_datetime("%Y%m%d", strict=False, time_unit="ms"))
        if np.array_equal(np.isnan(seconds), np.isnan(values)):
            return seconds
    for ticks in (1, 1e3, 1e6, 1e9):
        if low >= 5e8 * ticks and high <= 4e9 * ticks:
            return values / ticks
    if forced and low >= 1000 and high <= 2999:
        first_days = np.floor(values) * 10_000 + 101
        return numbers_as_dates(name, first_days) if low >= 1800 and high < 2200 else None
    is_day_count = low >= 10_000 and high <= 60_000
    if forced or (is_day_count and re.search(r"(?i)(\b|_)dat(e|um)(\b|_)", name)):
        return np.round((values - _SPREADSHEET_DAY_OF_1970) * DAY_SECONDS)
    return None
