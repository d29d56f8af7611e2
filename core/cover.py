"""Closed intervals over each lens, and the cells that they cut the points into."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf, prod
from numbers import Real
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.arrays import Counts, Floats, Indices
from mapperlab.core.errors import LimitError, SettingError
from mapperlab.core.groups import Groups
from mapperlab.core.real_numbers import real_numbers
from mapperlab.core.settings import MAX_INTERVALS, CoverName, Settings
from mapperlab.core.space.jit import bare_kernel, inlined

# Every cell is clustered on its own, so the work grows with the sum of the cells' sizes.
MAX_MEMBERSHIPS = 100_000_000
MAX_CELLS = MAX_INTERVALS**2
_LARGEST_DENOMINATOR = 10_000
_BUCKETS_PER_INTERVAL = 16
_LARGEST_VALUE = 1e280


def intervals(
    values: ArrayLike,
    count: int,
    overlap: float,
    cover: CoverName = "uniform",
    low: float | None = None,
    high: float | None = None,
) -> Floats:
    """The (count, 2) closed intervals of a cover, from `low` to `high` or over all `values`."""
    if not (isinstance(count, Real) and 1 <= count <= MAX_INTERVALS and count == int(count)):
        raise SettingError(
            f"intervals must be a whole number from 1 to {MAX_INTERVALS}; got {count!r}."
        )
    if not (isinstance(overlap, Real) and 0 <= overlap < 1):
        raise SettingError(f"overlap must be at least 0 and below 1; got {overlap!r}.")
    if cover not in get_args(CoverName):
        raise SettingError(f"cover must be one of {', '.join(get_args(CoverName))}; got {cover}.")
    if type(values) is not np.ndarray or values.dtype != np.float64:
        values = real_numbers(values, "values must be numbers.")
    try:
        low, high = (None if end is None else float(end) for end in (low, high))
    except (TypeError, ValueError):
        raise SettingError("low and high must be numbers.") from None
    if values.size != max(values.shape, default=1) and values.size:
        raise SettingError(f"values must be those of one lens; got shape {values.shape}.")
    values = values.reshape(-1)
    count, overlap = int(count), float(overlap)
    low, high = _limits(values, low, high)
    if cover == "balanced":
        return _balanced(values, count, overlap, low, high)
    if cover == "padded":
        return _padded(count, overlap, low, high)
    if cover == "trailing" and count > 1:
        return _trailing(count, overlap, low, high)
    return _uniform(count, overlap, low, high)


def cover_intervals(lens: Floats, settings: Settings) -> list[Floats]:
    """The intervals over each lens."""
    axes = range(lens.shape[1])
    if not isinstance(settings.cover, str):
        if len(settings.cover) > len(axes):
            raise SettingError(
                f"cover has {len(settings.cover)} lists of intervals; give one for each lens."
            )
        return [np.array(settings.cover[axis % len(settings.cover)]) for axis in axes]
    counts, overlaps = settings.intervals, settings.overlap
    if not counts or not overlaps:
        raise SettingError(f"The {settings.cover} cover needs intervals and overlap.")
    lows, highs = settings.lens_min or (None,), settings.lens_max or (None,)
    return [
        intervals(
            lens[:, axis],
            counts[axis % len(counts)],
            overlaps[axis % len(overlaps)],
            settings.cover,
            lows[axis % len(lows)],
            highs[axis % len(highs)],
        )
        for axis in axes
    ]


def cover_cells(lens: Floats, intervals: Sequence[Floats]) -> Groups:
    """The points of every cell, empty ones too. Intervals i and j make cell i * n_j + j."""
    if prod(map(len, intervals)) > MAX_CELLS:
        raise LimitError(f"The cover has more than {MAX_CELLS:,} cells. Give fewer intervals.")
    _check_memberships(lens, intervals)
    cells = Groups(np.array([0, len(lens)]), np.arange(len(lens), dtype=np.int32))
    for axis, ends in enumerate(intervals):
        cut = (*cells, lens[:, axis].copy(), ends, *_buckets(ends))
        offsets = np.zeros(cells.group_count * len(ends) + 1, np.int64)
        _deal(*cut, offsets[1:], np.empty(1, np.int32))
        offsets = offsets.cumsum()
        members = np.empty(offsets[-1] + 1, np.int32)
        _deal(*cut, offsets.copy(), members)
        cells = Groups(offsets, members[:-1])
    return cells


def most_cells_met(intervals: Sequence[Floats]) -> int:
    """The most cells that one cell overlaps, itself included."""
    return prod(int(_intervals_met(ends, *ends.T).max()) for ends in intervals)


def _intervals_met(ends: Floats, lows: Floats, highs: Floats) -> Counts:
    starts, stops = np.sort(ends.T)
    met: Counts = starts.searchsorted(highs, "right") - stops.searchsorted(lows, "left")
    return met


def _check_memberships(lens: Floats, intervals: Sequence[Floats]) -> None:
    """By bisection, since dealing the rows takes as long as there are memberships."""
    if len(lens) * prod(map(len, intervals)) <= MAX_MEMBERSHIPS:
        return
    if len(lens) * most_cells_met(intervals) <= MAX_MEMBERSHIPS:
        return
    depths = np.ones(len(lens), np.int64)
    for values, ends in zip(lens.T, intervals, strict=True):
        depths *= _intervals_met(ends, values, values)
        if (total := depths.sum()) > MAX_MEMBERSHIPS:
            raise LimitError(
                f"The cells would hold at least {total:,} rows in all, and the limit is "
                f"{MAX_MEMBERSHIPS:,}. Lower overlap."
            )


def _limits(values: Floats, low: float | None, high: float | None) -> tuple[float, float]:
    if not values.size:
        raise SettingError("The lens has no values to cover.")
    least, greatest = float(values.min()), float(values.max())
    low, high = least if low is None else low, greatest if high is None else high
    if not all(abs(end) < _LARGEST_VALUE for end in (least, greatest, low, high)):
        raise SettingError(
            f"The lens has a value that is blank or beyond {_LARGEST_VALUE:g}; leave its row out."
        )
    if low > high:
        raise SettingError(f"lens_min must not be above lens_max; got {low:g} and {high:g}.")
    return low, high


def _uniform(count: int, overlap: float, low: float, high: float) -> Floats:
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = count * whole - (count - 1) * shared
    return _evenly_spaced(count, start * parts, span * (whole - shared), span * whole, unit * parts)


def _trailing(count: int, overlap: float, low: float, high: float) -> Floats:
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = 2 * (count - 1) * (whole - shared)
    step, width = 2 * span * (whole - shared), 2 * span * whole
    return _evenly_spaced(count, start * parts + step // 2 - width, step, width, unit * parts)


def _balanced(values: Floats, count: int, overlap: float, low: float, high: float) -> Floats:
    """The uniform cover of the ranks.

    A value that is tied so often that two intervals would start on it, or two would end on it,
    counts as one row. Otherwise one of those intervals would lie inside the other.
    """
    ranked = np.sort(values[(low <= values) & (values <= high)])
    if not ranked.size:
        return _uniform(count, overlap, low, high)
    while True:
        ranks = _uniform(count, overlap, 0.0, len(ranked) - 1.0)
        ends = np.asarray(np.interp(ranks, np.arange(len(ranked)), ranked))
        heavy = np.unique(ends[1:][ends[1:] == ends[:-1]])
        firsts, stops = ranked.searchsorted(heavy, "left"), ranked.searchsorted(heavy, "right")
        if (stops - firsts < 2).all():
            return ends
        ranked = np.delete(ranked, np.concatenate(list(map(np.arange, firsts + 1, stops))))


def _padded(count: int, overlap: float, low: float, high: float) -> Floats:
    """Rounded as in KeplerMapper, so that a value on an interval's end falls the same way."""
    span = high - low
    margin = (span - (count - 1) / count * span) / 2
    centres = np.linspace(low + margin, high - margin, count)
    reach = span / (2 * count * (1 - overlap))
    starts, ends = centres - reach, centres + reach
    # Without overlap, rounding can open a gap at either limit or between neighbours.
    starts[0] = min(starts[0], low)
    return np.column_stack([starts, np.maximum(ends, [*starts[1:], high])])


def _ratio(share: float) -> tuple[int, int]:
    """The number that was meant: 3/10 for 0.3, and 3/7 for 3 / 7."""
    written = Decimal(repr(share)).as_integer_ratio()
    if written[1] <= _LARGEST_DENOMINATOR:
        return written
    simple = Fraction(share).limit_denominator(_LARGEST_DENOMINATOR)
    return simple.as_integer_ratio() if float(simple) == share else written


def _whole_numbers(low: float, high: float) -> tuple[int, int, int]:
    """The start and the span as they are written in decimals, over a common denominator."""
    (a, b), (c, d) = (Decimal(repr(end)).as_integer_ratio() for end in (low, high))
    return a * d, c * b - a * d, b * d


def _evenly_spaced(count: int, start: int, step: int, width: int, unit: int) -> Floats:
    """Each end is rounded once, so it meets the limits, its neighbours and round values exactly."""
    ends = [(start + k * step + side) / unit for k in range(count) for side in (0, width)]
    return np.array(ends).reshape(count, 2)


@inlined
def _bucket(value: float, origin: float, scale: float, count: int) -> int:
    position = (value - origin) * scale
    position = position if position > 0 else 0
    return int(position if position < count - 1 else count - 1)


def _buckets(ends: Floats) -> tuple[float, float, Counts]:
    """Equal buckets over the lens, and for each a run of intervals with all that touch it."""
    runs = np.empty((_BUCKETS_PER_INTERVAL * len(ends), 2), np.int64)
    return *_fill_runs(ends, runs), runs


@bare_kernel
def _fill_runs(ends: Floats, runs: Counts) -> tuple[float, float]:
    origin, span = ends[0, 0], ends[-1, 1] - ends[0, 0]
    scale = len(runs) / span if 0 < len(runs) / span < inf else 0.0
    for bucket in range(len(runs)):
        runs[bucket, 0] = runs[bucket, 1] = 0
    for interval in range(len(ends)):
        first = _bucket(ends[interval, 0], origin, scale, len(runs))
        for bucket in range(first, _bucket(ends[interval, 1], origin, scale, len(runs)) + 1):
            runs[bucket, 0] = runs[bucket, 0] if runs[bucket, 1] else interval
            runs[bucket, 1] = interval + 1
    for bucket in range(len(runs)):
        # Most runs have one or two intervals. Runs of equal length leave no branch to mispredict.
        runs[bucket, 1] = min(max(runs[bucket, 1], runs[bucket, 0] + 2), len(ends))
    return origin, scale


@bare_kernel
def _deal(
    offsets: Counts,
    members: Indices,
    values: Floats,
    ends: Floats,
    origin: float,
    scale: float,
    runs: Counts,
    cursors: Counts,
    out: Indices,
) -> None:
    """Deal each group's members to its cells. What misses, or has no room, goes to `out[-1]`."""
    for group in range(len(offsets) - 1):
        own = cursors[group * len(ends) :]
        for member in members[offsets[group] : offsets[group + 1]]:
            value = values[np.uint32(member)]
            bucket = np.uint64(_bucket(value, origin, scale, len(runs)))
            for interval in range(np.uint64(runs[bucket, 0]), np.uint64(runs[bucket, 1])):
                inside = (ends[interval, 0] <= value) & (value <= ends[interval, 1])
                out[min(np.uint64(own[interval] | (inside - 1)), np.uint64(len(out) - 1))] = member
                own[interval] += inside
