"""Sparse linear algebra modulo 2. A vector is the ascending list of its non-zero places."""

from math import inf

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.simplicial.overlaps import enlarged

_STEPS_BETWEEN_CHECKPOINTS = 10_000_000


class Span:
    """The span of the vectors added so far, as a basis in which no two end at the same place.

    Adding raises a `LimitError` once more than `most_steps` places have been handled in all.
    """

    def __init__(self, dimension: int, most_steps: float = inf) -> None:
        self._steps_left = most_steps
        self.rank = 0
        self._bounds = np.zeros((dimension, 2), np.int64)
        self._pool = np.zeros(0, np.int32)
        self._used = 0

    def add(self, vectors: Groups) -> Mask:
        """Add the vectors in order, and tell which of them made the span larger."""
        dimension = len(self._bounds)
        independent = np.zeros(vectors.group_count, np.bool_)
        work = np.empty((2, dimension), np.int32)
        done = 0
        while done < len(independent):
            checkpoint()
            if self._steps_left < 0:
                raise LimitError("The triangles are too tangled to count the loops between them.")
            if len(self._pool) < self._used + 2 * dimension:
                self._pool = enlarged(self._pool, self._used, 2 * self._used + 4 * dimension)
            done, self._used, steps = _eliminate(
                *vectors, done, self._bounds, self._pool, self._used, work, independent
            )
            self._steps_left -= steps
        self.rank += int(independent.sum())
        return independent

    def fingerprints(self) -> Counts:
        """A word for each place. Their XOR over a vector is 0 if the vector is in the span.

        For any other vector it is 0 with probability 2⁻⁶³.
        """
        words = np.random.default_rng(0).integers(2**63, size=len(self._bounds))
        _solve(self._bounds, self._pool, words)
        return words


@bare_kernel
def _eliminate(
    offsets: Counts,
    places: Indices,
    done: int,
    bounds: Counts,
    pool: Indices,
    used: int,
    work: Indices,
    independent: Mask,
) -> tuple[int, int, int]:
    steps = 0
    for vector in range(done, len(independent)):
        if used + len(bounds) > len(pool) or steps > _STEPS_BETWEEN_CHECKPOINTS:
            return vector, used, steps
        size = offsets[vector + 1] - offsets[vector]
        side = 0
        for at in range(size):
            work[0, at] = places[offsets[vector] + at]
        while size and bounds[work[side, size - 1], 1]:
            theirs, end = bounds[work[side, size - 1], 0], bounds[work[side, size - 1], 1]
            mine = merged = 0
            # Both end at the same place, so neither runs out before the other.
            while theirs < end:
                left, right = work[side, mine], pool[theirs]
                work[1 - side, merged] = left if left < right else right
                merged += left != right
                mine += left <= right
                theirs += right <= left
            steps += size + merged
            side, size = 1 - side, merged
        if size:
            independent[vector] = True
            bounds[work[side, size - 1], 0] = used
            bounds[work[side, size - 1], 1] = used + size
            for at in range(size):
                pool[used + at] = work[side, at]
            used += size
    return len(independent), used, steps


@bare_kernel
def _solve(bounds: Counts, pool: Indices, words: Counts) -> None:
    for place in range(len(words)):
        if bounds[place, 1]:
            words[place] = 0
            for at in range(bounds[place, 0], bounds[place, 1] - 1):
                words[place] ^= words[pool[at]]
