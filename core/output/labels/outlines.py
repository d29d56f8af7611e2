"""The outline of a set of nodes: round them and their edges, and round no other node."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.output.labels.raster import REACH, Raster

_SMOOTHING = 1.3  # in cells
_WIDEST_GAP = 3 * REACH


class Outline(NamedTuple):
    """`rings` are closed, and a hole's runs the other way. `inside` marks the raster's cells.

    `piece_of` says in which separate piece of the outline each node lies.
    """

    rings: list[Floats]
    inside: Mask
    piece_of: Indices


def outline(raster: Raster, members: Mask, margin: float) -> Outline:
    """`margin` is the distance from the nodes' rims. Gaps narrower than an edge are closed."""
    from contourpy import contour_generator
    from scipy import ndimage  # Slow to import, and many figures have no labels.

    segments = raster.places[raster.edges[members[raster.edges].all(axis=1)]]
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
    closing = min(float(np.median(lengths)) if len(lengths) else 0, _WIDEST_GAP) / 2
    reach = raster.radii.max() + margin + closing + 4 * raster.cell
    own = raster.places[members]
    across, down = raster.cells(np.array([own.min(axis=0) - reach, own.max(axis=0) + reach]))
    window = np.s_[across[0] : across[1] + 1, down[0] : down[1] + 1]

    nearest, gaps = raster.nearest[0][window], raster.nearest[1][window]
    drawn = raster.crossed(np.r_[segments, np.stack([own, own], axis=1)])[window]
    drawn |= members[nearest] & (gaps <= 0)
    # A morphological closing: grow by the margin and more, then shrink by the excess.
    grown = ndimage.distance_transform_edt(~drawn, raster.cell) <= margin + closing
    closed = ndimage.distance_transform_edt(grown, raster.cell) > closing
    closed &= members[nearest] | (gaps > margin)
    smooth = ndimage.gaussian_filter(closed.astype(np.float32), _SMOOTHING)
    smooth[[0, -1]] = smooth[:, [0, -1]] = 0
    xs, ys = (axis[part] for axis, part in zip(raster.axes, window, strict=True))
    rings = [np.asarray(ring)[::2] for ring in contour_generator(xs, ys, smooth.T).lines(0.5)]

    pieces = np.zeros(raster.shape, np.int32)
    pieces[window] = ndimage.label(closed)[0]
    return Outline(rings, pieces > 0, pieces[raster.cells(raster.places)])
