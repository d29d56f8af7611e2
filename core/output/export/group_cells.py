"""The cells of the rows CSV that hold a row's groups and the columns that picked them."""

import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from mapperlab.core.analysis.rowsets import COLOURED_BY, colouring_columns
from mapperlab.core.output.export.formulas import as_text, from_text

BETWEEN_GROUPS = " | "
_COLOUR = "color:"
# What follows a space in a name that holds the separator, with or without backslashes.
_BAR = r"(?=\\*\|( |$))"
_RESERVED = re.compile(r"[%,:;|\r\n]")


def name_text(name: str) -> str:
    return as_text(re.sub(rf"(?<= ){_BAR}", r"\\", name))


def names_in(cell: str) -> list[str]:
    return [re.sub(rf"(?<= )\\{_BAR}", "", from_text(each)) for each in cell.split(BETWEEN_GROUPS)]


def picks_text(picked_by: Collection[str]) -> str:
    """Such as `age, x..z, color:stage`."""
    picks = sorted(each for each in picked_by if not each.startswith(COLOURED_BY))
    colours = [_COLOUR + _escaped(each) for each in sorted(colouring_columns(picked_by))]
    return as_text(", ".join([*map(_escaped, picks), *colours]))


def picks_in(cell: str) -> list[set[str]]:
    """What picked each of the row's groups, as a `Selection` remembers it."""
    return [
        {
            unquote(each.strip().replace(_COLOUR, COLOURED_BY))
            for each in from_text(part.strip()).split(",")
            if each.strip()
        }
        for part in cell.split(BETWEEN_GROUPS.strip())
    ]


def _escaped(name: str) -> str:
    return _RESERVED.sub(lambda found: quote(found[0]), name)
