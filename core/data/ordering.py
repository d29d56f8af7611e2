"""The order in which a category's levels are shown and sliced. Their codes are alphabetical."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.data.table import Column

MOST_ORDERED = 200
_ROMAN = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# Each scale lists its steps as patterns, parted by commas.
_SCALES = (
    "jan(?:uary)?,feb(?:ruary)?,mar(?:ch)?,apr(?:il)?,may,june?,july?,aug(?:ust)?,"
    "sep(?:t|tember)?,oct(?:ober)?,nov(?:ember)?,dec(?:ember)?",
    "mon(?:day)?,tue(?:s|sday)?,wed(?:nesday)?,thu(?:rs?|rsday)?,fri(?:day)?,sat(?:urday)?,"
    "sun(?:day)?",
    "spring,summer,autumn|fall,winter",
    ",".join(f"{numeral}(?:[abc][0-9]?)?" for numeral in _ROMAN),
    "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth,tenth",
    "none|absent,very low|minimal,low|mild,medium|med|mid|middle|moderate|intermediate,"
    "high|severe,very high|very severe|critical",
    "xs,small,medium,large,xl|extra large",
    "early,mid|middle,late",
    "very poor,poor,fair,average,good,very good,excellent",
    "never,rarely|seldom,sometimes,often,usually,always",
    "strongly disagree,disagree,neutral|neither agree nor disagree,agree,strongly agree",
)
_NUMBER = re.compile(r"((?:[<≤>≥]=? ?)?)((?:(?<!\S)-)?[0-9]+(?:\.[0-9]+)?)")
_BOUNDS = {"<": -1, "≤": -1, "": 0, ">": 1, "≥": 1}


class LevelOrder(NamedTuple):
    """`ranks` holds each code's place. The first `steps` places form a scale, such as stages."""

    ranks: Indices
    steps: int = 0


def level_order(column: Column) -> LevelOrder:
    """As the file declared it; else along a known scale; else with numbers in words by value."""
    levels = column.levels or ()
    if column.order is not None:
        return LevelOrder(_ranks(column.order), len(levels) if column.ordinal else 0)
    if len(levels) > MOST_ORDERED:
        return LevelOrder(np.arange(len(levels), dtype=np.int32))
    return _by_meaning(tuple(levels))


def places_of(column: Column, values: Floats) -> Floats:
    """Each word as its place in the order. Numbers, blanks and unknown codes stay as they are."""
    if column.levels is None:
        return values
    places, is_known = values.copy(), values < len(column.levels)
    places[is_known] = level_order(column).ranks[values[is_known].astype(np.intp)]
    return places


def as_lens(column: Column, values: Floats) -> Floats:
    return values if column.sliced_by_code else places_of(column, values)


def in_order(column: Column, values: np.ndarray) -> np.ndarray:
    """Some distinct, ascending `values` of the column, in the order in which to show them."""
    if column.levels is None:
        return values
    return values[level_order(column).ranks[values.astype(np.intp)].argsort()]


@lru_cache(maxsize=256)
def _by_meaning(levels: tuple[str, ...]) -> LevelOrder:
    steps = max((_steps_on(scale, levels) for scale in _SCALES), key=len)
    # Levels off the scale, such as "unknown", come last.
    keys = [(steps.get(level, np.inf), _natural_key(level)) for level in levels]
    return LevelOrder(_ranks(sorted(range(len(levels)), key=keys.__getitem__)), len(steps))


def _steps_on(scale: str, levels: Sequence[str]) -> dict[str, int]:
    """Empty unless most levels are steps of the scale, between the same other words."""
    pattern = re.compile(rf"\b(?:({scale.replace(',', ')|(')}))\b")
    steps, surroundings = {}, set()
    for level in levels:
        if found := pattern.search(text := level.casefold().replace("_", " ")):
            steps[level] = found.lastindex or 0
            surroundings.add((text[: found.start()], text[found.end() :]))
    is_scale = len(surroundings) == 1 and len(steps) > max(len(levels) / 2, 1)
    return steps if is_scale else {}


def _natural_key(level: str) -> list[tuple[str, float, int]]:
    """So that 0.25 mg comes before 0.5 mg, and <5 before 5-10."""
    parts = [*_NUMBER.split(level.casefold()), "", "-inf"]
    triples = zip(parts[0::3], parts[1::3], parts[2::3], strict=True)
    return [(words, float(number), _BOUNDS[bound[:1]]) for words, bound, number in triples]


def _ranks(order: Sequence[int]) -> Indices:
    return np.argsort(order).astype(np.int32)
