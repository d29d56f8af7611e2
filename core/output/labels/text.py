"""Users' text as it is drawn: which characters, in which lines, and how wide."""

import re
from textwrap import wrap
from unicodedata import east_asian_width

_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_CHARACTERS = 24
_NARROW = " .,:;!'|()[]-/Ifijlrt"


def printable(text: str) -> str:
    """Without the characters that XML forbids and no font draws."""
    return _UNPRINTABLE.sub(" ", text)


def wrapped(text: str) -> list[str]:
    return wrap(printable(text), _CHARACTERS, max_lines=4, placeholder="…") or [""]


def text_width(text: str) -> float:
    """In ems. Generous, since the reader's program chooses the font."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "WMmw@%":
        return 1.0
    return 0.36 if letter in _NARROW else 0.74 if letter.isupper() else 0.62
