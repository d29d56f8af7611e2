"""Arrange the components' boxes so that none overlap. Sizes and centres are complex numbers."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.output.layout.stress import Places

_SPREAD = 0.3
_WIDENING = 2.0
_WIDEST = 6.0


def packed(sizes: Places, large: Mask, wanted: Places, aspect: float) -> Places:
    """Centres for all boxes. The `large` keep their `wanted` arrangement, which has unit spread."""
    areas = sizes.real * sizes.imag
    centres, above = np.zeros(len(sizes), complex), (0j, 0j)
    if large.any():
        # The more area the rows of small boxes take, the wider and lower the rest should be.
        shape = aspect * areas.sum() / areas[large].sum()
        wanted = wanted[large] * _SPREAD * np.sqrt(areas[large].sum())
        centres[large] = _gathered(sizes[large], wanted, min(shape, _WIDEST))
        above = _bounds(centres[large], sizes[large])
    if not large.all():
        centres[~large] = _shelved(sizes[~large], above, aspect)
    return centres


def _gathered(sizes: Places, wanted: Places, shape: float) -> Places:
    """Part each two boxes along the axis on which they already lie most apart, in that order.

    No box changes sides as the sizes change, so a slider moves them smoothly.
    """
    apart, reach = wanted[:, None] - wanted, (sizes[:, None] + sizes) / 2
    abreast = abs(apart.real) / reach.real * shape**_WIDENING >= abs(apart.imag) / reach.imag
    across = _spaced(wanted.real, np.where(abreast, reach.real, -np.inf))
    down = _spaced(wanted.imag, np.where(abreast, -np.inf, reach.imag))
    return across + 1j * down


def _spaced(wanted: Floats, gaps: Floats) -> Floats:
    """Places in the wanted order, `gaps` apart: halfway between pushing all up and all down."""
    order = np.argsort(wanted, kind="stable")
    places = np.zeros(len(wanted))
    for sign, queue in ((1, order), (-1, order[::-1])):
        pushed = sign * wanted
        for rank, box in enumerate(queue[1:], start=1):
            before = queue[:rank]
            pushed[box] = max(pushed[box], (pushed[before] + gaps[box, before]).max())
        places += sign * pushed / 2
    return places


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
