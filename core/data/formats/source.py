"""A file's bytes: unpacked, and within the limits."""

import bz2
import gzip
import io
import lzma
import mmap
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import numpy as np

from mapperlab.core.base.errors import MapperLabError, TableError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.data import limits

# A large file is mapped: copying it would take a third as long as parsing it.
Content: TypeAlias = bytes | mmap.mmap

_ARCHIVE_ERRORS = (zlib.error, lzma.LZMAError, zipfile.BadZipFile)
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, *_ARCHIVE_ERRORS)
_MAPPED_FROM = 1 << 20
_CHUNK = 1 << 19
# Larger content is unpacked twice: first to check the limits, and only then into memory.
_HELD_UNSEEN = 1 << 27
_PACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_TENX_PARTS = {
    "matrix.mtx": r"matrix\.mtx",
    "barcodes.tsv": r"barcodes\.tsv",
    "features.tsv": r"(features|genes)\.tsv",
}
SAVE_AS = "Save the table as CSV, xlsx, Parquet or .npy."


def load(source: Path | IO[Any]) -> Content:
    if not isinstance(source, Path):
        return _read_all(source)
    try:
        if source.is_dir():
            return zipped_folder(source)
        with source.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check_bytes(size)
            if size < _MAPPED_FROM:
                return _read_all(file)
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise TableError(f"Cannot open {source.name!r}: {error.strerror or error}.") from None


def unpacked(data: Content, may_be_text: Callable[[bytes], bool]) -> Content:
    """The content of an archive. If its start `may_be_text`, the limits on lines apply at once."""
    try:
        stream = _packed_stream(data)
        return data if stream is None else _read_within_limits(stream, may_be_text)
    except MapperLabError:
        raise
    except DAMAGE as error:
        raise damaged("archive", error) from None


def tenx_parts(names: Iterable[str]) -> list[str]:
    """Among the names of files, the matrix, the barcodes and the features of 10x, in that order."""
    visible = [name for name in names if not re.search(r"(^|/)\._", name)]
    parts = []
    for usual, pattern in _TENX_PARTS.items():
        found = [name for name in visible if re.search(rf"{pattern}(\.gz)?$", name)]
        # A file that was unpacked often lies beside its packed self.
        if len({name.removesuffix(".gz") for name in found}) != 1:
            raise TableError(
                f"A folder or archive of 10x files needs one {usual}, and this has {len(found)}."
                " Give the matrix, the barcodes and the features of one sample, or a single file."
            )
        parts.append(min(found))
    return parts


def zipped_folder(folder: Path) -> bytes:
    """The files of 10x in a folder, as one. The same files always give the same bytes."""
    paths = [folder / name for name in tenx_parts(path.name for path in folder.iterdir())]
    limits.check_bytes(sum(path.stat().st_size for path in paths))
    return zipped((path.name, path.read_bytes()) for path in paths)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)
    return held.getvalue()


def is_tenx_archive(data: Content) -> bool:
    return data[:4] == b"PK\x03\x04" and _names_matrix(zipfile.ZipFile(io.BytesIO(data)))


def read_member(archive: zipfile.ZipFile, name: str) -> Content:
    """A file of the archive, which may itself be packed."""
    with archive.open(name) as member:
        return unpacked(_read_within_limits(member, lambda _: False), lambda _: False)


def _names_matrix(archive: zipfile.ZipFile) -> bool:
    return any(re.search(r"matrix\.mtx(\.gz)?$", name) for name in archive.namelist())


def damaged(what: str, error: BaseException) -> TableError:
    cause = str(error).partition("\n")[0][:120].rstrip(".")
    return TableError(f"The {what} is truncated or damaged ({cause}). Download or save it again.")


def count_byte(data: Content, byte: str, start: int = 0, stop: int | None = None) -> int:
    """Several times faster than `bytes.count`, which a mapped file also lacks."""
    every = np.frombuffer(data, np.uint8)[start:stop]
    chunks = (every[at : at + _CHUNK] for at in range(0, len(every), _CHUNK))
    return sum(int(np.count_nonzero(chunk == ord(byte))) for chunk in chunks)


def holds(data: Content, part: bytes) -> bool:
    return data.find(part, 0) >= 0


def _read_all(file: IO[Any]) -> bytes:
    """A pipe does not state its size."""
    held = io.BytesIO()
    while chunk := file.read(_CHUNK):
        held.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
        limits.check_bytes(held.tell())
    return held.getvalue()


def _packed_stream(data: Content) -> IO[bytes] | None:
    for magic, unpack in _PACKERS.items():
        if data[:8].startswith(magic):
            return cast(IO[bytes], unpack(io.BytesIO(data)))
    if data[:4] != b"PK\x03\x04":
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = [name for name in archive.namelist() if name[-1:] != "/" and "__MACOSX" not in name]
    if len(names) == 1:
        return archive.open(names[0])
    if not any(name.startswith("xl/") for name in names) and not _names_matrix(archive):
        raise TableError(f"The file is an archive of {len(names)} files, not one table. {SAVE_AS}")
    return None


def _read_within_limits(stream: IO[bytes], may_be_text: Callable[[bytes], bool]) -> bytes:
    held = io.BytesIO()
    size = feeds = returns = line = 0
    is_text = None
    while chunk := stream.read(_CHUNK):
        checkpoint()
        size += len(chunk)
        limits.check_bytes(size, packed=True)
        is_text = may_be_text(chunk) if is_text is None else is_text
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
