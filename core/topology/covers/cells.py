"""The cells into which intervals over one or two lenses cut the points."""

from collections.abc import Sequence
from math import inf, prod

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.base.settings import MAX_INTERVALS

# Every cell is clustered on its own, so the work grows with the sum of the cells' sizes.
MAX_MEMBERSHIPS = 100_000_000
MAX_CELLS = MAX_INTERVALS**2
_BUCKETS_PER_INTERVAL = 16
# Up to this many, trying every interval in vectors is quicker than looking up a bucket.
_FEW_INTERVALS, _CACHED_VALUES = 32, 2048


def cover_cells(lens: Floats, intervals: Sequence[Floats]) -> Groups:
    """The points of every cell, empty ones too. Intervals i and j make cell i * n_j + j."""
    if prod(map(len, intervals)) > MAX_CELLS:
        raise LimitError(f"The cover has more than {MAX_CELLS:,} cells. Give fewer intervals.")
    _check_memberships(lens, intervals)
    cells = Groups(np.array([0, len(lens)]), np.arange(len(lens), dtype=np.int32))
    for axis, ends in enumerate(intervals):
        values = lens[:, axis].copy()
        cut = (*cells, values, ends, *_buckets(ends))
        offsets = np.zeros(cells.group_count * len(ends) + 1, np.int64)
        if not axis and len(ends) <= _FEW_INTERVALS:
            _count_inside(values, ends, offsets[1:])
        else:
            _distribute(*cut, offsets[1:], np.empty(1, np.int32))
        offsets = offsets.cumsum()
        members = np.empty(offsets[-1] + 1, np.int32)
        _distribute(*cut, offsets.copy(), members)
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
    """By bisection, since distributing the rows takes as long as there are memberships."""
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
def _count_inside(values: Floats, ends: Floats, counts: Counts) -> None:
    for start in range(0, len(values), _CACHED_VALUES):
        block = values[start : start + _CACHED_VALUES]
        for interval in range(len(ends)):
            low, high, inside = ends[interval, 0], ends[interval, 1], 0
            for at in range(len(block)):
                inside += (low <= block[at]) & (block[at] <= high)
            counts[interval] += inside


@bare_kernel
def _distribute(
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
    """Write each group's members to its cells. To spare a branch, misses go to `out[-1]`."""
    for group in range(len(offsets) - 1):
        own = cursors[group * len(ends) :]
        for member in members[offsets[group] : offsets[group + 1]]:
            value = values[np.uint32(member)]
            bucket = np.uint64(_bucket(value, origin, scale, len(runs)))
            for interval in range(np.uint64(runs[bucket, 0]), np.uint64(runs[bucket, 1])):
                inside = (ends[interval, 0] <= value) & (value <= ends[interval, 1])
                out[min(np.uint64(own[interval] | (inside - 1)), np.uint64(len(out) - 1))] = member
                own[interval] += inside
