"""New rows in a figure: a dot on each node, whose area is the count of those that fall in it."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export.legend import Section
from mapperlab.core.output.export.shapes import Disc, Layer

# No gradient or category has this colour.
DOT = "#e6007e"
# The largest dot's radius, as a share of the median node's.
_LARGEST = 0.7


def dot_radii(counts: Counts, radii: Floats) -> Floats:
    if len(counts) != len(radii):
        raise SettingError(
            f"These rows were placed on a graph of {len(counts):,} nodes, and this one has"
            f" {len(radii):,}. Place them again."
        )
    return np.asarray(_LARGEST * np.median(radii) * np.sqrt(counts / counts.max(initial=1)))


def placed_layer(counts: Counts | None, places: Floats, radii: Floats) -> Layer:
    if counts is None:
        return Layer("new-rows", [])
    dots = np.column_stack([places, dot_radii(counts, radii)])[counts > 0]
    return Layer("new-rows", [_dot(*dot) for dot in dots.tolist()])


def placed_key(counts: Counts | None, radii: Floats) -> list[Section]:
    if counts is None or not counts.any():
        return []
    sizes = dict(zip(counts.tolist(), dot_radii(counts, radii).tolist(), strict=True))
    shown = sorted({counts.max(), counts[counts > 0].min()}, reverse=True)
    return [Section("New rows in a node", "", [(f"{n:,}", _dot(0, 0, sizes[n])) for n in shown])]


def _dot(x: float, y: float, radius: float) -> Disc:
    return Disc(x, y, radius, ((DOT, 1.0),), "#ffffff", min(1.2, radius / 2))
