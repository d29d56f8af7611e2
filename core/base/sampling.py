"""Seeded samples, so that what is estimated from one is the same on every run."""

import numpy as np

from mapperlab.core.base.arrays import Indices


def sample(count: int, size: int, seed: int | np.random.Generator = 0) -> Indices:
    """`size` of the numbers below `count`, or all of them, in ascending order."""
    if count <= size:
        return np.arange(count, dtype=np.int32)
    return np.sort(np.random.default_rng(seed).choice(count, size, replace=False)).astype(np.int32)
