"""Squaring very large or very small values without overflow or underflow."""

import math

from mapperlab.core.base.arrays import Floats


def unit_of(values: Floats) -> float:
    """A power of two near the largest value: dividing by it is exact, and makes squares safe."""
    return math.ldexp(1, math.frexp(max(values.max(), -values.min()) or 1)[1] - 1)


def can_square(sum_of_squares: float) -> bool:
    return bool(1e-200 < sum_of_squares < 1e200)
