"""Places for labels: never on each other, off the nodes where there is room, and near their own."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.output.labels.raster import Raster

# Costs are in pixels of leader line: a label goes this much further to keep off edges, or off the
# inside of outlines. Any place that is clear of the nodes is cheaper than one that is not.
_CLUTTER, _ON_NODES = 300.0, 1e9
_STRIDE = 2  # Cells between the places that are tried.
_SHORTLIST = 400


class Target(NamedTuple):
    """The discs to which a label may point, each with what choosing it costs."""

    centres: Floats
    radii: Floats
    costs: Floats


class Place(NamedTuple):
    """The `leader` line runs from the edge of the label's box to its target."""

    centre: Floats
    leader: Floats


class Placer:
    """Places labels one after another, each at its cheapest place within `room`."""

    def __init__(self, raster: Raster, room: Floats, outlined: Mask, clearance: float) -> None:
        self._raster, self._room, self._clearance = raster, room, clearance
        on_edges = raster.crossed(raster.places[raster.edges])
        on_nodes = raster.nearest[1] < clearance
        self._costs = _summed(_ON_NODES * on_nodes + _CLUTTER * outlined + _CLUTTER * on_edges)
        self._boxes = np.empty((0, 2, 2))
        self._leaders = np.empty((0, 2, 2))

    def place(self, size: Floats, target: Target) -> Place | None:
        """None if the labels that are already there leave no room."""
        raster, half = self._raster, size / 2
        width, height = np.ceil(size / raster.cell).astype(int)
        sums = self._costs
        columns = sums[width::_STRIDE] - sums[:-width:_STRIDE]
        costs = (columns[:, height::_STRIDE] - columns[:, :-height:_STRIDE]) / (width * height)
        xs, ys = (raster.axes[n][::_STRIDE][: costs.shape[n]] + half[n] for n in range(2))

        def within(low: Floats, high: Floats) -> Mask:
            return np.outer((low[0] < xs) & (xs < high[0]), (low[1] < ys) & (ys < high[1]))

        is_free = within(self._room[0] + half, self._room[1] - half)
        for low, high in self._boxes:
            is_free &= ~within(low - half - self._clearance, high + half + self._clearance)
        across, down = is_free.nonzero()
        if not len(across):
            return None
        # From each column and row of boxes to each target, and then from each box.
        dx, dy = (
            np.maximum(np.abs(at - target.centres[:, [n]]) - half[n], 0).astype(np.float32) ** 2
            for n, at in enumerate((xs, ys))
        )
        reaches = np.sqrt(dx[:, :, np.newaxis] + dy[:, np.newaxis])
        reaches += (target.costs - target.radii)[:, np.newaxis, np.newaxis]
        costs = (costs + reaches.min(axis=0))[across, down]
        best = np.argpartition(costs, min(_SHORTLIST, len(costs)) - 1)[:_SHORTLIST]
        across, down, costs = across[best], down[best], costs[best]

        centres, aims = np.c_[xs[across], ys[down]], reaches[:, across, down].argmin(axis=0)
        boxes = np.stack([centres - half, centres + half], axis=1)
        leaders = _leaders(boxes, target.centres[aims], target.radii[aims])
        crossings = _meet(leaders, self._boxes).sum(axis=1) + _meet(self._leaders, boxes).sum(
            axis=0
        )
        # Of places that are otherwise alike, the one squarely beside its target.
        costs += np.hypot(*(centres - target.centres[aims]).T) / 20 + _CLUTTER * crossings
        at = costs.argmin()
        self._boxes = np.r_[self._boxes, boxes[[at]]]
        self._leaders = np.r_[self._leaders, leaders[[at]]]
        return Place(centres[at], leaders[at])


def _summed(values: Floats) -> Floats:
    """A summed-area table, which gives the sum over any box from its four corners."""
    return np.pad(values.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))


def _leaders(boxes: Floats, centres: Floats, radii: Floats) -> Floats:
    starts = centres.clip(boxes[:, 0], boxes[:, 1])
    steps = centres - starts
    lengths = np.maximum(np.hypot(*steps.T), 1e-9)
    ends = starts + steps * np.maximum(1 - radii / lengths, 0)[:, np.newaxis]
    return np.stack([starts, ends], axis=1)


def _meet(segments: Floats, boxes: Floats) -> Mask:
    """Segments by boxes: whether the one passes through the other (the slab test)."""
    starts = segments[:, np.newaxis, np.newaxis, 0]
    steps = segments[:, np.newaxis, np.newaxis, 1] - starts
    times = (boxes - starts) / np.where(steps == 0, 1e-9, steps)
    enters, leaves = times.min(axis=2).max(axis=2), times.max(axis=2).min(axis=2)
    return np.asarray(np.maximum(enters, 0) <= np.minimum(leaves, 1))
