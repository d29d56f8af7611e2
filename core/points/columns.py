"""The columns that span the space when the user names none."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from mapperlab.core.arrays import Floats, Mask
from mapperlab.core.table.model import Table
from mapperlab.core.table.names import words
from mapperlab.core.table.profile import Profile

# A table is wide from this many columns of numbers, and a block dominates with this share of them.
WIDE = 30
_DOMINANT = 0.85
_LARGEST_CODE = 10
_MOST_GAPS = 50
# How many columns that look like the block it takes to outweigh one at its edge that does not.
_EDGE_WEIGHT = 5
_DIGITS = re.compile(r"[\d_. -]*\d[\d_. -]*")
_CLASS_WORD = re.compile(
    r"target|class|label|group|cluster|category|type|outcome|diagnosis|status|species|digit"
    r"|batch|fold|code|nr"
)
_CLINICAL_WORD = re.compile(
    r"age|sex|gender|survival|death|event|time|months|days|years|stage|grade"
)


@dataclass(frozen=True)
class ColumnChoice:
    """`left_out` gives, for each reason, the columns of numbers that it keeps out."""

    positions: list[int]
    left_out: dict[str, list[str]]


def name_stem(name: str) -> str:
    """What `pixel_0_1` and `pixel_7_7` have in common: `pixel#`."""
    return _DIGITS.sub("#", name).lower()


def default_columns(table: Table) -> ColumnChoice:
    """The measurements or, in a table without any, whatever else tells its rows apart."""
    if table.bare:
        return ColumnChoice(list(range(len(table.columns))), {})
    profile = table.profile
    kinds = np.array([column.kind for column in table.columns])
    numbers = (kinds == "number") & (profile.missing < table.row_count)
    varies = profile.high > profile.low
    reasons = {"empty": (kinds == "number") & ~numbers}
    if (block := _dominant_block(table, numbers, varies)) is not None:
        reasons["outside the main block of measurements"] = numbers & ~block
        chosen = block
    else:
        codes = _codes(table, numbers & varies)
        reasons |= {"constant": numbers & ~varies, "codes, which only colour": codes}
        chosen = numbers & varies & ~codes
    if np.count_nonzero(chosen[:-1] > chosen[1:]) > _MOST_GAPS:
        # Rare genes look like codes or constants, but scattered by the hundred they are the block.
        inside = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
        chosen = inside & numbers & (varies | (profile.missing == 0))
    fallbacks = (
        varies & (kinds == "category"),
        varies & numbers,
        varies & (kinds == "date"),
        varies & (kinds == "id") & np.array([c.levels is None for c in table.columns]),
        varies & (kinds == "text"),
        profile.missing < table.row_count,
    )
    for candidate in (chosen, *fallbacks):
        if candidate.any():
            left_out = {
                reason: [table.names[n] for n in np.flatnonzero(marked & ~candidate)]
                for reason, marked in reasons.items()
                if (marked & ~candidate).any()
            }
            return ColumnChoice(np.flatnonzero(candidate).tolist(), left_out)
    return ColumnChoice([], {})


def _small_integers(profile: Profile) -> Mask:
    """Binary columns and those of a few small whole numbers, each of which comes up repeatedly."""
    small = (profile.low >= -_LARGEST_CODE) & (profile.high <= _LARGEST_CODE)
    few = (small & (profile.distinct <= _LARGEST_CODE + 1)) | (profile.distinct == 2)
    return np.asarray(profile.whole & few & (profile.sampled >= 2 * profile.distinct))


def _codes(table: Table, numbers: Mask) -> Mask:
    profile = table.profile
    repeats = numbers & profile.whole & (profile.sampled >= 2 * profile.distinct)
    classes = _named(table, repeats, _CLASS_WORD)
    small = _small_integers(profile) & numbers & ~classes
    for position in np.flatnonzero(small):
        # On a lattice, a coordinate takes a few whole values and is no code.
        small[position] = table.names[position].lower() not in "xyz" or not _has_axes(table)
    mostly_small = 2 * small.sum() > (numbers & ~classes).sum()
    return classes if mostly_small else classes | small


def _has_axes(table: Table) -> bool:
    return {"x", "y"} <= {name.lower() for name in table.names}


def _named(table: Table, among: Mask, pattern: re.Pattern[str]) -> Mask:
    """The columns of `among` whose last word matches."""
    found = np.zeros_like(among)
    for position in np.flatnonzero(among).tolist():
        found[position] = any(map(pattern.fullmatch, words(table.names[position])[-1:]))
    return found


def _dominant_block(table: Table, numbers: Mask, varies: Mask) -> Mask | None:
    """The many columns of one kind (genes, pixels, wavelengths) that make up a wide table."""
    if numbers.sum() < WIDE:
        return None
    profile = table.profile
    stems = [name_stem(name) for name in table.names]
    stem, count = Counter(stems[n] for n in np.flatnonzero(numbers).tolist()).most_common(1)[0]
    usable = numbers & (varies | (profile.missing == 0))
    if _DOMINANT * numbers.sum() <= count < numbers.sum():
        return np.asarray(usable & (np.array(stems) == stem))

    live = numbers & varies
    if live.sum() < WIDE:
        return None
    alike = live & (profile.whole == (profile.whole[live].mean() > 0.5))
    if alike.sum() < _DOMINANT * live.sum():
        return None
    for sizes in (profile.spread, np.hypot(profile.mean, profile.spread)):
        alike &= ~_far_above(sizes, alike)
    if count < numbers.sum():
        alike &= ~_look_clinical(table, live)
    if alike.sum() < _DOMINANT * live.sum():
        return None
    # A constant is no evidence either way, and does no harm inside the block.
    neutral = usable & ~varies & (np.abs(profile.high) <= np.abs(profile.high[alike]).max())
    score = np.where(alike, 1, np.where(neutral, 0, -_EDGE_WEIGHT))
    run = _best_run(score)
    is_one_run = (alike & run).sum() >= _DOMINANT * alike.sum()
    return np.asarray((alike | neutral) & run if is_one_run else alike)


def _look_clinical(table: Table, live: Mask) -> Mask:
    """Columns near either end that their name, or being codes where few are, sets apart."""
    profile = table.profile
    near_an_end = live.copy()
    near_an_end[WIDE:-WIDE] = False
    odd = _named(table, near_an_end, _CLASS_WORD) | _named(table, near_an_end, _CLINICAL_WORD)
    # A rare gene is mostly zeros; a code spreads over its values.
    codes = _small_integers(profile) & (
        profile.mean - profile.low > 0.1 * (profile.high - profile.low)
    )
    for kind in (codes, codes & (profile.distinct == 2)):
        if kind[live].mean() < 1 - _DOMINANT:
            odd |= kind & near_an_end
    return odd


def _far_above(sizes: Floats, among: Mask) -> Mask:
    """Outliers on a logarithmic scale. Where sizes vary as widely as counts do, there are none."""
    with np.errstate(all="ignore"):
        logs = np.log(sizes)
    known = logs[among & np.isfinite(logs)]
    if not len(known):
        return np.zeros_like(among)
    low, middle, high = np.percentile(known, [16, 50, 84])
    return np.asarray(logs > middle + max(6 * max(middle - low, high - middle), np.log(4)))


def _best_run(score: np.ndarray) -> Mask:
    """The longest run with the largest sum: clinical columns come before or after a block."""
    totals = np.concatenate([[0], np.cumsum(score)])
    gains = totals - np.minimum.accumulate(totals)
    end = len(gains) - 1 - int(gains[::-1].argmax())
    run = np.zeros(len(score), np.bool_)
    run[int(totals[: end + 1].argmin()) : end] = True
    return run
