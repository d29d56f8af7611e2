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
from mapperlab.core.data.sheet import cell_texts
from mapperlab.core.data.table import Table, date_text, plain_names

# Stands in `join_on` for the rows' numbers, from 0.
ROW_NUMBER = "row_number"
# A key is sought only among so many columns at either end of a table.
_NEAR_AN_END = 30
# featureCounts heads a sample's column with the path of its file, such as bam/S1.sorted.bam.
_SAMPLE_FILE = r"^(?:.*[/\\])?(.+?)(?:[._]?(?:aligned|sort|dedup|markdup).*)?\.(?:[bs]am|cram|cel)$"
_PADDED_NUMBER = r"^0*([0-9]+)(\.0+)?$"


class Spelling(IntEnum):
    """How keys are compared. Each forgives more than the one before."""

    EXACT = 0
    # 7, 007 and 7.0 are one key.
    NUMBERS = 1
    # So are S-1 and s.1, or 7 and X7, as R rewrites a header, a barcode with or without -1, and
    # a sample and its file.
    LOOSE = 2


@dataclass(frozen=True, eq=False)
class Key:
    """Row `r` has the key `labels[codes[r]]`, or none if its code is -1.

    A counter has no name of its own, and only numbers the rows in the order that they have.
    """

    name: str
    labels: pl.Series
    codes: Indices
    is_number: bool = False
    is_identifier: bool = False
    is_counter: bool = False

    def spelled(self, spelling: Spelling) -> pl.Series | None:
        """The labels, unless that spelling would merge two of them."""
        if spelling == Spelling.EXACT:
            return self.labels
        return self._loose if spelling == Spelling.LOOSE else self._as_numbers

    @cached_property
    def _as_numbers(self) -> pl.Series | None:
        return self._if_apart(_rewritten(self.labels, _PADDED_NUMBER))

    @cached_property
    def _loose(self) -> pl.Series | None:
        loose = _rewritten(self.labels.str.to_lowercase(), _SAMPLE_FILE)
        loose = loose.str.replace_all(r"[\W_]", ".")
        for pattern in (r"^x([0-9])", r"^([acgt]{12,})\.1$", _PADDED_NUMBER):
            loose = _rewritten(loose, pattern)
        return self._if_apart(loose)

    def _if_apart(self, texts: pl.Series) -> pl.Series | None:
        return texts if texts.equals(self.labels) or texts.n_unique() == len(texts) else None

    @property
    def is_unique(self) -> bool:
        return len(self.labels) == np.count_nonzero(self.codes >= 0)


@dataclass(frozen=True, eq=False)
class Match:
    """A key of the table, `ours`, and one of the sheet, compared in one `spelling`.

    `partners` holds for each label of ours the code of the same label of theirs, or -1.
    """

    ours: Key
    theirs: Key
    spelling: Spelling
    partners: Indices

    @cached_property
    def shared(self) -> int:
        return int(np.count_nonzero(self.partners >= 0))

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
        return 2 * self.shared >= (more if self.spelling == Spelling.LOOSE else fewer)

    @cached_property
    def codes(self) -> Indices:
        """For each row of the table, the code of its key in the sheet, or -1."""
        return np.append(self.partners, np.int32(-1))[self.ours.codes]

    def sheet_rows(self, last: bool = False) -> Indices:
        """For each row of the table, the first or `last` row of the sheet with its key, or -1."""
        count = len(self.theirs.codes)
        rows = np.full(len(self.theirs.labels) + 1, -1 if last else count, np.int32)
        extreme = np.maximum if last else np.minimum
        extreme.at(rows, self.theirs.codes, np.arange(count, dtype=np.int32))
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
    return [match for match in by_number if match.shared == len(match.theirs.labels)]


def header_matches(table: Table, sheet: Table) -> list[Match]:
    """The keys of the sheet that hold the names of the table's columns of numbers."""
    names = [column.name for column in table.columns if column.kind == "number"]
    header = Key("", pl.Series(names, dtype=pl.String), np.arange(len(names), dtype=np.int32))
    # Loosely spelled, a match convinces only if half of the sheet's keys are in it.
    matches = [
        match
        for key in _sheet_keys(sheet, table)
        for loosest in [Spelling.LOOSE if len(key.labels) <= 2 * len(names) else Spelling.NUMBERS]
        for match in _matches([header], [key], loosest)
    ]
    matches.sort(key=lambda match: -match.shared)
    return [match for match in matches if match.is_convincing and match.shared > 1]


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
    matches = [match for match in matches if 2 * match.shared > matches[0].shared]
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
    distinct, codes = np.unique(values, return_inverse=True)
    distinct = distinct[~np.isnan(distinct)]
    is_number = column.levels is None and column.kind != "date"
    if column.levels is not None:
        labels = pl.Series(column.levels, dtype=pl.String).gather(distinct.astype(np.int64))
    elif is_number:
        labels = cell_texts(pl.Series(distinct))
    else:
        labels = pl.Series(list(map(date_text, distinct.tolist())), dtype=pl.String)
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
    labels = pl.Series([table.unread_texts[text] for text in distinct], dtype=pl.String)
    return replace(key, labels=pl.concat([key.labels, labels]), codes=codes)


def _row_numbers(table: Table) -> Key:
    rows = np.arange(table.row_count, dtype=np.int32)
    labels = pl.Series(table.source_rows(rows)).cast(pl.String)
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


def _matches(ours: list[Key], theirs: list[Key], loosest: Spelling = Spelling.LOOSE) -> list[Match]:
    """For each pair of keys, the strictest spelling under which they share the most."""
    matches = []
    for our, their in product(ours, theirs):
        checkpoint("Looking for the key")
        best = Match(our, their, Spelling.EXACT, _partners(our.labels, their.labels))
        for spelling in list(Spelling)[1 : loosest + 1]:
            if best.shared == min(len(our.labels), len(their.labels)):
                break
            first, second = our.spelled(spelling), their.spelled(spelling)
            if first is not None and second is not None:
                way = Match(our, their, spelling, _partners(first, second))
                best = way if way.shared > best.shared else best
        if best.shared:
            matches.append(best)
    return sorted(matches, key=lambda match: (-match.shared, not match.has_one_name))


def _partners(ours: pl.Series, theirs: pl.Series) -> Indices:
    left, right = (each.to_frame("label") for each in (ours, theirs))
    pairs = left.with_row_index("ours").join(right.with_row_index("theirs"), "label")
    partners = np.full(len(ours), -1, np.int32)
    partners[pairs["ours"].to_numpy()] = pairs["theirs"].to_numpy()
    return partners


def _rewritten(texts: pl.Series, pattern: str) -> pl.Series:
    """Each match becomes its first group. Searching is many times faster than replacing."""
    return texts.str.replace(pattern, "$1") if texts.str.contains(pattern).any() else texts
