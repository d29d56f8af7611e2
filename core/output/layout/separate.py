"""Move nodes until no two overlap."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.output.layout.stress import Places

_ROUNDS = 30
_CROWDED = 0.6  # pixels of overlap left for each node
_GROWTH = 1.04


def separated(places: Places, radii: Floats, pinned: bool = False) -> Places:
    """Push neighbours apart, and grow a crowded picture. If `pinned`, move only up and down."""
    x, y = places.real.copy(), places.imag.copy()
    buckets = np.empty(1 << (4 * len(x)).bit_length(), np.int64)
    grid = (buckets, np.empty(len(x), np.int64), 2 * radii.max())
    sideways = 0.0 if pinned else 1.0
    for number in range(_ROUNDS):
        overlap = _sweep(x, y, radii + 0.5, *grid, sideways, False)
        if overlap < 0.5:
            break
        if number >= 6 and overlap > _CROWDED * len(x):
            x *= _GROWTH**sideways
            y *= _GROWTH
    _sweep(x, y, radii, *grid, sideways, True)
    return x + 1j * y


@bare_kernel
def _sweep(
    x: Floats,
    y: Floats,
    radii: Floats,
    buckets: Counts,
    chain: Counts,
    side: float,
    sideways: float,
    final: bool,
) -> float:
    """Enter the nodes into a hashed grid one by one, each meeting those entered before it.

    Two that overlap share the move apart. In the `final` sweep the newcomer alone moves, along a
    spiral to the first free spot, so that no overlap is left. Returns the overlap that was met.
    """
    mask = len(buckets) - 1
    for bucket in range(len(buckets)):
        buckets[bucket] = -1
    overlap = 0.0
    for node in range(len(x)):
        home_x, home_y, tries = x[node], y[node], 0.0
        while True:
            column, row = int(x[node] // side), int(y[node] // side)
            before = overlap
            for near in range(9):
                other = buckets[((column + near // 3 - 1) * 7919 + row + near % 3 - 1) & mask]
                while other >= 0:
                    dx, dy = x[node] - x[other], y[node] - y[other] + 1e-6
                    apart = np.sqrt(dx * dx + dy * dy)
                    depth = radii[node] + radii[other] - apart
                    if depth > 1e-3:
                        overlap += depth
                        if not final:
                            share = 0.6 * depth / apart
                            x[node] += share * dx * sideways
                            x[other] -= share * dx * sideways
                            y[node] += share * dy
                            y[other] -= share * dy
                    other = chain[other]
            if not final or overlap == before:
                break
            tries += 1
            reach = radii[node] * (0.4 * np.sqrt(tries) if sideways else 0.2 * tries)
            # Ever longer strides, or a node in a crowd would try a spot for each of the others.
            reach *= 1 + tries / 40
            x[node] = home_x + reach * np.cos(2.4 * tries) * sideways
            y[node] = home_y + reach * np.sin(2.4 * tries)
        bucket = (column * 7919 + row) & mask
        chain[node] = buckets[bucket]
        buckets[bucket] = node
    return overlap
