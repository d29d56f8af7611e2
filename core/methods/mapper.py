"""Mapper: a node for each cluster of each cell."""

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.clusters.cells import cluster_cells
from mapperlab.core.cover import cover_cells, cover_intervals
from mapperlab.core.graph import Fate, Graph
from mapperlab.core.groups import Groups
from mapperlab.core.nerve.assemble import nerve_graph
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings


def mapper_graph(points: Points, lens: Floats, settings: Settings) -> Graph:
    cells = cover_cells(lens, cover_intervals(lens, settings))
    return mapper_nerve(points, cells, *cluster_cells(points, cells, settings), settings)


def mapper_nerve(
    points: Points, cells: Groups, clusters: Groups, origins: Indices, settings: Settings
) -> Graph:
    """A point in no cluster is noise if some cell holds it, and else outside the cover."""
    unplaced = np.full(len(points), Fate.NOISE, np.uint8)
    if settings.lens_min or settings.lens_max or not isinstance(settings.cover, str):
        unplaced[:] = Fate.OUTSIDE_THE_COVER
        unplaced[cells.members] = Fate.NOISE
    return nerve_graph(points, clusters, origins, unplaced, settings)
