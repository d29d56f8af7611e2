"""Noticing that an array has changed, in one pass and without a copy."""

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.kernel import bare_kernel, read_only

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def checksum(values: Floats) -> int:
    return int(_mixed_sum(read_only(values.ravel("K").view(np.uint64))))


@bare_kernel
def _mixed_sum(words: NDArray[np.uint64]) -> np.uint64:
    """Each word is mixed with its position, so that a shuffle changes the sum too."""
    total = position = np.uint64(0)
    for at in range(len(words)):
        position += _ODD
        word = words[at] + position
        word = (word ^ word >> _HALF) * _ODD
        total += word ^ word >> _HALF
    return total
