"""Named groups of rows, as the browser keeps them and as exports need them."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypedDict

from mapperlab.core.arrays import Mask
from mapperlab.core.errors import LimitError, SettingError
from mapperlab.core.rowsets import decode_rows, encode_rows

MAX_GROUPS = 50
LONGEST_NAME = 60


class NamedGroup(TypedDict):
    """`rows` is a token from `encode_rows`. Groups may overlap; their names differ."""

    name: str
    rows: str


def group_masks(groups: Iterable[NamedGroup] | None, row_count: int) -> dict[str, Mask]:
    return {group["name"]: decode_rows(group["rows"], row_count) for group in groups or ()}


def with_group(groups: Sequence[NamedGroup], name: str, rows: Mask) -> list[NamedGroup]:
    """Add a group. A blank name is numbered; an existing group is never overwritten."""
    token = encode_rows(rows)
    if token is None:
        raise SettingError("Select some rows before saving them as a group.")
    if len(groups) >= MAX_GROUPS:
        raise LimitError(f"A table can keep {MAX_GROUPS} groups; delete one to save another.")
    name = _free_name(groups, name) if name.strip() else numbered_name(groups, "Group")
    return [*groups, NamedGroup(name=name, rows=token)]


def renamed(groups: Sequence[NamedGroup], old: str, new: str) -> list[NamedGroup]:
    name = _free_name(without(groups, old), new)
    return [NamedGroup(name=name, rows=g["rows"]) if g["name"] == old else g for g in groups]


def without(groups: Sequence[NamedGroup], name: str) -> list[NamedGroup]:
    return [group for group in groups if group["name"] != name]


def numbered_name(groups: Sequence[NamedGroup], stem: str) -> str:
    taken = {group["name"] for group in groups}
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def _free_name(groups: Sequence[NamedGroup], name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise SettingError(f"A group's name must have 1 to {LONGEST_NAME} characters.")
    if any(group["name"] == name for group in groups):
        raise SettingError(f"There is already a group named {name!r}; choose another name.")
    return name
