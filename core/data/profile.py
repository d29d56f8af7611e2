"""A quick look at every column at once, from which defaults are chosen."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mapperlab.core.base import sampling
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.data.sparse_values import Csr, SparseValues, Values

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


def profile_columns(values: Values) -> Profile:
    if isinstance(values, SparseValues):
        parts = _of_matrix(values.matrix), profile_columns(values.dense)
        return Profile(*map(values.in_order, *(vars(part).values() for part in parts)))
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


def _of_matrix(matrix: Csr) -> Profile:
    from mapperlab.core.data.sparse_loops import column_ranges, describe_columns

    sample = matrix[sampling.sample(matrix.shape[0], SAMPLE_ROWS)].tocsc()
    for start, stop in pairwise(sample.indptr.tolist()):
        sample.data[start:stop].sort()
    mean, spread, whole, distinct, sampled = found = np.empty((5, matrix.shape[1]))
    describe_columns(sample.data, sample.indptr, sample.shape[0], found)
    counts = distinct.astype(np.int64), sampled.astype(np.int64)
    return Profile(*column_ranges(matrix), mean, spread, whole > 0, *counts)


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
