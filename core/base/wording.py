"""Phrases that are the same on the page, on the command line and in exports."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_LONGEST_NAME = 40


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name."""
    similar = get_close_matches(name, known, n=1)
    return f"; did you mean {similar[0]!r}?" if similar else "."


def in_words(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def shortened(name: str) -> str:
    return name[:_LONGEST_NAME] + "…" * (len(name) > _LONGEST_NAME)


def aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    """A table for a terminal: the first column to the left, and the others to the right."""
    first, *others = (max(map(len, column)) for column in zip(*lines, strict=True))
    return [
        "  ".join([line[0].ljust(first), *map(str.rjust, line[1:], others)]).rstrip()
        for line in lines
    ]
