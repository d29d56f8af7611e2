"""The columns that span the space when the user names none."""

from dataclasses import dataclass, replace

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.block import WIDE, dominant_block
from mapperlab.core.geometry.points.codes import find_codes
from mapperlab.core.geometry.points.roles import FOLLOW_UP, OUTCOME, find_roles

_ANNOTATION = "annotation"
_MOST_GAPS = 50
# In a wider table, only the columns near its ends are annotations.
_MOST_NAMES_READ = 300


@dataclass(frozen=True)
class ColumnChoice:
    """`left_out` gives, for each reason, the columns of numbers that it keeps out.

    A reason is a short phrase for the user, such as "likely outcome". A column has only one.
    """

    positions: list[int]
    left_out: dict[str, list[str]]


def default_columns(table: Table) -> ColumnChoice:
    """The measurements or, in a table without any, whatever else tells its rows apart."""
    if table.joined:
        own = default_columns(table.unjoined)
        numbers = [name for name in table.joined if table.column(name).kind == "number"]
        described = [*own.left_out.get(_ANNOTATION, ()), *numbers]
        return replace(own, left_out=own.left_out | ({_ANNOTATION: described} if described else {}))
    if table.annotations is not None and (choice := _declared(table)).positions:
        return choice
    if table.bare:
        return ColumnChoice(list(range(len(table.columns))), {})
    profile = table.profile
    kinds = np.array([column.kind for column in table.columns])
    numbers = (kinds == "number") & (profile.missing < table.row_count)
    varies = profile.high > profile.low
    categories = varies & (kinds == "category")
    roles = column_roles(table)
    none = np.zeros_like(numbers)
    free = ~np.any([none, *roles.values()], axis=0)
    chosen, reasons = _measurements(table, numbers & free, varies)
    candidates = (
        chosen,
        # One category alone would give a graph of a few lone nodes.
        categories & free if (categories & free).sum() > 1 else none,
        varies & numbers & free,
        numbers & (roles.get(OUTCOME, none) | roles.get(FOLLOW_UP, none)) & (profile.distinct > 3),
        categories & free,
        categories,
        varies & numbers,
        varies & (kinds == "date"),
        varies & (kinds == "id") & np.array([c.levels is None for c in table.columns]),
        varies & (kinds == "text"),
        profile.missing < table.row_count,
    )
    used = next((candidate for candidate in candidates if candidate.any()), none)
    left_out = {}
    for reason, marked in (roles | reasons | {"empty": ~numbers}).items():
        if len(positions := np.flatnonzero(marked & ~used & (kinds == "number"))):
            left_out[reason] = [table.names[n] for n in positions]
    return ColumnChoice(np.flatnonzero(used).tolist(), left_out)


def column_roles(table: Table) -> dict[str, Mask]:
    """For each role, such as a likely outcome, the numbers and categories that have it."""
    among = np.array([column.kind in ("number", "category") for column in table.columns])
    among &= table.profile.high > table.profile.low
    if len(among) > _MOST_NAMES_READ:
        among[WIDE:-WIDE] = False
    return find_roles(table, among)


def _declared(table: Table) -> ColumnChoice:
    """Where the file's format says which columns are the measurements."""
    annotations, blanks = set(table.annotations or ()), table.profile.missing.tolist()
    positions: list[int] = []
    left_out: dict[str, list[str]] = {}
    for position, column in enumerate(table.columns):
        if column.kind != "number":
            continue
        if column.name in annotations:
            left_out.setdefault(_ANNOTATION, []).append(column.name)
        elif blanks[position] == table.row_count:
            left_out.setdefault("empty", []).append(column.name)
        else:
            positions.append(position)
    return ColumnChoice(positions, left_out)


def _measurements(table: Table, numbers: Mask, varies: Mask) -> tuple[Mask, dict[str, Mask]]:
    """The measurements among `numbers`, and the others by the reason why they are none."""
    if (chosen := dominant_block(table, numbers, varies)) is not None:
        reasons = {"outside the main block of measurements": numbers & ~chosen}
    else:
        codes = find_codes(table, numbers & varies)
        reasons = {"class or code": codes, "constant": numbers & ~varies}
        chosen = numbers & varies & ~codes
    if np.count_nonzero(chosen[:-1] > chosen[1:]) > _MOST_GAPS:
        # Rare genes look like codes or constants, but scattered by the hundred they are the block.
        inside = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
        chosen = inside & numbers & (varies | (table.profile.missing == 0))
    return chosen, reasons
