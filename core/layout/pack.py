"""Arrange the components' boxes so that none overlap. Sizes and centres are complex numbers."""

import numpy as np

from mapperlab.core.arrays import Floats, Mask
from mapperlab.core.layout.stress import Places

_SPREAD = 0.4
# How much staying near the wanted place counts, against keeping the picture small.
_LOYALTY = 0.6


def packed(sizes: Places, large: Mask, wanted: Places, aspect: float) -> Places:
    """Centres for all boxes. The `large` keep their `wanted` arrangement, which has unit spread."""
    areas = sizes.real * sizes.imag
    centres, above = np.zeros(len(sizes), complex), (0j, 0j)
    if large.any():
        shelves = areas[~large].sum() / np.sqrt(areas.sum() * aspect)
        wanted = wanted[large] * _SPREAD * np.sqrt(areas[large].sum())
        centres[large] = _gathered(sizes[large], wanted, shelves, aspect)
        above = _bounds(centres[large], sizes[large])
    if not large.all():
        centres[~large] = _shelved(sizes[~large], above, aspect)
    return centres


def _gathered(sizes: Places, wanted: Places, shelves: float, aspect: float) -> Places:
    """Each box in turn joins those before it, on the side that it wants, leaving the whole compact."""
    centres = np.zeros(len(sizes), complex)
    for number in range(1, len(sizes)):
        placed, size, goal = centres[:number], sizes[number], wanted[number] - wanted[0]
        reach = (sizes[:number] + size) / 2
        flush = (sizes[:number] - size) / 2
        marks = np.concatenate(
            [[goal], placed, *(placed + step for step in (reach, -reach, flush, -flush))]
        )
        spots = (marks.real + 1j * marks.imag[:, None]).ravel()
        gaps = spots[:, None] - placed
        clear = (abs(gaps.real) >= reach.real - 1e-6) | (abs(gaps.imag) >= reach.imag - 1e-6)
        spots = spots[clear.all(axis=1)]
        low, high = _bounds(placed, sizes[:number])
        right, left = spots.real + size.real / 2, spots.real - size.real / 2
        bottom, top = spots.imag + size.imag / 2, spots.imag - size.imag / 2
        width = np.maximum(right, high.real) - np.minimum(left, low.real)
        height = np.maximum(bottom, high.imag) - np.minimum(top, low.imag)
        cost = np.maximum(width, (height + shelves) * aspect) + _LOYALTY * abs(spots - goal)
        centres[number] = spots[cost.argmin()]
    return centres


def _shelved(sizes: Places, above: tuple[complex, complex], aspect: float) -> Places:
    """Centres for many small boxes, tallest first, in rows below the corners `above`."""
    low, high = above
    taken = high - low
    area = float((sizes.real * sizes.imag).sum()) * 1.1
    # The width at which the whole picture has the wanted aspect.
    half = aspect * taken.imag / 2
    width = max(half + np.sqrt(half**2 + aspect * area), taken.real, sizes.real.max())
    centres = np.zeros(len(sizes), complex)
    order = np.argsort(-sizes.imag, kind="stable")
    ends = np.cumsum(sizes.real[order])
    first, used, top = 0, 0.0, high.imag
    while first < len(order):
        last = max(int(ends.searchsorted(used + width, "right")), first + 1)
        shelf = order[first:last]
        left = (low.real + high.real - min(width, ends[-1])) / 2
        height = sizes.imag[shelf[0]]
        across = left + ends[first:last] - used - sizes.real[shelf] / 2
        centres[shelf] = across + 1j * (top + height / 2)
        first, used, top = last, ends[last - 1], top + height
    return centres


def stacked(centres: Places, sizes: Places) -> Floats:
    """Heights for boxes that keep their place across: each drops onto those before it."""
    lefts, rights = centres.real - sizes.real / 2, centres.real + sizes.real / 2
    marks = np.unique([lefts, rights])
    skyline = np.zeros(len(marks))
    heights = np.empty(len(sizes))
    spans = zip(marks.searchsorted(lefts), marks.searchsorted(rights), sizes.imag, strict=True)
    for number, (first, last, height) in enumerate(spans):
        top = skyline[first:last].max()
        heights[number] = top + height / 2
        skyline[first:last] = top + height
    return heights


def _bounds(centres: Places, sizes: Places) -> tuple[complex, complex]:
    """The top left and bottom right corners around some boxes."""
    low, high = centres - sizes / 2, centres + sizes / 2
    return complex(low.real.min(), low.imag.min()), complex(high.real.max(), high.imag.max())
