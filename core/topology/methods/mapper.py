"""Mapper: a node for each cluster of each cell."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.cells import cluster_cells
from mapperlab.core.topology.clusters.noise import with_noise
from mapperlab.core.topology.covers.cells import cover_cells, most_cells_met
from mapperlab.core.topology.covers.registry import cover_intervals, cover_of, is_listed
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.nerve import MAX_EDGES, joined_pairs, nerve_graph
from mapperlab.core.topology.simplicial.overlaps import find_overlaps

# The pairs of cells that may share rows: enough for 50 × 50 intervals at 90%, or for any number
# at 80%, where there are 40 for each cell.
ALLOWED_PAIRS, _PAIRS_PER_CELL = 400_000, 50


def mapper_graph(points: Points, lens: Floats, settings: GraphSettings, *_: object) -> Graph:
    cells = mapper_cells(points, lens, settings)
    return mapper_nerve(points, cells, *cluster_cells(points, cells, settings), settings)


def mapper_cells(points: Points, lens: Floats, settings: GraphSettings) -> Groups:
    """Cells that share a row make an edge, so too many are refused before any is clustered."""
    if cells_of := cover_of(settings).cells:
        return cells_of(points, settings)
    intervals = cover_intervals(lens, settings)
    cells = cover_cells(lens, intervals)
    filled = int(np.count_nonzero(cells.sizes))
    most = min(max(_PAIRS_PER_CELL * filled, ALLOWED_PAIRS), MAX_EDGES)
    if filled**2 <= 2 * most or filled * (most_cells_met(intervals) - 1) <= 2 * most:
        return cells
    overlaps = find_overlaps([cells.without_empty()[0]], len(lens), fewest=2)
    if joined_pairs(overlaps, filled, 1, most) is None:
        raise LimitError(
            f"The {filled:,} cells overlap so much that more than {most:,} pairs of them share "
            "rows. Lower overlap or intervals."
        )
    return cells


def mapper_nerve(
    points: Points, cells: Groups, clusters: Groups, origins: Indices, settings: GraphSettings
) -> Graph:
    """A point in no cluster is noise if some cell holds it, and else outside the cover."""
    unplaced = np.full(len(points), Fate.NOISE, np.uint8)
    if settings.lens_min or settings.lens_max or is_listed(settings):
        unplaced[:] = Fate.OUTSIDE_THE_COVER
        unplaced[cells.members] = Fate.NOISE
    if settings.keep_noise:
        clusters = with_noise(points, cells, clusters)
    return nerve_graph(points, clusters, origins, unplaced, settings, "Lower overlap or intervals.")
