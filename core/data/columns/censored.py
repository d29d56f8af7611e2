"""Cells such as <0.01 or <LOD, which say only that a value lies beyond a limit.

As blanks they would drop their rows, and with those one end of the column's range.
"""

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.spellings import ABOVE_THE_LIMIT, BELOW_THE_LIMIT
from mapperlab.core.data.columns.draft import Draft


def take_censored(draft: Draft) -> None:
    """After the kinds are decided: by their bounds, the classes <=50K and >50K would be one."""
    positions = [n for n in draft.censored if draft.kinds[n] == "number"]
    if not positions:
        return
    texts = [draft.sheet.cells[n].cast(pl.String) for n in positions]
    is_kept = draft.sheet.reading["keep_censored"] = draft.options.keep_censored is not False
    bounds = _bounds(draft, positions, texts) if is_kept else None
    for column, (position, cells) in enumerate(zip(positions, texts, strict=True)):
        rows = np.flatnonzero(draft.censored[position])
        fate = "They count as missing, since keep_censored is off."
        if bounds is not None:
            draft.values[rows, position] = bounds[rows, column]
            fate = (
                "Each is read as its bound or, if it states none, as the nearest value that was"
                " measured. To count them as missing, turn keep_censored off."
            )
        draft.note(
            "censored values",
            f"{draft.names[position]!r} has {counted(len(rows), 'censored value')}, such as"
            f" {cells[int(rows[0])].strip()!r} in {draft.sheet.place(rows[0])}. {fate}",
        )


def _bounds(draft: Draft, positions: list[int], texts: list[pl.Series]) -> Floats:
    """The columns read again, with a number in each censored cell."""
    numbers = draft.read_numbers(texts, with_bounds=True)

    def describe(row: int, column: int) -> tuple[str, str]:
        return texts[column][row].strip(), draft.place(row, positions[column])

    draft.settle(numbers, np.ones(len(texts), np.bool_), describe)
    for position, cells, values in zip(positions, texts, numbers.values.T, strict=True):
        known = np.where(draft.censored[position], values, draft.values[:, position])
        values[_matching(cells, BELOW_THE_LIMIT)] = np.fmin.reduce(known)
        values[_matching(cells, ABOVE_THE_LIMIT)] = np.fmax.reduce(known)
    return numbers.values


def name_a_limit(cells: pl.Series) -> Mask:
    return _matching(cells, f"{BELOW_THE_LIMIT}|{ABOVE_THE_LIMIT}")


def _matching(cells: pl.Series, pattern: str) -> Mask:
    return cells.str.contains(pattern).fill_null(False).to_numpy()
