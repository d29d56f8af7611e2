"""A name for a group of rows, from what sets it apart."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from mapperlab.core.analysis.explain.columns import level_text
from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.explanation import Difference
from mapperlab.core.analysis.explain.named import LONGEST_NAME, MAX_GROUPS, numbered_name
from mapperlab.core.analysis.explain.significance import FALSE_DISCOVERY_RATE
from mapperlab.core.analysis.explain.words import Word
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.sampling import sample
from mapperlab.core.data.table import Table

# A name needs the order of the strongest differences, which a sample of each side gives.
_MOST_ROWS = 1000
_DOMINANT = 0.75
_MOST_TRAITS = 3
_ANSWERS = {"yes", "true", "false", "none", "other", "unknown", "low", "medium", "high"}


def suggested_name(table: Table, rows: Mask, taken: Collection[str] = ()) -> str:
    """The category that dominates the rows, or else their two strongest differences from the rest.

    A name that is `taken` gains the next difference. With nothing to say, it is numbered.
    """
    traits, is_category = _traits(table, rows)
    shortest = 1 if is_category else min(2, len(traits))
    lengths = [*range(shortest, len(traits) + 1), 1] if traits else []
    names = (", ".join(traits[:length]) for length in lengths)
    free = (name for name in names if len(name) <= LONGEST_NAME and name not in taken)
    return next(free, None) or numbered_name("Group", taken)


def named_groups(table: Table, groups: Iterable[tuple[str | None, Mask]]) -> dict[str, Mask]:
    """The groups by name, with a suggested one for each that has none."""
    given = list(groups)
    if len(given) > MAX_GROUPS:
        raise LimitError(f"There can be up to {MAX_GROUPS} groups; got {len(given):,}.")
    reserved, found = {name for name, _ in given if name}, dict[str, Mask]()
    for name, rows in given:
        if name in found:
            raise SettingError(f"Two groups are named {name!r}.")
        found[name or suggested_name(table, rows, reserved | found.keys())] = rows
    return found


def _traits(table: Table, rows: Mask) -> tuple[list[str], bool]:
    """The strongest traits in words, and whether the first is a dominant category."""
    if rows.all() or not rows.any():
        return [], False
    sides = [side[sample(len(side), _MOST_ROWS)] for side in map(np.flatnonzero, (rows, ~rows))]
    inside = np.arange(sum(map(len, sides))) < len(sides[0])
    table = table.take(np.concatenate(sides))
    # Only a column named as a class counts as one here, so that "high grade" can be a name.
    found = compare(table, inside, ~inside, measured=table.names)
    differences = [
        found.difference(rank) for rank in np.flatnonzero(found.q < FALSE_DISCOVERY_RATE)[:50]
    ]
    differences = [_with_commonest(table, inside, each) for each in differences]
    dominant = [each for each in differences if _is_dominant(each)]
    # A category is the plainer name, unless it sets the rows apart far less well than a number.
    best = (differences[0].separation or 0) if differences else 0
    first = [each for each in dominant[:1] if (each.separation or 0) >= _DOMINANT * best]
    ordered = [*first, *(each for each in differences if each not in first)]
    traits = chain(_in_words(table, ordered), _telling_words(found.words))
    return list(islice(traits, _MOST_TRAITS)), bool(first)


def _telling_words(words: list[Word]) -> Iterator[str]:
    """A word such as "its" can be much commoner in a group, and still say nothing about it."""
    if words:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # It is slow to import.

        yield from dict.fromkeys(each.word for each in words if each.word not in ENGLISH_STOP_WORDS)


def _with_commonest(table: Table, inside: Mask, difference: Difference) -> Difference:
    """A comparison may quote a category that the rows lack, and a name needs one that they have."""
    if difference.category is None:
        return difference
    values = table.column_values(difference.column)
    own, others = (values[side & ~np.isnan(values)] for side in (inside, ~inside))
    levels, counts = np.unique(own, return_counts=True)
    level = levels[counts.argmax()]
    return difference._replace(
        category=level_text(table.column(difference.column), level),
        share_a=float(np.mean(own == level)),
        share_b=float(np.mean(others == level)),
    )


def _is_dominant(difference: Difference) -> bool:
    share, elsewhere = difference.share_a or 0, difference.share_b or 0
    return share >= _DOMINANT and share > elsewhere


def _in_words(table: Table, differences: Iterable[Difference]) -> Iterator[str]:
    for each in differences:
        words = ""
        if each.category is not None and _is_dominant(each):
            # "Adelie" speaks for itself, and "yes", "B" and "3" do not.
            level = each.category
            is_plain = sum(map(str.isalpha, level)) > 2 and level.lower() not in _ANSWERS
            words = level if is_plain else f"{each.column} {level}"
        elif each.mean_a is not None and each.mean_b is not None:
            ends = (
                ("early", "late") if table.column(each.column).kind == "date" else ("low", "high")
            )
            by_median = (each.median_a or 0) - (each.median_b or 0)
            words = f"{ends[(by_median or each.mean_a - each.mean_b) > 0]} {each.column}"
        if words:
            yield " ".join(words.split())
