"""Files that are uploaded together: the three of 10x, a table and its annotations, or all four."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple

from mapperlab.core.base.errors import ChoiceNeededError, TableError
from mapperlab.core.data.formats.source import tenx_parts, zipped
from mapperlab.core.service.storage.uploads import Upload
from mapperlab.core.service.workspace import Workspace


class File(NamedTuple):
    name: str
    stream: IO[bytes]


def add_files(workspace: Workspace, files: Sequence[File], owner: str) -> list[Upload]:
    """The table, and then its annotations if there are any. All are stored, or none."""
    files = _with_tenx_as_one(files)
    if len(files) > 2:
        raise TableError(
            f"These are {len(files)} tables. Give one, or one together with its annotations."
        )
    if len(files) == 1:
        return [workspace.add_upload(files[0].stream, files[0].name, owner)]
    # The table is the one with more numbers. That is mostly the larger file, which is tried first.
    larger, smaller = sorted(files, key=lambda file: -file.stream.seek(0, io.SEEK_END))
    table, sheet = _add_pair(workspace, larger, smaller, owner)
    if _has_more_numbers(workspace, sheet, table):
        workspace.delete(table.id, owner)
        table, sheet = _add_pair(workspace, smaller, larger, owner)
    return [table, sheet]


def _with_tenx_as_one(files: Sequence[File]) -> list[File]:
    names = [file.name for file in files]
    if len(files) < 2 or not any(re.search(r"barcodes\.tsv(\.gz)?$", name) for name in names):
        return list(files)
    parts = [files[names.index(name)] for name in tenx_parts(names)]
    archive = io.BytesIO(zipped((part.name, part.stream.read()) for part in parts))
    title = parts[0].name.rpartition("matrix.mtx")[0] + "10x"
    return [File(title, archive), *(file for file in files if file not in parts)]


def _add_pair(workspace: Workspace, table: File, sheet: File, owner: str) -> tuple[Upload, Upload]:
    with _from_its_start(table):
        stored = workspace.add_upload(table.stream, table.name, owner)
    try:
        with _from_its_start(sheet):
            return stored, workspace.add_upload(sheet.stream, sheet.name, owner, data=stored.id)
    except BaseException:
        workspace.delete(stored.id, owner)
        raise


@contextmanager
def _from_its_start(file: File) -> Iterator[None]:
    """A refusal says which of the files it is about."""
    file.stream.seek(0)
    try:
        yield
    except TableError as error:
        raise TableError(f"In {file.name}: {error}") from None


def _has_more_numbers(workspace: Workspace, first: Upload, second: Upload) -> bool:
    try:
        tables = [workspace.read(upload)[0] for upload in (first, second)]
    except ChoiceNeededError:
        return False
    one, other = (len(t) * sum(column.kind == "number" for column in t.columns) for t in tables)
    return one > other
