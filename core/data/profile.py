"""A quick look at every column at once, from which defaults are chosen."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.base import sampling
from mapperlab.core.base.arrays import Counts, Floats, Mask

SAMPLE_ROWS = 2048
_BLOCK_CELLS = 1 << 16


@dataclass(frozen=True)
class Profile:
    """One entry for each column. `missing`, `low` and `high` are exact; the rest, of a sample."""

    missing: Counts
    low: Floats
    high: Floats
    mean: Floats
    spread: Floats
    whole: Mask
    distinct: Counts
    sampled: Counts


def profile_columns(values: Floats) -> Profile:
    # A random sample, because a stride would fall in step with a table that repeats.
    is_long = len(values) > SAMPLE_ROWS
    sample = values[sampling.sample(len(values), SAMPLE_ROWS)] if is_long else values
    # In blocks that stay in the processor's cache, or a wide table would be copied several times.
    blocks = np.array_split(sample, 1 + sample.size // _BLOCK_CELLS, axis=1)
    return Profile(
        np.isnan(values).sum(axis=0),
        np.fmin.reduce(values, axis=0, initial=np.nan),
        np.fmax.reduce(values, axis=0, initial=np.nan),
        *map(np.concatenate, zip(*map(_describe, blocks), strict=True)),
    )


def _describe(sample: Floats) -> tuple[Floats, Floats, Mask, Counts, Counts]:
    """The fields of a profile from `mean` on."""
    sample = np.sort(sample, axis=0)
    present = ~np.isnan(sample)
    sampled = present.sum(axis=0)
    with np.errstate(all="ignore"):
        mean = sample.sum(axis=0, where=present) / sampled
        spread = np.sqrt(np.square(sample - mean).sum(axis=0, where=present) / sampled)
    whole = np.all(sample == np.rint(sample), axis=0, where=present)
    distinct = (sample[1:] > sample[:-1]).sum(axis=0) + (sampled > 0)
    return mean, spread, whole, distinct, sampled
