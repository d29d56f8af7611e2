"""A union-find for kernels: an array of each element's parent, with minus its size at a root."""

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.kernel import as_int64, inlined


@inlined
def find(parents: Indices, element: int) -> int:
    at = np.uint32(element)
    while parents[at] >= 0:
        parent = np.uint32(parents[at])
        if parents[parent] < 0:
            return as_int64(parent)
        parents[at] = parents[parent]
        at = np.uint32(parents[parent])
    return as_int64(at)


@inlined
def unite(parents: Indices, a: int, b: int) -> None:
    a, b = find(parents, a), find(parents, b)
    if a != b:
        if parents[a] > parents[b]:
            a, b = b, a
        parents[a] += parents[b]
        parents[b] = a
