"""Which rows a camera shows inside an outline drawn on the screen."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel, read_only

# The screen is cut into horizontal bands, so that a row meets only the few sides beside it.
_BANDS = 256


def lasso(coordinates: Floats, camera: Floats, outline: Floats) -> Mask:
    """`camera` is (4, 4), from data to clip coordinates; `outline` has the (k, 2) corners."""
    inside = np.zeros(len(coordinates), np.bool_)
    bottom, top = outline[:, 1].min(), outline[:, 1].max()
    if top > bottom:
        sides = np.hstack([outline, np.roll(outline, 1, axis=0)]).astype(np.float64)
        per_unit = (_BANDS - 1) / (top - bottom)
        low, high = np.sort(((sides[:, 1::2] - bottom) * per_unit).astype(np.int64)).T
        bands = Groups.of([np.flatnonzero((low <= at) & (at <= high)) for at in range(_BANDS)])
        view = np.ascontiguousarray(camera[[0, 1, 3]], np.float64)
        axes = read_only(coordinates.T)
        _mark(axes, view, sides, *bands, float(bottom), float(per_unit), inside)
    return inside


@bare_kernel
def _mark(
    axes: Floats,
    view: Floats,
    sides: Floats,
    offsets: Counts,
    members: Indices,
    bottom: float,
    per_unit: float,
    inside: Mask,
) -> None:
    """By the even-odd rule. A row with no place fails every comparison."""
    for row in range(len(inside)):
        a, b, c = axes[0, row], axes[1, row], axes[2, row]
        depth = view[2, 0] * a + view[2, 1] * b + view[2, 2] * c + view[2, 3]
        x = (view[0, 0] * a + view[0, 1] * b + view[0, 2] * c + view[0, 3]) / depth
        y = (view[1, 0] * a + view[1, 1] * b + view[1, 2] * c + view[1, 3]) / depth
        band = (y - bottom) * per_unit
        if depth > 0 and 0 <= band < _BANDS:
            odd = False
            for entry in range(offsets[int(band)], offsets[int(band) + 1]):
                side = members[entry]
                x0, y0, x1, y1 = sides[side, 0], sides[side, 1], sides[side, 2], sides[side, 3]
                odd ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
            inside[row] = odd
