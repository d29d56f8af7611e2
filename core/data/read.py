"""The one reader behind the page, the command and Python."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

from mapperlab.core.base.errors import TableError, UnreadTextError
from mapperlab.core.base.read_options import DEFAULT_OPTIONS, ReadOptions
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.formats.decode import as_utf8
from mapperlab.core.data.formats.delimited import delimited_sheet
from mapperlab.core.data.formats.dialect import find_dialect
from mapperlab.core.data.formats.known import Format, announced_format, may_be_text
from mapperlab.core.data.formats.source import SAVE_AS, Content, load, unpacked
from mapperlab.core.data.interpret import interpret
from mapperlab.core.data.orientation import with_orientation_noted
from mapperlab.core.data.table import Table


def read_table(
    path: str | PathLike[str] | IO[Any], options: ReadOptions = DEFAULT_OPTIONS
) -> Table:
    """Read a file, by its path or open. Its format is told from its content, not from its name."""
    changed = options.model_dump(
        mode="json", include=set(ReadOptions.model_fields), exclude_defaults=True
    )
    if not isinstance(path, str | PathLike) and not hasattr(path, "read"):
        raise TableError(f"Give a file's path or an open file; got a {type(path).__name__}.")
    source = Path(path) if isinstance(path, str | PathLike) else path
    return with_orientation_noted(replace(_read(source, options), overrides=changed))


def _read(source: Path | IO[Any], options: ReadOptions) -> Table:
    if not isinstance(source, Path) and isinstance(source.read(0), str):
        options = options.replace(encoding="utf-8")
    data = unpacked(load(source), may_be_text)
    known = announced_format(data)
    if known and known.takes_bytes and not (known.is_text and options.separator):
        return _read_as(known, data, options)
    data, encoding = as_utf8(data, options.encoding)
    # A byte order mark or UTF-16 hides the first word until the text is decoded.
    if not options.separator and (known := announced_format(data)):
        return _read_as(known, data, options)
    sheet = delimited_sheet(data, encoding, source if isinstance(source, Path) else None, options)
    del data
    return interpret(sheet, options)


def _read_as(known: Format, data: Content, options: ReadOptions) -> Table:
    if known.read and not (known.is_text and is_format_1(options)):
        return known.read(data[:], options)
    message = f"The file is {known.name}, which MapperLab does not read. {SAVE_AS}"
    if known.is_text:
        raise UnreadTextError(message, known.name, find_dialect(data, None).name)
    raise TableError(message)
