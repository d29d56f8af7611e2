"""Whole numbers that stand for classes rather than amounts."""

import re

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.data.names import words
from mapperlab.core.data.profile import Profile
from mapperlab.core.data.table import Table, plain_names

_LARGEST_CODE = 10
# A class that a row has of itself, unlike one that says how it was collected.
OWN_CLASS_WORD = re.compile(
    r"target|class|label|group|cluster|category|type|outcome|diagnosis|status|species|digit"
)
CLASS_WORD = re.compile(
    rf"{OWN_CLASS_WORD.pattern}|batch|fold|\w*code|nr|site|plate|inst|institution"
)


def find_codes(table: Table, numbers: Mask) -> Mask:
    """Where most columns are small whole numbers, as in a survey, those are the measurements."""
    profile = table.profile
    classes = named(table, numbers & repeated_integers(profile), CLASS_WORD)
    small = small_integers(profile) & numbers & ~classes
    if {"x", "y"} <= {name.lower() for name in table.names}:
        # On a lattice, a coordinate takes a few whole values and is no code.
        small &= [name.lower() not in ("x", "y", "z") for name in table.names]
    # One flag alone is no survey.
    mostly_small = 2 * small.sum() > max((numbers & ~classes).sum(), 2)
    return classes | (_unnamed_class(table, small) if mostly_small else small)


def repeated_integers(profile: Profile) -> Mask:
    return np.asarray(profile.whole & (profile.sampled >= 2 * profile.distinct))


def small_integers(profile: Profile) -> Mask:
    """Binary columns and those of a few small whole numbers, each of which comes up repeatedly."""
    small = (profile.low >= -_LARGEST_CODE) & (profile.high <= _LARGEST_CODE)
    few = (small & (profile.distinct <= _LARGEST_CODE + 1)) | (profile.distinct == 2)
    return np.asarray(few & repeated_integers(profile))


def _unnamed_class(table: Table, small: Mask) -> Mask:
    """A file without a header ends in its class, which has far fewer values than any score."""
    found, last = np.zeros_like(small), len(small) - 1
    others = table.profile.distinct[:last][small[:last]]
    if len(others) and [table.names[last]] == plain_names([last]):
        found[last] = small[last] and 2 * table.profile.distinct[last] <= others.min()
    return found


def named(table: Table, among: Mask, pattern: re.Pattern[str]) -> Mask:
    """The columns of `among` whose last word matches."""
    found = np.zeros_like(among)
    for position in np.flatnonzero(among).tolist():
        found[position] = any(map(pattern.fullmatch, words(table.names[position])[-1:]))
    return found
