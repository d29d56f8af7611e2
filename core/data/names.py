"""Column names: making them unique, splitting them into words, and writing runs of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.table import Table, plain_names

_RUN = ".."
_SHORTEST_RUN = 6
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
_LISTED = 4


def unique_names(names: Sequence[str]) -> list[str]:
    """Normalised names. A blank one is named by its position, and a repeat gets _2, _3, …"""
    cleaned = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
    taken = set(cleaned)
    if len(taken) == len(cleaned) and "" not in taken:
        return cleaned
    repeats: dict[str, int] = {}
    kept: set[str] = set()
    unique = []
    for own, plain in zip(cleaned, plain_names(range(len(cleaned))), strict=True):
        name = stem = own or plain
        if own in kept or not own:
            while name in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                name = f"{stem}_{repeats[stem]}"
        else:
            kept.add(own)
        taken.add(name)
        unique.append(name)
    return unique


def words(name: str) -> list[str]:
    """The lower-case words of `PatientID`, `patient_id` or `Patient id 2`, without digits."""
    return [word.lower() for word in _WORD.findall(name)]


def listed(names: Iterable[str]) -> str:
    """A few names for a message."""
    every = list(names)
    shown = ", ".join(repr(name[:60]) for name in every[:_LISTED])
    return shown + (f" and {len(every) - _LISTED:,} more" if len(every) > _LISTED else "")


def expand_names(table: Table, specs: Iterable[str]) -> tuple[str, ...]:
    """The columns that `specs` name, each once. `first..last` is a run in the table's order."""
    return tuple(dict.fromkeys(name for spec in specs for name in _expand(table, spec)))


def compact_names(table: Table, names: Iterable[str]) -> tuple[str, ...]:
    """The inverse of `expand_names`: long runs of neighbours become `first..last`."""
    specs: list[str] = []
    for run in _runs(table, tuple(names)):
        spec = f"{run[0]}{_RUN}{run[-1]}"
        # Names may hold dots themselves, so a run is written only if it reads back the same.
        is_run = len(run) >= _SHORTEST_RUN and _readings(table, spec) == [run]
        specs.extend([spec] if is_run else run)
    return tuple(specs)


def _runs(table: Table, names: tuple[str, ...]) -> list[tuple[str, ...]]:
    with suppress(ValueError, IndexError):
        first = table.names.index(names[0])
        if names == table.names[first : first + len(names)]:
            return [names]
    offsets = groupby(enumerate(names), lambda pair: table.position(pair[1]) - pair[0])
    return [tuple(name for _, name in pairs) for _, pairs in offsets]


def _expand(table: Table, spec: str) -> tuple[str, ...]:
    if readings := _readings(table, spec):
        return readings[0]
    first, found, last = spec.partition(_RUN)
    for name in (first, last) if found and first and last else (spec,):
        table.position(name)
    raise SettingError(f"In {spec!r}, {last!r} comes before {first!r}; swap them.")


def _readings(table: Table, spec: str) -> list[tuple[str, ...]]:
    positions = table.positions
    if spec in positions:
        return [(spec,)]
    ends = [
        (spec[: dots.start()], spec[dots.start() + 2 :]) for dots in re.finditer(r"\.(?=\.)", spec)
    ]
    return [
        table.names[positions[first] : positions[last] + 1]
        for first, last in ends
        if first in positions and last in positions and positions[first] <= positions[last]
    ]
