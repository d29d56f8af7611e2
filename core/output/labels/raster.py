"""The drawn graph on a grid of cells, on which outlines are traced and labels find room."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.lazy import cached_property

# How far from a node's rim a cell still knows that node, in pixels.
REACH = 24.0
_FINEST_CELL, _MOST_CELLS = 2.0, 700
_MOST_EDGES = 20_000


@dataclass(frozen=True, eq=False)
class Raster:
    """Covers the rectangle from `low` to `high`. Arrays of cells are indexed by x, then y."""

    places: Floats
    radii: Floats
    edges: Indices
    low: Floats
    high: Floats

    @cached_property
    def cell(self) -> float:
        return max(_FINEST_CELL, float((self.high - self.low).max()) / _MOST_CELLS)

    @cached_property
    def axes(self) -> list[Floats]:
        """The x of each column of cells, and the y of each row."""
        ends = zip(self.low, self.high + self.cell, strict=True)
        return [np.arange(low, high, self.cell) for low, high in ends]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.axes[0]), len(self.axes[1])

    def cells(self, points: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        at = np.rint((points - self.low) / self.cell).astype(np.intp)
        across, down = at.clip(0, np.subtract(self.shape, 1)).T
        return across, down

    @cached_property
    def nearest(self) -> tuple[Indices, Floats]:
        """For each cell the nearest node, and the distance to its rim, which is negative inside."""
        nodes, gaps = np.zeros(self.shape, np.int32), np.full(self.shape, np.inf)
        reach = self.radii[:, np.newaxis] + REACH
        corners = np.c_[*self.cells(self.places - reach), *self.cells(self.places + reach)]
        for node, (left, top, right, bottom) in enumerate(corners.tolist()):
            window, (x, y) = np.s_[left : right + 1, top : bottom + 1], self.places[node]
            gap = np.hypot.outer(self.axes[0][window[0]] - x, self.axes[1][window[1]] - y)
            gap -= self.radii[node]
            nodes[window][gap < gaps[window]] = node
            np.minimum(gaps[window], gap, out=gaps[window])
        return nodes, gaps

    def crossed(self, segments: Floats) -> Mask:
        """The cells on some segments, which are (count, 2, 2). Of very many, a sample will do."""
        segments = segments[:: len(segments) // _MOST_EDGES + 1]
        starts, steps = segments[:, 0], segments[:, 1] - segments[:, 0]
        counts = (np.hypot(*steps.T) / self.cell).astype(np.intp) + 2
        owners = np.repeat(np.arange(len(segments)), counts)
        along = (np.arange(len(owners)) - (counts.cumsum() - counts)[owners]) / (counts - 1)[owners]
        marked = np.zeros(self.shape, np.bool_)
        marked[self.cells(starts[owners] + along[:, np.newaxis] * steps[owners])] = True
        return marked
