"""The interval counts worth trying."""

from math import prod

import numpy as np

from mapperlab.core.analysis.defaults.sample import SAMPLE_ROWS
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.topology.covers.registry import cover_of

# Just under a half: the most overlap at which a row is in two intervals at most. For a given
# number of shared rows it also gives the shortest intervals, which see the smallest loops.
OVERLAP = 0.49
# With two lenses a row can be in four cells, and the graph is dense enough with less.
TWO_LENS_OVERLAP = 0.35

_COUNTS = (8, 10, 12, 14, 17, 20, 24, 29, 35)
_ROWS_PER_INTERVAL = 7
_ROWS_PER_CELL = 8
_MOST_WITH_TWO_LENSES = 15
_MOST_STRETCH = 8
_STRAY_SHARE = 0.002


def candidate_counts(lens: Floats, span: Floats, settings: GraphSettings) -> list[tuple[int, ...]]:
    """From coarse to fine, for a sample's `lens`. `span` is each whole lens's range."""
    if isinstance(settings.cover, tuple):
        return [tuple(len(intervals) for intervals in settings.cover)]
    if settings.intervals:
        return [settings.intervals]
    limits = [_most_intervals(values) for values in lens.T]
    if len(limits) == 2:
        count = min(max(round((len(lens) / _ROWS_PER_CELL) ** 0.5), 2), _MOST_WITH_TWO_LENSES)
        return [tuple(min(count, limit) for limit in limits)]
    most = min(limits[0], max(len(lens) // _ROWS_PER_INTERVAL, min(len(lens) // 4, 5), 2))
    counts = [count for count in _COUNTS if count <= most]
    if len(counts) < 5:
        # With few rows any one cover may have an empty overlap, so several are tried.
        counts = sorted({*counts, *range(min(most, 3), min(most, 7) + 1)})
    stretch = 1.0
    if cover_of(settings).equal_widths and not (settings.lens_min or settings.lens_max):
        stretch = _stretch(lens[:, 0], float(span[0]))
    return [(round(count * stretch),) for count in counts]


def limits_without_strays(lens: Floats) -> tuple[list[float], list[float]] | None:
    """Lens limits, if a stray row or two lies so far out that no count of intervals would do."""
    low, high = np.quantile(lens[sample(len(lens), SAMPLE_ROWS)], [0.03, 0.97], axis=0)
    bulk = high - low
    spans = np.array([np.ptp(values) for values in lens.T])
    if not bulk.all() or (spans < 2 * _MOST_STRETCH * bulk).all():
        return None
    near = lens[((low - 4 * bulk <= lens) & (lens <= high + 4 * bulk)).all(axis=1)]
    if len(lens) - len(near) > max(2, _STRAY_SHARE * len(lens)):
        return None
    places = (2 - np.floor(np.log10(bulk))).astype(int).tolist()
    # Widen by one in the last decimal place, so that rounding leaves no near row outside.
    lows, highs = (
        [round(end + side * 10.0**-at, at) for end, at in zip(ends.tolist(), places, strict=True)]
        for side, ends in ((-1, near.min(axis=0)), (1, near.max(axis=0)))
    )
    return lows, highs


def cell_count(settings: GraphSettings, lenses: int) -> int:
    counts = settings.intervals or (1,)
    return prod(counts[axis % len(counts)] for axis in range(lenses))


def _most_intervals(values: Floats) -> int:
    """On a lens of few values, each overlap must still be wide enough to hold one."""
    distinct = len(np.unique(values))
    return min(distinct, max(int(0.8 * (distinct - 2)), 2))


def _stretch(values: Floats, span: float) -> float:
    """Far outliers spread the intervals; more of them keep the bulk of the rows as finely cut."""
    low, high = np.quantile(values, [0.03, 0.97])
    return float(np.clip(span / (1.8 * (high - low)), 1, _MOST_STRETCH)) if high > low else 1.0
