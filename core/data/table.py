"""A table in memory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.read_options import Kind as Kind
from mapperlab.core.base.read_options import kinds_by_name
from mapperlab.core.base.records import Record
from mapperlab.core.base.wording import did_you_mean
from mapperlab.core.data.profile import Profile, profile_columns
from mapperlab.core.data.sparse_values import SparseValues, Values, spliced

if TYPE_CHECKING:
    from mapperlab.core.data.scan import Scan

Rows: TypeAlias = Indices | Sequence[int]
# The square of a larger difference, summed over the columns, would overflow.
LARGEST = 1e150
# A date is held as its seconds since this moment, in UTC.
EPOCH = datetime(1970, 1, 1)
DAY_SECONDS = 86_400
_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True, slots=True)
class Column:
    """`levels` is set where the values are codes: code `i` stands for the text `levels[i]`.

    `order` lists the codes in the order that the source declared, if it did. That order is
    `ordinal` if it is a scale from less to more. A lens ignores the order of a column that is
    `sliced_by_code`, as it does in uploads of store format 1.
    """

    name: str
    kind: Kind
    levels: Sequence[str] | None = None
    order: Sequence[int] | None = None
    ordinal: bool = False
    sliced_by_code: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Rows by columns. Every cell is a finite float, or NaN where it is missing.

    `values` may be sparse, so index it for the rows and columns that are needed.
    A date is seconds since 1970, and a word is its code in the column's `levels`.
    Names are unique. `mesh` holds the (t, 3) triangles of a table that samples a known surface.
    A `bare` table came as an array: its columns are coordinates, to be used as they are.
    `annotations` is set where the format tells measurements from what only describes the rows.
    It names the columns that only describe, which may also stand beside `bare` coordinates.
    `joined` names the last columns, if they came from a second file. They too only describe.
    `reading` says how a file was read, and `overrides` which read options were set for that.
    `lines` holds the number, from 1, that a spreadsheet would show beside each row of the file.
    `origins` holds a sub-table's rows in the whole table.
    `any_metric` lifts the check that the metric suits the values.
    `unread` lists the cells that held neither a value nor a blank, such as <0.5: for each its
    row in the whole table, its column, and the position of its text in `unread_texts`.
    """

    columns: tuple[Column, ...]
    values: Values
    notes: tuple[str, ...] = ()
    mesh: Indices | None = None
    bare: bool = False
    reading: Mapping[str, object] = field(default_factory=dict)
    lines: Indices | None = None
    origins: Indices | None = None
    overrides: Mapping[str, object] = field(default_factory=dict)
    any_metric: bool = False
    unread: Indices | None = None
    unread_texts: Sequence[str] = ()
    annotations: Sequence[str] | None = None
    joined: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Table: {self.row_count:,} rows, {len(self.columns):,} columns>"

    @property
    def row_count(self) -> int:
        return len(self.values)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    @cached_property
    def unjoined(self) -> "Table":
        """Without the `joined` columns, which must not sway what is taken for the measurements."""
        if not self.joined:
            return self
        count, values = self.position(self.joined[0]), self.values
        if isinstance(values, SparseValues):
            values = replace(values, slots=values.slots[:count])
        else:
            values = values[:, :count]
        return replace(self, columns=self.columns[:count], values=values, joined=())

    @cached_property
    def profile(self) -> Profile:
        return profile_columns(self.values)

    @cached_property
    def scanned(self) -> "Scan":
        from mapperlab.core.data.scan import scan  # Reading a file need not load the compiler.

        return scan(self.values[:])

    @property
    def is_in_range(self) -> bool:
        """Whether no cell is blank, infinite or beyond `LARGEST`."""
        if isinstance(self.values, SparseValues):
            ends = np.abs([self.profile.low, self.profile.high])
            return not self.profile.missing.any() and bool(ends.max() < LARGEST)
        return self.scanned.largest < LARGEST

    @cached_property
    def label_column(self) -> Column | None:
        """The identifier that names the rows: words rather than numbers, if there are both."""
        if self.joined and self.unjoined.label_column:
            return self.unjoined.label_column
        identifiers = [column for column in self.columns if column.kind == "id"]
        return min(identifiers, key=lambda column: column.levels is None, default=None)

    @property
    def given_kinds(self) -> dict[str, Kind]:
        """Those that the user chose, by the column's name."""
        return kinds_by_name(cast(list[str] | None, self.overrides.get("kind")))

    def position(self, name: str) -> int:
        if name not in self.positions:
            hint = did_you_mean(name, self.positions)
            raise SettingError(f"The table has no column named {name!r}{hint}")
        return self.positions[name]

    def column(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def column_values(self, name: str) -> Floats:
        return self.values[:, self.position(name)]

    def weighted_sums(self, weights: Floats) -> Floats:
        """Of each column's cells that are not blank, with a weight for each row."""
        with np.errstate(over="ignore", invalid="ignore"):
            if isinstance(self.values, SparseValues):
                return self.values.weighted_sums(weights)
            sums, step = np.zeros(len(self.columns)), max(1, _BLOCK_CELLS // len(self.columns))
            for first in range(0, self.row_count, step):
                block = slice(first, first + step)
                sums += np.nansum(weights[block, np.newaxis] * self.values[block], axis=0)
        return sums

    def cells(self, name: str, rows: Rows | None = None) -> list[float | str | None]:
        """Cells as a person reads them: numbers, words, ISO dates, and `None` where blank."""
        chosen = slice(None) if rows is None else np.asarray(rows, np.intp)
        column, numbers = self.column(name), self.values[chosen, self.position(name)].tolist()
        return [None if math.isnan(number) else _cell(column, number) for number in numbers]

    def source_rows(self, rows: Rows) -> Indices:
        """The numbers that `rows` have in the user's whole table."""
        numbers = np.asarray(rows, np.int32)
        return numbers if self.origins is None else self.origins[numbers]

    def row_labels(self, rows: Rows) -> list[str]:
        """Each row's identifier or, without one, its number in the user's table."""
        numbers = self.source_rows(rows).tolist()
        if self.label_column is None:
            return [f"row {number}" for number in numbers]
        labels = zip(self.cells(self.label_column.name, rows), numbers, strict=True)
        return [f"row {number}" if label is None else str(label) for label, number in labels]

    def take(self, rows: Rows) -> Self:
        """The sub-table of `rows`, numbered from 0 again; `source_rows` leads back."""
        kept = np.asarray(rows, np.int32)
        mesh = self.mesh
        if mesh is not None:
            renumbered = np.full(self.row_count, -1, np.int32)
            renumbered[kept] = np.arange(len(kept))
            mesh = renumbered[mesh]
            mesh = mesh[(mesh >= 0).all(axis=1)]
        lines = None if self.lines is None else self.lines[kept]
        cells, origins = self.values, self.source_rows(kept)
        values = cells.take(kept) if isinstance(cells, SparseValues) else cells[kept]
        return replace(self, values=values, mesh=mesh, lines=lines, origins=origins)

    def with_columns(self, columns: Sequence[Column], values: Floats) -> Self:
        """With more columns at the end, under new names. `values` has a row for each row.

        If the table tells annotations from measurements, they are annotations.
        """
        count, annotations = len(self.columns), self.annotations
        if annotations is not None:
            annotations = (*annotations, *(column.name for column in columns))
        values = np.asarray(values, np.float64)
        every, cells = (*self.columns, *columns), spliced(self.values, count, count, values)
        return replace(self, columns=every, values=cells, annotations=annotations)

    def to_record(self) -> Record:
        columns = [
            [c.name, c.kind, _as(list, c.levels), c.order, c.ordinal, c.sliced_by_code]
            for c in self.columns
        ]
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        if isinstance(self.values, SparseValues):
            del plain["values"]
            plain |= self.values.to_record()
        return plain | {"columns": columns, "reading": dict(self.reading)}

    @classmethod
    def from_record(cls, record: Record) -> Self:
        columns = tuple(
            Column(name, kind, _as(tuple, levels), _as(tuple, order), *flags)
            for name, kind, levels, order, *flags in record["columns"]
        )
        own = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        if "values" not in own:
            own["values"] = SparseValues.from_record(record)
        return replace(cls(**own), columns=columns, notes=tuple(record["notes"]))


def _as(kind: type, items: Sequence[object] | None) -> Any:
    return None if items is None else kind(items)


def date_text(seconds: float) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat(" ").removesuffix(" 00:00:00")


def plain_names(numbers: Iterable[int]) -> list[str]:
    """Names for the columns at these positions, when they have none of their own."""
    return [f"column{number + 1}" for number in numbers]


def _cell(column: Column, number: float) -> float | str:
    if column.levels is not None:
        return column.levels[int(number)]
    if column.kind == "date":
        return date_text(number)
    return int(number) if column.kind == "id" and number.is_integer() else number
