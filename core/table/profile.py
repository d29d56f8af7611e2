"""A quick look at every column at once, from which defaults are chosen."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.arrays import Counts, Floats, Mask

SAMPLE_ROWS = 2048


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


def sample_rows(values: Floats, count: int = SAMPLE_ROWS) -> Floats:
    """A fixed random sample: a stride would fall in step with a table that repeats."""
    if len(values) <= count:
        return values
    return values[np.sort(np.random.default_rng(0).choice(len(values), count, replace=False))]


def profile_columns(values: Floats) -> Profile:
    sample = np.sort(sample_rows(values), axis=0)
    present = ~np.isnan(sample)
    sampled = present.sum(axis=0)
    with np.errstate(all="ignore"):
        mean = sample.sum(axis=0, where=present) / sampled
        spread = np.sqrt(np.square(sample - mean).sum(axis=0, where=present) / sampled)
    return Profile(
        missing=np.isnan(values).sum(axis=0),
        low=np.fmin.reduce(values, axis=0, initial=np.nan),
        high=np.fmax.reduce(values, axis=0, initial=np.nan),
        mean=mean,
        spread=spread,
        whole=np.all(sample == np.rint(sample), axis=0, where=present),
        distinct=(sample[1:] > sample[:-1]).sum(axis=0) + (sampled > 0),
        sampled=sampled,
    )
