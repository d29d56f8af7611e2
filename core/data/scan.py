"""One pass over a caller's array: whether all its values are usable, and a checksum of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.kernel import bare_kernel, read_only
from mapperlab.core.base.parallel.threads import Threads, task_count

_WORDS_PER_TASK = 2_000_000
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)
_WITHOUT_SIGN = np.uint64(2**63 - 1)


class Scan(NamedTuple):
    """`largest` is the greatest magnitude, and NaN if there is a blank."""

    checksum: int
    largest: float


def scan(values: Floats) -> Scan:
    words = read_only(values.ravel("K").view(np.uint64))
    step = len(words) // task_count(len(words), _WORDS_PER_TASK) + 1
    parts = [words[start : start + step] for start in range(0, len(words) or 1, step)]
    # On threads, because sending the array to a cluster would take longer than the pass itself.
    results = Threads().map(_sum_and_magnitude, parts, lambda _: None)
    sums, magnitudes = zip(*results, strict=True)
    return Scan(hash(sums), float(np.uint64(max(magnitudes)).view(np.float64)))


@bare_kernel
def _sum_and_magnitude(words: NDArray[np.uint64]) -> tuple[np.uint64, np.uint64]:
    """Each word is mixed with its position, so that a shuffle changes the sum too.

    Without their signs, doubles are in the order of their bits, with NaN after infinity.
    """
    total = position = largest = np.uint64(0)
    for at in range(len(words)):
        position += _ODD
        mixed = words[at] ^ position
        total += (mixed & _LOW_HALF) * (mixed >> _HALF) + mixed
        largest = max(largest, words[at] & _WITHOUT_SIGN)
    return total, largest
