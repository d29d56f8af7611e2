"""From a file's bytes to UTF-8 whose lines end in LF or CRLF, which is what the parsers take."""

import chardet
import numpy as np

from mapperlab.core.base.errors import ChoiceNeededError, TableError
from mapperlab.core.base.read_options import ENCODINGS
from mapperlab.core.data.formats.source import SAVE_AS, Content, holds

_EXPECTED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_CHUNK = 1 << 17


def as_utf8(data: Content, encoding: str | None) -> tuple[Content, str]:
    """The text, which is `data` itself if that needs no change, and the encoding it came in."""
    if not encoding and _is_ascii(data):
        return _with_plain_lines(data), "ascii"
    raw = data[:]
    name = (
        encoding or chardet.detect(raw, include_encodings=_EXPECTED, max_bytes=len(raw))["encoding"]
    )
    if name is None:
        raise TableError(f"The file is neither text nor a known kind of table. {SAVE_AS}")
    try:
        text = raw.decode(name)
    except ValueError as error:
        raise ChoiceNeededError(
            f"The file is not in {name} ({error}). Choose its encoding.",
            {title: {"encoding": other} for title, other in ENCODINGS.items()},
        ) from None
    return _with_plain_lines(text.removeprefix("\ufeff").encode(errors="replace")), name.lower()


def _is_ascii(data: Content) -> bool:
    """Such a file is UTF-8 already, so a large one is parsed in place."""
    # UTF-16 and binary files may keep below 128 too, but they start with control codes.
    starts_as_text = min(data[:8], default=32) >= ord("\t")
    return bool(starts_as_text and np.frombuffer(data, np.uint8).max(initial=0) < 128)


def _with_plain_lines(utf8: Content) -> Content:
    if holds(utf8, b"\r") and _has_lone_return(utf8):
        utf8 = utf8[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z.
    if holds(utf8, b"\0") or utf8[-1:] == b"\x1a":
        utf8 = utf8[:].replace(b"\0", b"").removesuffix(b"\x1a")
    return utf8


def _has_lone_return(data: Content) -> bool:
    every = np.frombuffer(data, np.uint8)
    chunks = (every[at : at + _CHUNK + 1] for at in range(0, len(every), _CHUNK))
    lone = (((chunk[:-1] == ord("\r")) > (chunk[1:] == ord("\n"))).any() for chunk in chunks)
    return data[-1:] == b"\r" or any(lone)
