"""Overrides for how a file is read."""

import os
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeAlias, cast, get_args

from pydantic import AfterValidator, BeforeValidator

from mapperlab.core.base.options import Options, Several, option

Kind: TypeAlias = Literal["number", "category", "text", "date", "id"]
DecimalMark: TypeAlias = Literal["point", "comma"]
DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

JOIN_OPTIONS = ("join", "join_on", "join_repeats", "join_reading")
# A reading names one of these only if it left something out.
KEEP_OPTIONS = ("keep_subtotals", "keep_descriptions")
# Names survive a shell and an address bar; "space" is any run of spaces and tabs.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
# For a file with one column: ASCII's unit separator, which no file has.
SEPARATORS["none"] = "\x1f"
SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()}
ENCODINGS = {
    "UTF-8": "utf-8",
    "Western European": "windows-1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Mac Roman": "mac_roman",
    "Japanese": "shift_jis",
    "Chinese": "gb18030",
    "UTF-16, little-endian": "utf-16-le",
    "UTF-16, big-endian": "utf-16-be",
}


def _separator(value: str) -> str:
    value = SEPARATOR_NAMES.get(value.replace("\\t", "\t"), value)
    is_mark = len(value) == 1 and "!" <= value <= "~" and not value.isalnum() and value != '"'
    if value not in SEPARATORS and not is_mark:
        raise ValueError(f"must be {', '.join(SEPARATORS)} or one punctuation mark")
    return value


def _decimal(value: Any) -> Any:
    return "point" if value == "." else "comma" if value == "," else value


def _encoding(value: str) -> str:
    try:
        "a".encode(value)
    except (LookupError, ValueError):
        raise ValueError("must name a text encoding, such as utf-8, cp1250 or shift_jis") from None
    return value


def _kind(value: str) -> str:
    name, _, kind = value.rpartition("=")
    if not name or kind not in get_args(Kind):
        raise ValueError(f"must be COLUMN=KIND, with one of {', '.join(get_args(Kind))}")
    return value


def kinds_by_name(entries: Iterable[str] | None) -> dict[str, Kind]:
    """The values of the option `kind`. A column's name may itself hold an equals sign."""
    parts = (entry.rpartition("=") for entry in entries or ())
    return {name: cast(Kind, kind) for name, _, kind in parts}


def _path_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _reading_entry(value: str) -> str:
    name, _, text = value.partition("=")
    if not text or name in JOIN_OPTIONS or name not in ReadOptions.model_fields:
        raise ValueError("must be OPTION=VALUE, such as date_order=dmy")
    return value


class ReadOptions(Options):
    """What is left out (`None`) is told from the file."""

    separator: Annotated[str, AfterValidator(_separator)] | None = option(
        None, "What stands between cells: comma, semicolon, tab, pipe, space, none or another mark."
    )
    decimal: Annotated[DecimalMark | None, BeforeValidator(_decimal)] = option(
        None, "The decimal mark. The other mark then groups thousands."
    )
    header: bool | None = option(None, "Whether the table's first row names the columns.")
    skip_rows: int | None = option(
        None, "How many rows stand above the table and its header.", ge=0, le=100_000
    )
    encoding: Annotated[str, AfterValidator(_encoding)] | None = option(
        None, "The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252."
    )
    sheet: str | None = option(None, "The workbook's sheet, by name or by number from 1.")
    layer: str | None = option(
        None, "What to read of AnnData: X, raw, or the name of a layer or an embedding."
    )
    date_order: DateOrder | None = option(
        None, "The order of day, month and year in a date such as 03/04/2020."
    )
    blank: Several[str] | None = option(
        None, "Further spellings of a missing value, such as 99, or age=99 for one column."
    )
    kind: Several[Annotated[str, AfterValidator(_kind)]] | None = option(
        None, "What a column is, as COLUMN=KIND: number, category, text, date or id."
    )
    keep_subtotals: bool = option(False, "Read rows that sum up a group as rows like the others.")
    keep_censored: bool | None = option(
        None, "Read a cell such as <0.01 as its bound, as by default, and not as missing."
    )
    transpose: bool = option(False, "Swap rows and columns, as for a table with genes in rows.")
    keep_descriptions: bool = option(
        False, "In transposing, take columns such as Start and Length for samples too."
    )
    # On a server, the id of an upload. Whoever opens the table looks it up, and no reader does.
    join: Annotated[str | None, BeforeValidator(_path_text)] = option(
        None, "A second file, or in Python a data frame, whose columns annotate the rows."
    )
    join_on: str | None = option(
        None, "The key of the join: a column, TABLE_COLUMN=JOINED_COLUMN, or row_number."
    )
    join_repeats: Literal["first", "last", "blank"] | None = option(
        None, "Which row of the joined file annotates a key that it repeats."
    )
    join_reading: Several[Annotated[str, AfterValidator(_reading_entry)]] | None = option(
        None, "An option for reading the joined file, as OPTION=VALUE, such as date_order=dmy."
    )

    @property
    def of_joined_file(self) -> "ReadOptions":
        values: dict[str, Any] = {}
        for name, _, text in (entry.partition("=") for entry in self.join_reading or ()):
            values[name] = [*values.get(name, ()), text] if ReadOptions.repeats(name) else text
        return ReadOptions.parse(values)


DEFAULT_OPTIONS = ReadOptions()
