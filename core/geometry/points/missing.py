"""What happens to rows with a blank in the chosen columns."""

import re

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.spellings import BOUND
from mapperlab.core.data.names import compact_names, listed
from mapperlab.core.data.table import Table

# Filling invents shape, so rows are dropped; past this share of them, only on request.
_SHARE_DROPPED_UNASKED = 0.1
# In a table of this many rows or more, one row is not worth a question.
_MAY_LOSE_ONE = 5


def blank_columns(table: Table, positions: list[int], blank: Mask) -> str:
    counts = blank.sum(axis=0)
    emptiest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return listed(table.names[positions[n]] for n in emptiest)


def ask_before_dropping_many(table: Table, positions: list[int], blank: Mask) -> None:
    allowed = max(_SHARE_DROPPED_UNASKED * len(blank), len(blank) >= _MAY_LOSE_ONE)
    lost = int(blank.any(axis=1).sum())
    if lost <= allowed:
        return
    choices: dict[str, dict[str, object]] = {}
    if censored := _censored_cell(table, positions):
        choices[f"Read cells such as {censored} as their bounds"] = {"keep_censored": True}
    fullest = np.argsort(blank.sum(axis=0), kind="stable")
    losses = np.logical_or.accumulate(blank[:, fullest], axis=1).sum(axis=0)
    if kept := int((losses <= allowed).sum()):
        names = [table.names[positions[n]] for n in np.sort(fullest[:kept])]
        emptiest = listed(table.names[positions[n]] for n in fullest[kept:][::-1])
        label = f"Leave out {emptiest}, keeping {counted(len(blank) - losses[kept - 1], 'row')}"
        choices[label] = {"columns": compact_names(table, names)}
    if lost < len(blank):
        choices[f"Drop the {counted(lost, 'row')}"] = {"missing": "drop"}
    choices["Fill the blanks with each column's median"] = {"missing": "median"}
    raise ChoiceNeededError(
        f"{lost:,} of {len(blank):,} rows have a missing value in"
        f" {blank_columns(table, positions, blank)}. Dropping that many could hide part of the"
        " shape, and filling the blanks could invent some.",
        choices,
    )


def _censored_cell(table: Table, positions: list[int]) -> str | None:
    """One of these columns' cells, such as <0.01, that `keep_censored` would read."""
    if table.unread is None or table.reading.get("keep_censored") is not False:
        return None
    held = np.unique(table.unread[np.isin(table.unread[:, 1], positions), 2])
    return next(filter(re.compile(BOUND).match, (table.unread_texts[n] for n in held)), None)


def fill_blanks(values: Floats, is_category: list[bool]) -> None:
    """In place."""
    for position in np.flatnonzero(np.isnan(values).any(axis=0)):
        column = values[:, position]
        column[np.isnan(column)] = usual_value(column, is_category[position])


def usual_value(column: Floats, is_category: bool) -> float:
    """The median, or a category's most common level."""
    if not len(known := column[~np.isnan(column)]):
        return 0
    return float(np.bincount(known.astype(np.intp)).argmax() if is_category else np.median(known))


def dropping_note(lost: Mask, rows: np.ndarray, reason: str) -> str:
    """The note on rows that are about to be dropped, unless that would leave none."""
    if lost.all():
        raise SettingError(f"Every row has {reason}. Choose other columns or settings.")
    numbers = rows[lost]
    shown = ", ".join(map(str, numbers[:5])) + (", …" if len(numbers) > 5 else "")
    return f"Dropped {counted(len(numbers), 'row')} with {reason} (from 0: {shown})."
