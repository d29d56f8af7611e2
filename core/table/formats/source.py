"""A file's bytes: unpacked, within the limits, and with its format told from them."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal, TypeAlias, cast

from charset_normalizer import from_bytes

from mapperlab.core.errors import MapperLabError, TableError
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.table import limits

Format: TypeAlias = Literal["text", "parquet", "npy", "xlsx", "xls"]
Opener: TypeAlias = Callable[[], IO[bytes]]

DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,
    ValueError,
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK = 1 << 22
# A larger file is measured against the limits in small pieces before it is held in memory.
_HELD_UNSEEN = 1 << 27
_PACKERS: dict[bytes, Callable[[Path], object]] = {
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
_SAVE_AS = "Save the table as CSV, xlsx, Parquet or .npy."


def load(path: Path) -> tuple[bytes, Format]:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise TableError(f"Cannot open {str(path)!r}: {error.strerror or error}.") from None
    try:
        data = _read_within_limits(_opener(path, start))
    except MapperLabError:
        raise
    except DAMAGE as error:
        raise damaged("archive", error) from None
    for starts, what in _NOT_TABLES.items():
        if data.startswith(starts):
            raise TableError(f"The file is {what}, not a table. {_SAVE_AS}")
    return data, _format(data)


def damaged(what: str, error: BaseException) -> TableError:
    cause = str(error).partition("\n")[0][:120].rstrip(".")
    return TableError(f"The {what} is truncated or damaged ({cause}). Download or save it again.")


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with line feeds between its lines, and the encoding that it came in."""
    if encoding is None and data.isascii():
        encoding = "ascii"
    else:
        text, encoding = _decode(data, encoding)
        data = text.removeprefix("\ufeff").encode(errors="replace")
    start = data[:65_536]
    if (
        len(start) - len(start.translate(None, bytes([*range(8), *range(14, 26)])))
        > len(start) / 10
    ):
        raise TableError(
            f"The file is not text. {_SAVE_AS} If it is UTF-16 without a byte-order mark,"
            " set encoding to utf-16-le."
        )
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    return data.removesuffix(b"\x1a"), encoding


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except ValueError as error:
            raise TableError(f"The file is not in {encoding}: {error}.") from None
    # No threshold: a table of numbers and symbols looks like nonsense to a judge of prose.
    best = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=100,
        preemptive_behaviour=False,
        enable_fallback=False,
    ).best()
    if best is None:
        raise TableError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is a table in another"
            f" encoding, set encoding to its name. Otherwise: {_SAVE_AS}"
        )
    return str(best), best.encoding.replace("_", "-")


def _format(data: bytes) -> Format:
    return next((name for start, name in _FORMATS.items() if data.startswith(start)), "text")


def _opener(path: Path, start: bytes) -> Opener:
    for magic, unpack in _PACKERS.items():
        if start.startswith(magic):
            return cast(Opener, lambda: unpack(path))  # noqa: B023 (it returns at once)
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) == 1:
            return lambda: zipfile.ZipFile(path).open(names[0])
        if not any(name.startswith("xl/") for name in names):
            raise TableError(
                f"The file is an archive of {len(names)} files, not one table. {_SAVE_AS}"
            )
    return lambda: path.open("rb")


def _read_within_limits(opener: Opener) -> bytes:
    with opener() as stream:
        data = stream.read(_HELD_UNSEEN)
        if len(data) < _HELD_UNSEEN:
            return data
        is_text = _format(data) == "text"
        del data
        stream.seek(0)
        _measure(stream, is_text)
        stream.seek(0)
        return stream.read()


def _measure(stream: IO[bytes], is_text: bool) -> None:
    size = feeds = returns = line = 0
    while chunk := stream.read(_CHUNK):
        checkpoint()
        size += len(chunk)
        limits.check_bytes(size, packed=not isinstance(stream, io.BufferedReader))
        if is_text:
            feeds, returns = (
                feeds + chunk.count(b"\n"),
                returns + (b"\r" in chunk and chunk.count(b"\r")),
            )
            limits.check_lines(max(feeds, returns))
            line = 0 if b"\n" in chunk or b"\r" in chunk else line + len(chunk)
            limits.check_line_length(line)
