"""The radii worth trying. Steps are measured in neighbours, so no unit or dimension matters."""

from math import ceil, log
from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.analysis.defaults.sample import extent, sample_size
from mapperlab.core.analysis.perturbations import RADIUS_STEP, RADIUS_STEP_IN_MANY_DIMENSIONS
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.metrics import COSINE
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block

_QUERIES = 100
# The sparser rows decide whether a graph holds together; the sparsest may be outliers.
_SPARSE = 0.75
_NEIGHBOUR_STEP = 1.25
_GAP_STEP = 1.2
_MOST_STEPS_IN_A_GAP = 8
_STRANDS, MANY_DIMENSIONS = 1.6, 4
_FEWEST_NEIGHBOURS = 15
_LARGE_CELL = 48
# The cells of an ordinary cover already cut off about a third of the neighbours.
_USUAL_LOSS = 1.5


class RadiusGrid(NamedTuple):
    """Ascending radii, and the neighbours that a sparse row has within each.

    With `enough` neighbours, chance seldom leaves a gap. `strands` are rows along curves.
    """

    radii: list[float]
    neighbours: list[float]
    enough: float
    strands: bool
    many_dimensions: bool

    @property
    def radius_step(self) -> float:
        return RADIUS_STEP_IN_MANY_DIMENSIONS if self.many_dimensions else RADIUS_STEP


def radius_grid(points: Points, fewest: float) -> RadiusGrid:
    """From the radius that holds `fewest` neighbours to the one that holds all rows."""
    everyone = points.numbers
    distances = np.sort(distance_block(points, sample(len(points), _QUERIES), everyone), axis=1)
    reach = np.sort(distances, axis=0)[int(_SPARSE * (len(distances) - 1))]
    ranks = np.arange(len(reach))
    steps = max(ceil(log(len(reach) / fewest, _NEIGHBOUR_STEP)), 0)
    coarse = np.interp(fewest * _NEIGHBOUR_STEP ** np.arange(steps + 1), ranks, reach)
    radii = sorted({round_up(radius) for radius in _with_gaps_filled(coarse[coarse > 0])})
    radii = radii or [round_up(extent(points) / 2)]
    neighbours = np.interp(radii, reach, ranks).tolist()
    # The more rows, the wider the widest gap among them.
    enough = max(2.55 * len(points) ** (1 / 3), _FEWEST_NEIGHBOURS)
    strands = 0 < _dimension(points, reach, 6) < _STRANDS
    many_dimensions = _dimension(points, reach, 4) > MANY_DIMENSIONS
    return RadiusGrid(radii, neighbours, enough, strands, many_dimensions)


def sample_grid(points: Points) -> RadiusGrid:
    return radius_grid(points.subset(sample(len(points), sample_size(points))), 2)


def within_cells(grid: RadiusGrid, points: Points, cells: Groups) -> RadiusGrid:
    """The grid for a cover so fine that most of a row's neighbours lie outside its cell."""
    counts, sizes, owners = [], cells.sizes, cells.owners
    for entry in sample(len(owners), _QUERIES):
        row, cell = cells.members[entry : entry + 1], cells.group(owners[entry])
        near = np.sort(distance_block(points, row, cell)[0]).searchsorted(grid.radii, "right")
        # A small cell can hold no more than it has.
        counts.append(near * max(_LARGE_CELL / sizes[owners[entry]], 1))
    if not counts:
        return grid
    inside = _USUAL_LOSS * np.quantile(counts, 1 - _SPARSE, axis=0)
    return grid._replace(neighbours=np.minimum(grid.neighbours, inside).tolist())


def _with_gaps_filled(coarse: Floats) -> list[float]:
    """Across a gap in the data the neighbours stay the same, so add geometric steps there."""
    radii: list[float] = coarse[:1].tolist()
    for high in coarse[1:].tolist():
        low = radii[-1]
        count = min(ceil(log(high / low, _GAP_STEP) - 0.25), _MOST_STEPS_IN_A_GAP)
        radii += [low * (high / low) ** (step / count) for step in range(1, count)] + [high]
    return radii


def _dimension(points: Points, reach: Floats, rank: int) -> float:
    """In d dimensions, four times the neighbours lie within 4^(1/d) times the distance.

    It is 0 where the rows are too few, or too many of them equal, to tell.
    """
    if len(reach) <= 4 * rank or reach[rank] <= 0:
        return 0.0
    squared = points.metric.formula == COSINE  # It grows as the square of a small angle.
    return (1 + squared) * log(4) / max(log(reach[4 * rank] / reach[rank]), 1e-9)
