"""Users' text as it is drawn: which characters, in which lines, and how wide."""

import re
from textwrap import wrap
from unicodedata import east_asian_width

_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_CHARACTERS, _MOST_LINES = 26, 4
_NARROW = " .,:;!'|()[]-/Ifijlrt"


def printable(text: str) -> str:
    """Without the characters that XML forbids and no font draws."""
    return _UNPRINTABLE.sub(" ", text)


def wrapped(text: str) -> list[str]:
    """A long list, such as "high rebounds, low assists", breaks at its commas."""
    text = printable(text)
    parts = text.replace(", ", ",\n").split("\n") if len(text) > _CHARACTERS else [text]
    if len(parts) < _MOST_LINES and max(map(len, parts)) <= _CHARACTERS:
        return parts
    return wrap(text, _CHARACTERS, max_lines=_MOST_LINES, placeholder="…") or [""]


def text_width(text: str) -> float:
    """In ems. Generous, since the reader's program chooses the font."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "WMmw@%":
        return 1.0
    return 0.36 if letter in _NARROW else 0.76 if letter.isupper() or letter in "<=>+&#~" else 0.62
