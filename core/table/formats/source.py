"""A file's bytes: unpacked, within the limits, and with its format told from them."""

import bz2
import gzip
import io
import lzma
import mmap
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias

import numpy as np

from mapperlab.core.errors import MapperLabError, TableError
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.table import limits

Format: TypeAlias = Literal["text", "parquet", "npy", "xlsx", "xls"]
# A large file is mapped: copying it would take a third as long as parsing it.
Content: TypeAlias = bytes | mmap.mmap

DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,
    ValueError,
)
_MAPPED_FROM = 1 << 20
_CHUNK = 1 << 19
# What unpacks to more is measured against the limits, piece by piece, before it is held.
_HELD_UNSEEN = 1 << 27
_PACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_FORMATS: dict[bytes, Format] = {
    b"PAR1\x15": "parquet",
    b"\x93NUMPY": "npy",
    b"PK\x03\x04": "xlsx",
    b"\xd0\xcf\x11\xe0": "xls",
}
_NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"%PDF-",): "a PDF document",
    (b"\x89HDF",): "an HDF5 file",
    (b"SQLite format",): "an SQLite database",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a Python pickle",
    (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"): "a web page or XML",
    (b'{"', b"{\n", b"{\r", b"[{", b"[\n", b"[\r", b"[["): "JSON",
}
SAVE_AS = "Save the table as CSV, xlsx, Parquet or .npy."


def load(path: Path) -> tuple[Content, Format]:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check_bytes(size)
            data: Content = (
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                if size >= _MAPPED_FROM
                else _read_all(file)
            )
    except OSError as error:
        raise TableError(f"Cannot open {path.name!r}: {error.strerror or error}.") from None
    try:
        data = _unpacked(data)
    except MapperLabError:
        raise
    except DAMAGE as error:
        raise damaged("archive", error) from None
    for starts, what in _NOT_TABLES.items():
        if data[:16].startswith(starts):
            raise TableError(f"The file is {what}, not a table. {SAVE_AS}")
    return data, _format(data)


def damaged(what: str, error: BaseException) -> TableError:
    cause = str(error).partition("\n")[0][:120].rstrip(".")
    return TableError(f"The {what} is truncated or damaged ({cause}). Download or save it again.")


def count_byte(data: Content, byte: str, start: int = 0, stop: int | None = None) -> int:
    """Several times faster than `bytes.count`, which a mapped file also lacks."""
    every = np.frombuffer(data, np.uint8)[start:stop]
    pieces = (every[at : at + _CHUNK] for at in range(0, len(every), _CHUNK))
    return sum(int(np.count_nonzero(piece == ord(byte))) for piece in pieces)


def holds(data: Content, part: bytes) -> bool:
    return data.find(part, 0) >= 0


def _format(data: Content) -> Format:
    return next((name for start, name in _FORMATS.items() if data[:8].startswith(start)), "text")


def _read_all(file: IO[bytes]) -> bytes:
    """A pipe does not state its size."""
    held = io.BytesIO()
    while chunk := file.read(_CHUNK):
        held.write(chunk)
        limits.check_bytes(held.tell())
    return held.getvalue()


def _unpacked(data: Content) -> Content:
    for magic, unpack in _PACKERS.items():
        if data[:8].startswith(magic):
            return _read_within_limits(unpack(io.BytesIO(data)))
    if data[:4] != b"PK\x03\x04":
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = [name for name in archive.namelist() if name[-1:] != "/" and "__MACOSX" not in name]
    if len(names) == 1:
        return _read_within_limits(archive.open(names[0]))
    if not any(name.startswith("xl/") for name in names):
        raise TableError(f"The file is an archive of {len(names)} files, not one table. {SAVE_AS}")
    return data


def _read_within_limits(stream: IO[bytes]) -> bytes:
    held = io.BytesIO()
    size = feeds = returns = line = 0
    is_text = None
    while chunk := stream.read(_CHUNK):
        checkpoint()
        size += len(chunk)
        limits.check_bytes(size, packed=True)
        is_text = _format(chunk) == "text" if is_text is None else is_text
        if is_text:
            feeds, returns = feeds + count_byte(chunk, "\n"), returns + count_byte(chunk, "\r")
            limits.check_lines(max(feeds, returns), 1)
            line = 0 if b"\n" in chunk or b"\r" in chunk else line + len(chunk)
            limits.check_line_length(line)
        if size <= _HELD_UNSEEN:
            held.write(chunk)
    if size > _HELD_UNSEEN:
        stream.seek(0)
        held.seek(0)
        while chunk := stream.read(_CHUNK):
            checkpoint()
            held.write(chunk)
    return held.getvalue()
