"""The columns by which the rows of a table can be looked up in a sheet of annotations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import did_you_mean
from mapperlab.core.data.columns.identifiers import hints_identifier
from mapperlab.core.data.table import Table, plain_names

# Stands in `join_on` for the rows' numbers, from 0.
ROW_NUMBER = "row_number"
# A key is sought only among so many columns at either end of a table.
_NEAR_AN_END = 30


class Spelling(IntEnum):
    """How keys are compared. Each forgives more than the one before."""

    EXACT = 0
    # 7, 007 and 7.0 are one key.
    NUMBERS = 1
    # So are S-1 and s.1, or 7 and X7, as R rewrites a header, and a barcode with or without -1.
    LOOSE = 2


@dataclass(frozen=True, eq=False)
class Key:
    """Row `r` has the key `labels[codes[r]]`, or none if its code is -1.

    A counter has no name of its own, and only numbers the rows in the order that they have.
    """

    name: str
    labels: list[str]
    codes: Indices
    is_number: bool = False
    is_identifier: bool = False
    is_counter: bool = False

    @cached_property
    def spellings(self) -> dict[Spelling, dict[str, int]]:
        """The code of each key, under those spellings that keep all keys apart."""
        exact = pl.Series(self.labels, dtype=pl.String)
        loose = exact.str.to_lowercase().str.replace_all(r"[\W_]", ".")
        loose = loose.str.replace(r"^x([0-9])", "$1").str.replace(r"^([acgt]{12,})\.1$", "$1")
        texts = [exact, *(e.str.replace(r"^0*([0-9]+)(\.0+)?$", "$1") for e in (exact, loose))]
        return {
            spelling: {label: code for code, label in enumerate(each.to_list())}
            for spelling, each in zip(Spelling, texts, strict=True)
            if spelling == Spelling.EXACT or each.n_unique() == len(each)
        }

    @property
    def is_unique(self) -> bool:
        return len(self.labels) == np.count_nonzero(self.codes >= 0)


@dataclass(frozen=True, eq=False)
class Match:
    """A key of the table, `ours`, and one of the sheet, which have the keys `shared` in common."""

    ours: Key
    theirs: Key
    spelling: Spelling
    shared: set[str]

    @property
    def text(self) -> str:
        """As `join_on` takes it."""
        return f"{self.ours.name}={self.theirs.name}"

    @property
    def has_one_name(self) -> bool:
        return self.ours.name.casefold() == self.theirs.name.casefold()

    @property
    def is_convincing(self) -> bool:
        """Whether it is no coincidence. Any two columns of whole numbers may share values."""
        ours, theirs = self.ours, self.theirs
        if theirs.is_counter or ours.name == ROW_NUMBER:
            return False
        if self.has_one_name and not ours.is_counter:
            if theirs.is_identifier or not theirs.is_number:
                return True
        elif any(key.is_number and not key.is_identifier for key in (ours, theirs)):
            return False
        fewer, more = sorted((len(ours.labels), len(theirs.labels)))
        return 2 * len(self.shared) >= (more if self.spelling == Spelling.LOOSE else fewer)

    @cached_property
    def codes(self) -> Indices:
        """For each row of the table, the code of its key in the sheet, or -1."""
        ours, theirs = (key.spellings[self.spelling] for key in (self.ours, self.theirs))
        found = np.full(len(self.ours.labels) + 1, -1, np.int32)
        found[[ours[label] for label in self.shared]] = [theirs[label] for label in self.shared]
        return found[self.ours.codes]

    def sheet_rows(self, last: bool = False) -> Indices:
        """For each row of the table, the first or `last` row of the sheet with its key, or -1."""
        codes = self.theirs.codes[::-1] if last else self.theirs.codes
        present, firsts = np.unique(codes, return_index=True)
        rows = np.full(len(self.theirs.labels) + 1, -1, np.int32)
        rows[present] = len(codes) - 1 - firsts if last else firsts
        rows[-1] = -1
        return rows[self.codes]


def find_matches(table: Table, sheet: Table) -> list[Match]:
    """Every pair of likely keys with a value in common, those with the most first."""
    theirs = list(_sheet_keys(sheet, table))
    ours = [
        key
        for key in _keys(table)
        if not key.is_number or key.is_identifier or key.is_unique or key.name in sheet.positions
    ]
    if matches := _matches(ours, theirs):
        return matches
    # Only numbers that could all be the table's are offered as its rows' numbers.
    counter = _row_numbers(table)
    by_number = _matches([counter], [key for key in theirs if key.is_number and key.is_identifier])
    return [match for match in by_number if len(match.shared) == len(match.theirs.labels)]


def header_matches(table: Table, sheet: Table) -> list[Match]:
    """The keys of the sheet that hold the names of the table's columns of numbers."""
    names = [column.name for column in table.columns if column.kind == "number"]
    header = Key("", names, np.arange(len(names), dtype=np.int32))
    matches = _matches([header], list(_sheet_keys(sheet, table)))
    return [match for match in matches if match.is_convincing and len(match.shared) > 1]


def chosen_matches(table: Table, sheet: Table, join_on: str) -> list[Match]:
    """`join_on` is TABLE_COLUMN=SHEET_COLUMN, or the name that either file or both give the key."""
    ours, theirs = ({*each.names, ROW_NUMBER} for each in (table, sheet))
    splits = [(join_on[:at], join_on[at + 1 :]) for at, mark in enumerate(join_on) if mark == "="]
    for our_name, their_name in (*splits, (join_on, join_on)):
        if our_name in ours and their_name in theirs:
            return _matches([key_of(table, our_name)], [key_of(sheet, their_name)])
    if join_on in ours:
        return _matches([key_of(table, join_on)], list(_sheet_keys(sheet, table)))
    if join_on in theirs:
        return _matches(list(_keys(table)), [key_of(sheet, join_on)])
    where, name, known = "Neither file has a", join_on, ours | theirs
    for our_name, their_name in splits[:1]:
        where, name, known = ("The table has no", our_name, ours)
        if our_name in ours:
            where, name, known = ("The annotations have no", their_name, theirs)
    raise SettingError(f"{where} column {name!r}, which join_on names{did_you_mean(name, known)}")


def leading(matches: list[Match]) -> list[Match]:
    """Those that could serve, one for each way of pairing the rows.

    A match gives way to a convincing one, to one between columns that are no counters, to one with
    twice as many keys in common, and to one that pairs a column of its with a namesake.
    """
    matches = [match for match in matches if match.is_convincing] or matches
    matches = [match for match in matches if not match.ours.is_counter] or matches
    matches = [match for match in matches if 2 * len(match.shared) > len(matches[0].shared)]
    taken = {key for match in matches if match.has_one_name for key in (match.ours, match.theirs)}
    distinct: dict[bytes, Match] = {}
    for match in matches:
        if match.has_one_name or not taken & {match.ours, match.theirs}:
            distinct.setdefault(match.sheet_rows().tobytes(), match)
    return list(distinct.values())


def likeliest_key(table: Table) -> Key | None:
    """To show in a message: the column that names the rows, or else the first that might."""
    if table.label_column:
        return key_of(table, table.label_column.name)
    return next((key for key in _keys(table) if not key.is_number), None)


def key_of(table: Table, name: str) -> Key:
    if name not in table.positions:
        return _row_numbers(table)
    column, position, values = table.column(name), table.position(name), table.column_values(name)
    _, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    cells = (cell for cell in table.cells(name, firsts.tolist()) if cell is not None)
    is_number = column.levels is None and column.kind != "date"
    labels = [str(cell).removesuffix(".0" * is_number) for cell in cells]
    key = Key(
        name,
        labels,
        np.where(np.isnan(values), -1, codes).astype(np.int32),
        is_number,
        column.kind == "id" or hints_identifier(name),
        is_number and [name] == plain_names([position]) and bool((np.diff(values) == 1).all()),
    )
    return _with_unread(key, table, position) if is_number else key


def _with_unread(key: Key, table: Table, position: int) -> Key:
    """Among numbers, 17b or 999 may have been read as missing. As a key it still counts."""
    if table.unread is None or table.origins is not None:
        return key
    rows, _, texts = table.unread[table.unread[:, 1] == position].T
    distinct, added = np.unique(texts, return_inverse=True)
    codes = key.codes.copy()
    codes[rows] = len(key.labels) + added
    labels = [*key.labels, *(table.unread_texts[text] for text in distinct)]
    return replace(key, labels=labels, codes=codes)


def _row_numbers(table: Table) -> Key:
    rows = np.arange(table.row_count, dtype=np.int32)
    labels = list(map(str, table.source_rows(rows).tolist()))
    return Key(ROW_NUMBER, labels, rows, is_number=True, is_identifier=True, is_counter=True)


def _keys(table: Table) -> Iterator[Key]:
    """Of the columns that hold no fractions, and that the format does not call measurements."""
    count = len(table.columns)
    for position, column in enumerate(table.columns):
        if column.kind == "number":
            described = table.annotations
            is_measured = table.bare if described is None else column.name not in described
            if is_measured or _NEAR_AN_END <= position < count - _NEAR_AN_END:
                continue
            if (table.column_values(column.name) % 1 > 0).any():
                continue
        yield key_of(table, column.name)


def _sheet_keys(sheet: Table, table: Table) -> Iterator[Key]:
    """Numbers, and words that repeat as sex does, are keys only if their name or place says so."""
    for key in _keys(sheet):
        if key.name == sheet.names[0] and key.is_unique:
            key = replace(key, is_identifier=True)
        hardly_repeats = 2 * len(key.labels) > sheet.row_count
        may_be = hardly_repeats and (not key.is_number or key.name in table.positions)
        if may_be or key.is_identifier or key.name == sheet.names[0]:
            yield key


def _matches(ours: list[Key], theirs: list[Key]) -> list[Match]:
    matches = []
    for our, their in product(ours, theirs):
        checkpoint("Looking for the key")
        ways = (
            Match(our, their, spelling, labels.keys() & their.spellings[spelling].keys())
            for spelling, labels in our.spellings.items()
            if spelling in their.spellings
        )
        if (best := max(ways, key=lambda match: len(match.shared))).shared:
            matches.append(best)
    return sorted(matches, key=lambda match: (-len(match.shared), not match.has_one_name))
