"""The setting `window`: each row, with those that follow it in time, as one point."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.encode import MAX_ENCODED_CELLS
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.series import group_numbers

# A step in time that is this many times the usual one skips a row.
_GAP = 1.5


def in_time_order(
    table: Table, times: Sequence[str], subjects: Sequence[str]
) -> tuple[Indices, Mask]:
    """The rows whose time and subject are known, series by series, and where a series goes on."""
    known = np.ones(table.row_count, np.bool_)
    for name in (*times, *subjects):
        known &= ~np.isnan(table.column_values(name))
    order = np.argsort(group_numbers(table, [*subjects, *times]), kind="stable")
    order = order[known[order]]
    goes_on = np.diff(group_numbers(table, subjects)[order]) == 0
    if table.origins is not None:
        # What lay between two rows of a selection is no longer known.
        goes_on &= np.abs(np.diff(table.origins[order])) == 1
    return order.astype(np.int32), goes_on


def windowed(
    table: Table, points: Points, size: int, times: Sequence[str], subjects: Sequence[str]
) -> Points:
    """A window belongs to the row that starts it. `points` has a point for each usable row."""
    if len(points) * points.dimension * size > MAX_ENCODED_CELLS:
        raise LimitError(
            f"Windows of {size:,} rows would pass the limit of {MAX_ENCODED_CELLS:,} cells."
            " Choose a shorter window, or fewer columns."
        )
    order, goes_on = in_time_order(table, times, subjects)
    point_of = np.full(table.row_count, -1, np.int32)
    point_of[points.rows] = points.numbers
    is_usable = point_of[order] >= 0
    complete = _all_ahead(np.append(goes_on, False), size - 1)[: len(order)]
    full = _all_ahead(is_usable, size)
    starts = np.flatnonzero(complete & full)
    if len(starts) < 2:
        part = " Only neighbours in the whole table are consecutive." * (table.origins is not None)
        raise SettingError(
            f"The table has fewer than two windows of {size:,} consecutive rows without a blank"
            f"{f' and with one value of {listed(subjects)}' if subjects else ''}.{part}"
            " Choose a shorter window."
        )
    starts = starts[np.argsort(order[starts])]
    members = point_of[order[starts[:, None] + np.arange(size)]]
    short, holed = order[is_usable & ~complete], order[is_usable & complete & ~full]

    note = f"Each point is a window of {size:,} rows, in the order of "
    note += listed(times) if times else "the table"
    note += f" and with one value of {listed(subjects)}." if subjects else "."
    note += " Colours, statistics and exported rows use the row that starts it."
    notes = [note]
    if len(short):
        notes.append(f"Dropped {counted(len(short), 'row')} too near the end to start a window.")
    if len(holed):
        notes.append(f"Dropped {counted(len(holed), 'row')} with a blank later in the window.")
    if untimed := len(points) - int(is_usable.sum()):
        where = listed((*times, *subjects))
        notes.append(f"Dropped {counted(untimed, 'row')} with a missing value in {where}.")
    if len(times) == 1:
        steps = np.diff(table.column_values(times[0])[order])
        is_even = steps <= _GAP * np.median(steps[goes_on])
        if uneven := int(np.sum(~_all_ahead(is_even, size - 1)[starts])):
            notes.append(f"There is a gap in {listed(times)} within {counted(uneven, 'window')}.")
    names = points.encoded or points.columns
    return replace(
        points,
        coordinates=points.coordinates[members].reshape(len(starts), -1),
        rows=order[starts],
        encoded=tuple(f"{n} +{lag}" if lag else n for lag in range(size) for n in names),
        dropped={**points.dropped, "NO_WINDOW": short, "BLANK_IN_WINDOW": holed},
        notes=(*points.notes, *notes),
    )


def _all_ahead(flags: Mask, count: int) -> Mask:
    """Where `count` flags in a row are set, from here on."""
    sums = np.cumsum(np.concatenate([[0], flags, np.zeros(count - 1, np.int64)]))
    return np.asarray(sums[count:] - sums[:-count] == count)
