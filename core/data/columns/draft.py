"""A table while its columns are being decided."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self, cast

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.base.read_options import DecimalMark, Kind, ReadOptions, kinds_by_name
from mapperlab.core.data.cells.marks import settle_marks
from mapperlab.core.data.cells.numbers import Numbers, read_numbers
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.limits import MAX_CELL_LENGTH, long_cell_error
from mapperlab.core.data.names import listed, unique_names
from mapperlab.core.data.sheet import Sheet

_LARGEST_EXACT_INTEGER = 2**53
_NOTES_OF_ONE_KIND = 5
_LONG_COLUMN = 50_000


@dataclass
class Draft:
    """`texts` holds the columns that no stage has taken yet; the others are in `values`.

    `forced` holds the kinds that the user chose, and `blanks` their spellings of a blank.
    `censored` marks cells such as <0.01, in the columns of numbers that have any.
    """

    sheet: Sheet
    options: ReadOptions
    names: list[str]
    values: Floats
    texts: dict[int, pl.Series]
    kinds: list[Kind]
    levels: list[tuple[str, ...] | None]
    forced: dict[int, Kind]
    blanks: frozenset[str]
    censored: dict[int, Mask] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, sheet: Sheet, options: ReadOptions) -> Self:
        names = unique_names(sheet.names)
        kinds: list[Kind] = ["number"] * len(names)
        typed, texts = {}, {}
        for position, cells in enumerate(sheet.cells):
            if type(cells.dtype) is pl.Float64:
                typed[position] = cells
            elif cells.dtype in (pl.Date, pl.Datetime):
                seconds = cells.cast(pl.Datetime("ms")).dt.epoch("ms") / 1000
                typed[position], kinds[position] = seconds, "date"
            elif (numbers := _as_numbers(cells)) is not None:
                typed[position] = numbers
            else:
                texts[position] = cells.cast(pl.String)
        values = _as_matrix(typed, sheet.row_count, len(names))
        blanks = frozenset(text.strip().lower() for text in options.blank or ())
        forced = _forced_kinds(names, options)
        draft = cls(
            sheet, options, names, values, texts, kinds, [None] * len(names), forced, blanks
        )
        draft._check_names()
        return draft

    def read_numbers(self, columns: list[pl.Series], with_bounds: bool = False) -> Numbers:
        return read_numbers(columns, self.blanks, with_bounds, not is_format_1(self.options))

    def settle(
        self, numbers: Numbers, numeric: Mask, describe: Callable[[int, int], tuple[str, str]]
    ) -> DecimalMark | None:
        """Give `numbers` their final values, and return the table's decimal mark."""
        reading = self.sheet.reading
        seen, written_in = (
            cast(DecimalMark | None, reading.get("decimal")),
            reading.get("separator"),
        )
        if reading.get("format") == "workbook" and not is_format_1(self.options):
            written_in = "workbook"
        mark = settle_marks(numbers, numeric, self.options.decimal, seen, written_in, describe)
        numbers.convert_units()
        return mark

    def place(self, row: int, position: int) -> str:
        return f"column {self.names[position]!r}, {self.sheet.place(row)}"

    def note(self, topic: str, text: str) -> None:
        self.notes.setdefault(topic, []).append(text)

    def all_notes(self) -> tuple[str, ...]:
        """A wide table may earn one note thousands of times, so each topic is cut short."""
        notes = list(self.sheet.notes)
        for topic, texts in self.notes.items():
            notes += texts[:_NOTES_OF_ONE_KIND]
            if len(texts) > _NOTES_OF_ONE_KIND:
                notes.append(f"{len(texts) - _NOTES_OF_ONE_KIND:,} more columns have {topic}.")
        return tuple(notes)

    def _check_names(self) -> None:
        if max(map(len, self.names)) > MAX_CELL_LENGTH:
            raise long_cell_error("in the header")
        if self.names != self.sheet.names:
            tally = Counter(name.strip() for name in self.sheet.names)
            if repeated := [name for name, count in tally.items() if name and count > 1]:
                self.note(
                    "one name",
                    f"Columns share a name, so later ones end in _2, _3, …: {listed(repeated)}.",
                )


def _as_matrix(typed: dict[int, pl.Series], rows: int, columns: int) -> Floats:
    """Column by column where they are long; in one call where they are many."""
    values = np.empty((rows, columns), order="F")
    values[:, [position for position in range(columns) if position not in typed]] = np.nan
    if typed and rows < _LONG_COLUMN:
        values[:, list(typed)] = pl.DataFrame(list(typed.values())).to_numpy()
        return values

    def copy(position: int) -> None:
        chunks = [chunk.to_numpy() for chunk in typed[position].get_chunks()]
        np.concatenate(chunks, out=values[:, position])

    Threads().map(copy, list(typed), lambda _: checkpoint())
    return values


def _as_numbers(cells: pl.Series) -> pl.Series | None:
    if cells.dtype == pl.Duration:
        return cells.dt.total_microseconds() / 1e6
    if not cells.dtype.is_numeric():
        is_empty = cells.null_count() == len(cells)
        return cells.is_null().cast(pl.Float64) * np.nan if is_empty else None
    numbers = cells.cast(pl.Float64)
    # Longer whole numbers are keys, which rounding would merge.
    is_key = cells.dtype.is_integer() and (numbers.abs() >= _LARGEST_EXACT_INTEGER).any()
    return None if is_key else numbers


def _forced_kinds(names: list[str], options: ReadOptions) -> dict[int, Kind]:
    forced = {}
    for name, kind in kinds_by_name(options.kind).items():
        if name not in names:
            raise SettingError(f"kind names {name!r}, but the table's columns are {listed(names)}.")
        forced[names.index(name)] = kind
    return forced
