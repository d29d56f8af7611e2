"""A second table, read as the first was and put in the first one's terms."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import TableError
from mapperlab.core.base.wording import counted, did_you_mean, number_text, shortened
from mapperlab.core.data.cells.spellings import BOUND
from mapperlab.core.data.names import listed
from mapperlab.core.data.sparse_values import SparseValues, spliced
from mapperlab.core.data.table import Column, Table, plain_names

# What was said about the first table's cells holds for the second. Its layout may be another.
_ABOUT_CELLS = (
    *("decimal", "date_order", "transpose", "keep_descriptions", "keep_censored"),
    *("layer", "blank", "kind"),
)


def read_like(
    first: Table, needed: Sequence[str], read: Callable[[Mapping[str, Any]], Table]
) -> Table:
    """`read` takes reading options."""
    options: dict[str, Any] = {n: first.overrides[n] for n in _ABOUT_CELLS if n in first.overrides}
    idle = set(first.names).difference(needed)
    for name in options.keys() & {"blank", "kind"}:
        options[name] = [rule for rule in options[name] if rule.rpartition("=")[0] not in idle]
    return read({name: value for name, value in options.items() if value != []})


def matched(first: Table, needed: Sequence[str], new: Table) -> Table:
    """The `needed` columns of `new`, with the kinds and codes that they have in `first`.

    A word that `first` lacks gets a code after those that it has.
    """
    positions = _positions(first, needed, new)
    if isinstance(new.values, SparseValues):
        values: Any = replace(new.values, slots=new.values.slots[positions])
    else:
        values = new.values[:, positions]
    columns = [first.column(name) for name in needed]
    takes_bounds = first.overrides.get("keep_censored") is not False
    for at, (column, position) in enumerate(zip(columns, positions, strict=True)):
        given = new.columns[position]
        if column.levels is not None:
            columns[at], cells = _as_codes(column, given, values[:, at])
        elif given.levels is not None or (column.kind == "date") != (given.kind == "date"):
            cells = _as_numbers(column, given, values[:, at], takes_bounds)
        else:
            continue
        values = spliced(values, at, at + 1, cells[:, np.newaxis])
    return Table(tuple(columns), values, bare=first.bare, origins=new.origins, any_metric=True)


def _positions(first: Table, needed: Sequence[str], new: Table) -> list[int]:
    """By name, unless either table is a plain array, whose columns have only their places."""
    if _is_unnamed(first) or _is_unnamed(new):
        if len(new.columns) == len(first.columns):
            return [first.position(name) for name in needed]
        if len(new.columns) == len(needed):
            in_order = {name: at for at, name in enumerate(sorted(needed, key=first.position))}
            return [in_order[name] for name in needed]
        if _is_unnamed(new) or not new.positions.keys() >= set(needed):
            raise TableError(
                f"The new rows have {counted(len(new.columns), 'column')}, and the graph's table"
                f" has {len(first.columns):,}. Without names, columns are matched by position."
            )
    if missing := [name for name in needed if name not in new.positions]:
        hint = did_you_mean(missing[0], new.positions.keys() - first.positions.keys())
        raise TableError(
            f"The new rows lack {counted(len(missing), 'column')} that the graph is built on:"
            f" {listed(missing)}{hint}"
        )
    return [new.positions[name] for name in needed]


def _is_unnamed(table: Table) -> bool:
    return table.bare and table.names == tuple(plain_names(range(len(table.columns))))


def _as_codes(column: Column, given: Column, cells: Floats) -> tuple[Column, Floats]:
    known = ~np.isnan(cells)
    found, which = np.unique(cells[known], return_inverse=True)
    levels = list(column.levels or ())
    code_of = {level.casefold(): code for code, level in enumerate(levels)}
    code_of |= {level: code for code, level in enumerate(levels)}
    codes = []
    for value in found.tolist():
        text = number_text(value) if given.levels is None else given.levels[int(value)]
        codes.append(code_of.get(text, code_of.get(text.casefold(), len(levels))))
        levels += [text] * (codes[-1] == len(levels))
    recoded = np.full(len(cells), np.nan)
    recoded[known] = np.array(codes, np.float64)[which]
    order = column.order and (*column.order, *range(len(column.order), len(levels)))
    return replace(column, levels=tuple(levels), order=order), recoded


def _as_numbers(column: Column, given: Column, cells: Floats, takes_bounds: bool) -> Floats:
    if np.isnan(cells).all():
        return cells
    wanted = "dates" if column.kind == "date" else "numbers"
    found = "dates" if given.kind == "date" else "numbers"
    if given.levels is not None:
        # A few new rows may all be censored, and <0.5 is then read as a word.
        texts = (re.sub(f"^{BOUND}", "", text) if takes_bounds else text for text in given.levels)
        numbers = [_number(text) for text in texts]
        if column.kind != "date" and None not in numbers:
            lookup = np.array([*numbers, np.nan])
            return lookup[np.nan_to_num(cells, nan=-1).astype(np.intp)]
        word = given.levels[numbers.index(None) if None in numbers else 0]
        found = f"words such as {shortened(word)!r}"
    raise TableError(
        f"{listed([column.name])} holds {wanted} in the graph's table, but {found} in the new rows."
    )


def _number(text: str) -> float | None:
    try:
        return number if np.isfinite(number := float(text)) else None
    except ValueError:
        return None
