"""The small changes of rows and settings that a real feature survives."""

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import MAX_INTERVALS, GraphSettings

RESAMPLED_SHARE = 0.8
INTERVALS_STEP = 0.15
OVERLAP_STEP = 0.05
# In many dimensions a few percent of the radius change a row's neighbours as much.
RADIUS_STEP, RADIUS_STEP_IN_MANY_DIMENSIONS = 0.15, 0.04
# Unrelated irrationals: for the count, the overlap and the radius, and for a second lens.
_STRIDES = np.array([(1 + 5**0.5) / 2, 2**0.5, 3**0.5, 11**0.5, 13**0.5])


def resample(count: int, rng: np.random.Generator) -> Indices:
    """Most of `count` numbers, ascending."""
    return sample(count, max(round(RESAMPLED_SHARE * count), 1), rng)


def nearby_settings(
    settings: GraphSettings, radius_step: float, seed: int, number: int
) -> GraphSettings:
    """One of a random sequence that spreads evenly, so that a few dozen leave no corner out."""
    shifts = 2 * ((np.random.default_rng(seed).random(len(_STRIDES)) + number * _STRIDES) % 1) - 1
    changes: dict[str, object] = {}
    for name in ("radius", "ball_radius"):
        if radius := getattr(settings, name):
            changes[name] = radius * (1 + radius_step * shifts[2])
    if settings.intervals:
        counts = np.array(settings.intervals)
        reach = np.maximum(np.round(INTERVALS_STEP * counts), 1)
        moves = np.round((reach + 0.5) * shifts[0::3][: len(counts)]).astype(int)
        changes["intervals"] = (counts + moves).clip(1, MAX_INTERVALS)
    if settings.overlap:
        overlaps = np.array(settings.overlap)
        # Never as far as no overlap, or as a whole one: those are different in kind.
        reach = np.minimum(np.minimum(overlaps, 1 - overlaps) / 2, OVERLAP_STEP)
        changes["overlap"] = overlaps + reach * shifts[1::3][: len(overlaps)]
    return settings.replace(**changes)
