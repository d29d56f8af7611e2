"""Named groups of rows, as the browser keeps them and as exports need them."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypedDict

import numpy as np

from mapperlab.core.analysis.explain.select import rows_in
from mapperlab.core.analysis.rowsets import decode_rows, encode_rows
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.data.table import Table
from mapperlab.core.topology.graph import Graph

MAX_GROUPS = 50
_SMALLEST_SHARE = 0.01
_MOST_ROWS = 100_000_000
LONGEST_NAME = 60


class NamedGroup(TypedDict):
    """`rows` is the token of a mask of `length` rows. Groups may overlap; their names differ.

    The mask is over the user's whole table, so a group means the same in a re-mapped part of it.
    """

    name: str
    rows: str
    length: int


def group_masks(groups: Iterable[NamedGroup] | None, table: Table) -> dict[str, Mask]:
    """Each group's rows in `table`, by its name."""
    sources = table.source_rows(np.arange(table.row_count, dtype=np.int32))
    masks = {}
    for group in groups or ():
        whole = decode_rows(group["rows"], min(max(group["length"], 0), _MOST_ROWS))
        masks[group["name"]] = np.append(whole, False).take(sources, mode="clip")
    return masks


def with_group(
    groups: Sequence[NamedGroup],
    name: str,
    table: Table,
    rows: Mask,
    picked_by: Collection[str] = (),
) -> list[NamedGroup]:
    """Add a group. A blank name is numbered; an existing group is never overwritten."""
    whole = np.bincount(table.source_rows(np.flatnonzero(rows).astype(np.int32))) > 0
    token = encode_rows(whole, picked_by)
    if token is None:
        raise SettingError("Select some rows before saving them as a group.")
    if len(groups) >= MAX_GROUPS:
        raise LimitError(f"A table can keep {MAX_GROUPS} groups; delete one to save another.")
    name = _free_name(groups, name) if name.strip() else numbered_name("Group", _names(groups))
    return [*groups, NamedGroup(name=name, rows=token, length=len(whole))]


def with_communities(
    groups: Sequence[NamedGroup],
    table: Table,
    graph: Graph,
    community_of: Indices,
    picked_by: Collection[str] = (),
) -> tuple[list[NamedGroup], int]:
    """Add a group for each community that is not one yet. Also counts the smallest, left out."""
    saved, count = list(groups), int(community_of.max(initial=-1)) + 1
    for number in range(count):
        rows = rows_in(graph, community_of == number)
        if rows.sum() < max(2, _SMALLEST_SHARE * len(rows)) or len(saved) >= MAX_GROUPS:
            return saved, count - number
        name = numbered_name("Community", _names(saved))
        *_, added = with_group(saved, name, table, rows, picked_by)
        if all(_bitmap(group) != _bitmap(added) for group in saved):
            saved.append(added)
    return saved, 0


def renamed(groups: Sequence[NamedGroup], old: str, new: str) -> list[NamedGroup]:
    name = _free_name([group for group in groups if group["name"] != old], new)
    return [{**group, "name": name} if group["name"] == old else group for group in groups]


def numbered_name(stem: str, taken: Collection[str]) -> str:
    names = (f"{stem} {number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _names(groups: Sequence[NamedGroup]) -> set[str]:
    return {group["name"] for group in groups}


def _bitmap(group: NamedGroup) -> str:
    """The token without the columns that picked its rows."""
    return group["rows"].partition(",")[0]


def _free_name(groups: Sequence[NamedGroup], name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise SettingError(f"A group's name must have 1 to {LONGEST_NAME} characters.")
    if name in _names(groups):
        raise SettingError(f"There is already a group named {name!r}; choose another name.")
    return name
