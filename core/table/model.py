"""A table in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, TypeAlias

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.errors import SettingError

Kind: TypeAlias = Literal["number", "category", "text", "date", "id"]


@dataclass(frozen=True, slots=True)
class Column:
    """`levels` is set where the values are codes: code `i` stands for the text `levels[i]`."""

    name: str
    kind: Kind
    levels: Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Rows by columns. Every cell is a float, and NaN where it is missing.

    A date is seconds since 1970, and a word is its code in the column's `levels`.
    Names are unique. `mesh` holds the (t, 3) triangles of a table that samples a known surface.
    """

    columns: tuple[Column, ...]
    values: Floats
    notes: tuple[str, ...] = ()
    mesh: Indices | None = None

    @property
    def row_count(self) -> int:
        return len(self.values)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    def position(self, name: str) -> int:
        if name not in self.positions:
            similar = get_close_matches(name, self.positions, n=1)
            hint = f"; did you mean {similar[0]!r}?" if similar else "."
            raise SettingError(f"The table has no column named {name!r}{hint}")
        return self.positions[name]

    def column(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def column_values(self, name: str) -> Floats:
        return self.values[:, self.position(name)]
