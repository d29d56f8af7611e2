"""Chosen values go into addresses and captions, so they keep only a few digits."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

_UP = Context(prec=3, rounding=ROUND_CEILING)
_DOWN = Context(prec=3, rounding=ROUND_FLOOR)


def round_up(value: float) -> float:
    """Never below `value`, so rows exactly that far apart stay within the rounded radius."""
    return float(_UP.create_decimal(repr(float(value))))


def round_down(value: float) -> float:
    return float(_DOWN.create_decimal(repr(float(value))))
