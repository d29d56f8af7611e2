"""From a file's bytes to UTF-8 whose lines end in LF or CRLF, which is what the parsers take."""

import numpy as np
from charset_normalizer import from_bytes

from mapperlab.core.errors import ChoiceNeededError, MapperLabError, TableError
from mapperlab.core.table.formats.source import SAVE_AS, Content, holds
from mapperlab.core.table.options import ENCODINGS

# In order of preference: nearly any bytes are valid Windows-1252, but few are UTF-8 by chance.
_TRIED = ["utf_8", "utf_16", "cp1252"]
_CONTROLS = bytes([*range(8), *range(14, 26)])
_PIECE = 1 << 17
_BYTES_SEEN = 65_536


def as_utf8(data: Content, encoding: str | None) -> tuple[Content, str]:
    """The text, which is `data` itself if that needs no change, and the encoding it came in."""
    utf8, name = data, "ascii"
    if encoding or np.frombuffer(data, np.uint8).max(initial=0) > 127:
        text, name = _decode(data[:], encoding)
        utf8 = text.removeprefix("\ufeff").encode(errors="replace")
    if _is_binary(utf8):
        raise _refusal(data)
    if holds(utf8, b"\r") and _has_lone_return(utf8):
        utf8 = utf8[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z.
    if holds(utf8, b"\0") or utf8[-1:] == b"\x1a":
        utf8 = utf8[:].replace(b"\0", b"").removesuffix(b"\x1a")
    return utf8, name


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except ValueError as error:
            raise TableError(f"The file is not in {encoding}: {error}.") from None
    # No threshold and no ranking: to a judge of prose, a table of numbers is nonsense.
    valid = from_bytes(
        data,
        cp_isolation=_TRIED,
        threshold=100,
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    if not valid:
        raise _refusal(data)
    first = min(valid, key=lambda match: _TRIED.index(match.encoding))
    return str(first), first.encoding.replace("_", "-")


def _has_lone_return(data: Content) -> bool:
    every = np.frombuffer(data, np.uint8)
    pieces = (every[at : at + _PIECE + 1] for at in range(0, len(every), _PIECE))
    lone = (((piece[:-1] == ord("\r")) > (piece[1:] == ord("\n"))).any() for piece in pieces)
    return data[-1:] == b"\r" or any(lone)


def _is_binary(data: Content) -> bool:
    start = data[:_BYTES_SEEN]
    return len(start.translate(None, _CONTROLS)) < 0.95 * len(start)


def _refusal(data: Content) -> MapperLabError:
    if _is_binary(data) and not (b"\0\n\0" in data[:_BYTES_SEEN] and data[:2].strip(b"\0")):
        return TableError(f"The file is neither text nor a known kind of table. {SAVE_AS}")
    others = {title: name for title, name in ENCODINGS.items() if name not in ("utf-8", "cp1252")}
    return ChoiceNeededError(
        "The file is not in UTF-8, UTF-16 or Windows-1252. Choose its encoding.",
        {title: {"encoding": name} for title, name in others.items()},
    )
