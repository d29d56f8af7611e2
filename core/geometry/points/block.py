"""The many columns of one kind (genes, pixels, an embedding) that some tables consist of."""

import re
from collections import Counter

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.data.orientation import name_features
from mapperlab.core.data.profile import Profile
from mapperlab.core.data.stems import ASSAY_STEM, VECTOR_STEM, name_stem
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.codes import (
    CLASS_WORD,
    named,
    repeated_integers,
    small_integers,
)

# A table is wide from this many columns of numbers, and a block dominates with this share of them.
WIDE = 30
_DOMINANT = 0.85
# So many columns come from an instrument, whatever their names. Fewer may have been picked by hand.
_ASSAY = 100
# How many columns that look like the block it takes to outweigh one at its edge that does not.
_EDGE_WEIGHT = 5
_SHARE = re.compile(r"(?i)share|pct|perc|prop(ortion)?(?![a-z])|frac|%")
_CLINICAL_WORD = re.compile(
    r"age|sex|gender|survival|death|event|time|months|days|years|stage|grade"
)


def dominant_block(table: Table, numbers: Mask, varies: Mask) -> Mask | None:
    """The block, if there is evidence that the other columns only annotate it."""
    if not numbers.any():
        return None
    profile = table.profile
    stems = [name_stem(name) for name in table.names]
    stem, count = Counter(stems[n] for n in np.flatnonzero(numbers).tolist()).most_common(1)[0]
    usable = numbers & (varies | (profile.missing == 0))
    family = np.asarray(usable & (np.array(stems) == stem))
    if VECTOR_STEM.fullmatch(stem) and 2 * count > numbers.sum():
        return family
    if numbers.sum() < WIDE or _name_shares(_some_names(table, numbers)):
        return None
    if count == numbers.sum():
        return np.asarray(family & ~_codes_at_the_ends(table, family))
    if count >= _DOMINANT * numbers.sum():
        are_shares = (profile.low[family] >= 0).all() and (profile.high[family] <= 1).all()
        return family if not are_shares or count >= _ASSAY or ASSAY_STEM.fullmatch(stem) else None
    live = numbers & varies
    if live.sum() >= _ASSAY or (live.sum() >= WIDE and name_features(_some_names(table, live))):
        return _alike_in_values(table, live, usable & ~varies)
    return None


def _some_names(table: Table, among: Mask) -> list[str]:
    return [table.names[n] for n in np.flatnonzero(among)[:_ASSAY].tolist()]


def _name_shares(names: list[str]) -> bool:
    return 2 * sum(bool(_SHARE.search(name)) for name in names) > len(names)


def _codes_at_the_ends(table: Table, family: Mask) -> Mask:
    """A first or last column that is a class, going by its values, where all names are alike."""
    profile, ends = table.profile, np.zeros_like(family)
    if not family.any():
        return ends
    ends[np.flatnonzero(family)[[0, -1]]] = True
    ends &= repeated_integers(profile) & (profile.distinct > 1)
    if profile.whole[family].mean() < 1 - _DOMINANT:
        return ends
    # Pixels reach one top value, and those in the corners that do not are mostly dark.
    top = profile.high[family].max()
    are_pixels = np.mean(profile.high[family] == top) >= 0.5
    return np.asarray(ends & are_pixels & (profile.high < 0.75 * top) & _spread_codes(profile))


def _spread_codes(profile: Profile) -> Mask:
    """A rare gene or a dark pixel is mostly zeros; a code spreads over its values."""
    is_spread = profile.mean - profile.low > 0.1 * (profile.high - profile.low)
    return small_integers(profile) & is_spread


def _alike_in_values(table: Table, live: Mask, constant: Mask) -> Mask | None:
    profile = table.profile
    alike = live & (profile.whole == (profile.whole[live].mean() > 0.5))
    if alike.sum() < _DOMINANT * live.sum():
        return None
    for sizes in (profile.spread, np.hypot(profile.mean, profile.spread)):
        alike &= ~_far_above(sizes, alike)
    alike &= ~_look_clinical(table, live)
    if alike.sum() < _DOMINANT * live.sum():
        return None
    # A constant is no evidence either way, and does no harm inside the block.
    neutral = constant & (np.abs(profile.high) <= np.abs(profile.high[alike]).max())
    score = np.where(alike, 1, np.where(neutral, 0, -_EDGE_WEIGHT))
    run = _best_run(score)
    is_one_run = (alike & run).sum() >= _DOMINANT * alike.sum()
    return np.asarray((alike | neutral) & run if is_one_run else alike)


def _look_clinical(table: Table, live: Mask) -> Mask:
    """Columns near either end that their name, or being codes where few are, sets apart."""
    profile = table.profile
    near_an_end = live.copy()
    near_an_end[WIDE:-WIDE] = False
    odd = named(table, near_an_end, CLASS_WORD) | named(table, near_an_end, _CLINICAL_WORD)
    codes = _spread_codes(profile)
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
