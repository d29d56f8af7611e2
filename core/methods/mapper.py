"""Mapper: a node for each cluster of each cell."""

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.clusters.cells import cluster_cells
from mapperlab.core.cover import cover_cells, cover_intervals
from mapperlab.core.graph import Fate, Graph
from mapperlab.core.nerve.assemble import nerve_graph
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings


def mapper_graph(points: Points, lens: Floats, settings: Settings) -> Graph:
    cells = cover_cells(lens, cover_intervals(lens, settings))
    clusters, origins = cluster_cells(points, cells, settings)
    unplaced = np.full(len(points), Fate.NOISE, np.uint8)
    if settings.lens_min or settings.lens_max or not isinstance(settings.cover, str):
        unplaced[:] = Fate.OUTSIDE_THE_COVER
        unplaced[cells.members] = Fate.NOISE
    del cells
    return nerve_graph(points, clusters, origins, unplaced, settings)
