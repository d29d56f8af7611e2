"""Joining a sheet of annotations to a table, by a key that is found or chosen."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import TypeAlias

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import ChoiceNeededError, JoinQuestionError, MapperLabError
from mapperlab.core.base.query import reading_entries
from mapperlab.core.base.read_options import JOIN_OPTIONS, ReadOptions
from mapperlab.core.base.wording import counted, number_text
from mapperlab.core.data.cells.words import kind_of_words
from mapperlab.core.data.keys import (
    ROW_NUMBER,
    Match,
    Spelling,
    chosen_matches,
    find_matches,
    header_matches,
    leading,
    likeliest_key,
)
from mapperlab.core.data.limits import check_dense, check_shape
from mapperlab.core.data.names import listed, unique_names
from mapperlab.core.data.table import Table

Reader: TypeAlias = Callable[[ReadOptions], Table]
_MOST_CHOICES = 6


def joined_table(read: Reader, read_sheet: Reader, source: str, options: ReadOptions) -> Table:
    """The table with the sheet's columns after its own. `source` is the sheet's path or name.

    Every row of the table stays, in its place. Either file may be read more than once.
    """
    name, kinds = PurePath(source).name, options.kind or ()
    sheet = _read_sheet(read_sheet, name, options)
    # A kind may be for a column of either file, which is known only once both are read.
    in_doubt = [entry for entry in kinds if _may_be_of(sheet, entry.rpartition("=")[0])]
    own = _with_kinds(options.replace(**dict.fromkeys(JOIN_OPTIONS)), kinds, in_doubt)
    table, notes = read(own), []
    if own.header is None and _lost_its_header(table, sheet):
        table = read(own := own.replace(header=True))
    if not options.transpose and _describes_columns(sheet, table):
        table = read(own := own.replace(transpose=True))
        notes.append(f"The columns became the rows, since {name} describes them.")
    renamed = dict(zip(_new_names(table, sheet.names), sheet.names, strict=True))
    theirs = {
        entry: f"{renamed[column]}={kind}"
        for entry in in_doubt
        for column, _, kind in [entry.rpartition("=")]
        if column in renamed
    }
    if len(theirs) < len(in_doubt):
        table = read(_with_kinds(own, kinds, theirs))
    told = reading_entries(sheet.overrides)
    if theirs:
        sheet = _read_sheet(read_sheet, name, options, theirs.values())

    matches = find_matches(table, sheet)
    match = _the_match(table, sheet, matches, name, options)
    rows = _sheet_rows(match, name, options)
    joined = _with_sheet(table, sheet, match, rows)
    notes = [*notes, *_notes(table, sheet, match, rows, name)]
    reading = {
        "join": name,
        "matched": int(np.count_nonzero(rows >= 0)),
        "join_on": match.text,
        "join_keys": [each.text for each in matches[:_MOST_CHOICES]],
        "join_reading": reading_entries({**sheet.reading, **sheet.overrides}),
    }
    overrides = options.model_dump(mode="json", include={"kind", "join_repeats"}, exclude_none=True)
    overrides |= {"join": source, "join_on": match.text} | ({"join_reading": told} if told else {})
    return replace(
        joined,
        notes=(*notes, *table.notes, *(f"In {name}: {note}" for note in sheet.notes)),
        reading={**table.reading, **reading},
        overrides={**table.overrides, **overrides},
    )


def _read_sheet(read: Reader, name: str, options: ReadOptions, kinds: Iterable[str] = ()) -> Table:
    """Its questions are answered by `join_reading`, so that the table is read as before."""
    own = options.of_joined_file
    try:
        return read(own.replace(kind=[*(own.kind or ()), *kinds] or None))
    except ChoiceNeededError as question:
        earlier = own.model_dump(exclude_defaults=True)
        raise JoinQuestionError(
            f"In {name}: {question} For this file, give the option in join_reading.",
            {
                k: {"join_reading": reading_entries(earlier | v)}
                for k, v in question.choices.items()
            },
        ) from None
    except MapperLabError as error:
        raise type(error)(f"In {name}: {error}") from None


def _may_be_of(sheet: Table, name: str) -> bool:
    return name in sheet.positions or re.sub(r"_[0-9]+$", "", name) in sheet.positions


def _with_kinds(options: ReadOptions, kinds: Iterable[str], but: Iterable[str]) -> ReadOptions:
    unwanted = set(but)
    return options.replace(kind=[entry for entry in kinds if entry not in unwanted] or None)


def _new_names(table: Table, names: Iterable[str]) -> list[str]:
    return unique_names([*table.names, *names])[len(table.columns) :]


def _lost_its_header(table: Table, sheet: Table) -> bool:
    """A header of numbered samples passes for one more row, until the sheet has those numbers."""
    if table.reading.get("header") is not False or table.reading.get("transpose"):
        return False
    first_row = unique_names([number_text(number) for number in table.values[0]])
    headed = (replace(c, name=name) for c, name in zip(table.columns, first_row, strict=True))
    return _describes_columns(sheet, replace(table, columns=tuple(headed)))


def _describes_columns(sheet: Table, table: Table) -> bool:
    """Whether the sheet's keys name the table's columns and not its rows.

    A format that says which are the samples is believed.
    """
    if table.annotations is not None or table.bare:
        return False
    if not (by_header := header_matches(table, sheet)):
        return False
    by_row = [match for match in find_matches(table, sheet) if match.is_convincing]
    if by_header[0].theirs.is_number:
        # Columns are often just numbered, so the rows must have names that the sheet lacks.
        return not by_row and table.columns[0].levels is not None
    return not any(match.has_one_name or not match.theirs.is_number for match in by_row)


def _the_match(
    table: Table, sheet: Table, found: list[Match], name: str, options: ReadOptions
) -> Match:
    is_chosen = options.join_on is not None
    serving = leading(chosen_matches(table, sheet, options.join_on) if options.join_on else found)
    if len(serving) == 1 and (is_chosen or serving[0].is_convincing):
        return serving[0]
    offered = (serving or found)[:_MOST_CHOICES]
    choices: dict[str, dict[str, object]] = {
        f"{_described(match)} ({counted(int((match.codes >= 0).sum()), 'row')})": {
            "join_on": match.text
        }
        for match in offered
    }
    if len(serving) > 1:
        problem = (
            f"Several keys could join {name} to the table, and they pair its rows differently."
        )
    elif serving:
        problem = f"The table and {name} share values, but that may be a coincidence."
        problem += _examples(table, sheet)
    elif is_chosen:
        problem = f"Under the key {options.join_on!r}, no row of the table is in {name}."
    else:
        problem = f"No column of the table shares a key with {name}.{_examples(table, sheet)}"
    if len(serving) < 2 and table.row_count == sheet.row_count:
        choices["The rows are in the same order"] = {"join_on": ROW_NUMBER}
    ways = " or ".join(repr(choice["join_on"]) for choice in choices.values())
    advice = f"Set join_on to {ways}." if ways else "join_on names the key, as COLUMN=COLUMN."
    if not serving and header_matches(table, sheet):
        advice = "Its keys name the table's columns, which transpose swaps with the rows."
        choices["Swap rows and columns"] = {"transpose": not options.transpose, "join_on": None}
    raise JoinQuestionError(f"{problem} {advice}", choices)


def _described(match: Match) -> str:
    ours, theirs = (
        "row number" if key.name == ROW_NUMBER else repr(key.name)
        for key in (match.ours, match.theirs)
    )
    return ours if ours == theirs else f"{ours} = {theirs}"


def _examples(table: Table, sheet: Table) -> str:
    keys = {"The table has": likeliest_key(table), "The annotations have": likeliest_key(sheet)}
    return "".join(
        f" {side} {listed(key.labels[:2])} in {key.name!r}." if key else f" {side} no row names."
        for side, key in keys.items()
    )


def _repeated(match: Match) -> Indices:
    """The rows of the table whose key has several rows in the sheet."""
    return np.flatnonzero(match.sheet_rows() != match.sheet_rows(last=True)).astype(np.int32)


def _sheet_rows(match: Match, name: str, options: ReadOptions) -> Indices:
    """For each row of the table, its row in the sheet or -1."""
    rows, repeated = match.sheet_rows(options.join_repeats == "last"), _repeated(match)
    if len(repeated) and options.join_repeats is None:
        keys = listed(match.theirs.labels.gather(np.unique(match.codes[repeated])))
        raise JoinQuestionError(
            f"Keys repeat in the column {match.theirs.name!r} of {name}: {keys}. Which row"
            " annotates each? Set join_repeats to first, last or blank, or choose another key"
            " with join_on.",
            {
                "The first": {"join_repeats": "first"},
                "The last": {"join_repeats": "last"},
                "None of them": {"join_repeats": "blank"},
            },
        )
    if options.join_repeats == "blank":
        rows[repeated] = -1
    return rows


def _with_sheet(table: Table, sheet: Table, match: Match, rows: Indices) -> Table:
    kept = _added(sheet, match)
    check_shape(1, len(table.columns) + len(kept))
    check_dense(table.row_count, len(kept), "The join", "Keep fewer columns of annotations.")
    values = np.where(rows[:, np.newaxis] < 0, np.nan, sheet.values[:, kept][rows])
    forced, names = sheet.given_kinds, _new_names(table, sheet.names)
    columns = []
    for position, cells in zip(kept, values.T, strict=True):
        column = sheet.columns[position]
        # A word that stands once in a sheet of donors repeats among their cells.
        if column.kind == "text" and column.levels and column.name not in forced:
            column = replace(column, kind=kind_of_words(cells, tuple(column.levels)))
        columns.append(replace(column, name=names[position]))
    if match.ours.is_identifier and match.ours.name not in table.given_kinds:
        # Too few numbers in no order may have passed for a measurement.
        own = (
            replace(c, kind="id") if (c.name, c.kind) == (match.ours.name, "number") else c
            for c in table.columns
        )
        table = replace(table, columns=tuple(own))
    joined = replace(table.with_columns(columns, values), joined=tuple(c.name for c in columns))
    return _with_unread(joined, sheet, kept, rows)


def _added(sheet: Table, match: Match) -> list[int]:
    """The sheet's columns but for its key, which the table has unless it goes by row number."""
    is_new = match.ours.name == ROW_NUMBER and not match.theirs.is_number
    return [n for n, name in enumerate(sheet.names) if is_new or name != match.theirs.name]


def _with_unread(joined: Table, sheet: Table, kept: list[int], rows: Indices) -> Table:
    """Cells such as <0.5 follow their rows, so that an export can write them as they were."""
    if sheet.unread is None:
        return joined
    matched = np.flatnonzero(rows >= 0).astype(np.int32)
    pairs = {"to_row": joined.source_rows(matched), "row": sheet.source_rows(rows[matched])}
    first = len(joined.columns) - len(kept)
    places = {"column": kept, "to_column": range(first, len(joined.columns))}
    cells = (
        pl.DataFrame(sheet.unread, ["row", "column", "text"], orient="row")
        .join(pl.DataFrame(pairs), "row")
        .join(pl.DataFrame(places).cast(pl.Int32), "column")
        .select("to_row", "to_column", pl.col("text") + len(joined.unread_texts))
        .sort("to_column", "to_row")
        .to_numpy()
    )
    unread = cells if joined.unread is None else np.concatenate([joined.unread, cells])
    texts = (*joined.unread_texts, *sheet.unread_texts)
    return replace(joined, unread=unread, unread_texts=texts) if len(cells) else joined


def _notes(table: Table, sheet: Table, match: Match, rows: Indices, name: str) -> list[str]:
    """The first says how many rows matched."""
    missed, used = np.flatnonzero(rows < 0), int(np.count_nonzero(np.bincount(rows[rows >= 0])))
    note = (
        f"Joined {name} by {_described(match)}: {table.row_count - len(missed):,} of"
        f" {counted(table.row_count, 'row')} matched."
    )
    if match.spelling == Spelling.LOOSE:
        note += (
            " Keys were compared without case, punctuation, a leading X, a barcode's -1, or the"
            " folder and ending of a file's name."
        )
    if len(missed):
        codes = np.unique(match.ours.codes[missed])
        labels = match.ours.labels.gather(codes[codes >= 0]).to_list()
        keys = listed(["", *labels] if codes[0] < 0 else labels)
        note += f" The others have blank annotations: {keys}."
    if used < sheet.row_count:
        note += f" Not used: {counted(sheet.row_count - used, 'row')} of {name}."
    notes = [note]
    if used < table.row_count - len(missed):
        notes.append("Rows of the table that share a key have the same annotations.")
    if len(repeated := _repeated(match)):
        notes.append(f"{name} repeats the key of {counted(len(repeated), 'row')}.")
    names = _new_names(table, sheet.names)
    if clashes := [names[n] for n in _added(sheet, match) if names[n] != sheet.names[n]]:
        notes.append(f"Both files use some names, so those of {name} became {listed(clashes)}.")
    return notes
