"""One number for each group of rows."""

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import Aggregate


def aggregate_groups(values: Floats, groups: Groups, aggregate: Aggregate = "mean") -> Floats:
    """Missing values are left out; a group with no other value gets NaN."""
    held = values.take(groups.members)
    missing = np.isnan(held)
    offsets = groups.offsets
    if missing.any():
        offsets = offsets - np.searchsorted(np.flatnonzero(missing), offsets)
        held = held[~missing]
    sizes = np.diff(offsets)
    filled = sizes > 0
    starts, sizes = offsets[:-1][filled], sizes[filled]
    result = np.full(groups.group_count, np.nan)
    if not len(starts):
        return result
    match aggregate:
        case "min":
            result[filled] = np.minimum.reduceat(held, starts)
        case "max":
            result[filled] = np.maximum.reduceat(held, starts)
        case "median":
            for part in np.split(held, starts[1:]):
                part.sort()
            result[filled] = (held[starts + (sizes - 1) // 2] + held[starts + sizes // 2]) / 2
        case "mean":
            result[filled] = np.add.reduceat(held, starts) / sizes
        case "std":
            deviations = held - np.repeat(np.add.reduceat(held, starts) / sizes, sizes)
            result[filled] = np.sqrt(np.add.reduceat(deviations**2, starts) / sizes)
    return result
