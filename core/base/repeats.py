"""Rows of an array that repeat an earlier one."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices


def distinct_rows(values: Floats) -> Indices:
    """The first of each set of equal rows, in ascending order."""
    firsts: dict[bytes, int] = {}
    # Adding 0 gives -0.0 the bytes of 0.0. On wide rows, hashing is quicker than NumPy's sort.
    for number, row in enumerate(values + 0.0):
        firsts.setdefault(row.tobytes(), number)
    return np.fromiter(firsts.values(), np.int32)
