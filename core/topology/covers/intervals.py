"""Where the closed intervals over a lens lie, with each end rounded only once."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np

from mapperlab.core.base.arrays import Floats

_LARGEST_DENOMINATOR = 10_000


def uniform(_: object, count: int, overlap: float, low: float, high: float) -> Floats:
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = count * whole - (count - 1) * shared
    return _evenly_spaced(count, start * parts, span * (whole - shared), span * whole, unit * parts)


def trailing(values: Floats, count: int, overlap: float, low: float, high: float) -> Floats:
    if count == 1:
        return uniform(values, count, overlap, low, high)
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = 2 * (count - 1) * (whole - shared)
    step, width = 2 * span * (whole - shared), 2 * span * whole
    return _evenly_spaced(count, start * parts + step // 2 - width, step, width, unit * parts)


def balanced(values: Floats, count: int, overlap: float, low: float, high: float) -> Floats:
    """The uniform cover of the ranks.

    A value that is tied so often that two intervals would start on it, or two would end on it,
    counts as one row. Otherwise one of those intervals would lie inside the other.
    """
    ranked = np.sort(values[(low <= values) & (values <= high)])
    if not ranked.size:
        return uniform(values, count, overlap, low, high)
    while True:
        ranks = uniform(values, count, overlap, 0.0, len(ranked) - 1.0)
        ends = np.asarray(np.interp(ranks, np.arange(len(ranked)), ranked))
        heavy = np.unique(ends[1:][ends[1:] == ends[:-1]])
        firsts, stops = ranked.searchsorted(heavy, "left"), ranked.searchsorted(heavy, "right")
        if (stops - firsts < 2).all():
            return ends
        ranked = np.delete(ranked, np.concatenate(list(map(np.arange, firsts + 1, stops))))


def padded(_: object, count: int, overlap: float, low: float, high: float) -> Floats:
    """Rounded as in KeplerMapper, so that a value on an interval's end falls the same way."""
    span = high - low
    margin = (span - (count - 1) / count * span) / 2
    centres = np.linspace(low + margin, high - margin, count)
    reach = span / (2 * count * (1 - overlap))
    intervals = centres[:, np.newaxis] + (-reach, reach)
    starts, ends = intervals.T
    # Without overlap, rounding can open a gap at either limit or between neighbours.
    starts[0], ends[-1] = min(starts[0], low), max(ends[-1], high)
    np.maximum(ends[:-1], starts[1:], out=ends[:-1])
    return intervals


@lru_cache(maxsize=256)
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
