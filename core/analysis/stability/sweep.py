"""The graph's shape over a grid of settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from mapperlab.core.analysis.stability.axes import Axes
from mapperlab.core.analysis.stability.flares import find_flares
from mapperlab.core.analysis.stability.radii import Sparse, labels_by_radius, sparse_radius
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.parallel.job import in_rounds, inner_job
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.cells import gather_clusters
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.lasting import reported_homology
from mapperlab.core.topology.methods.mapper import mapper_cells, mapper_nerve
from mapperlab.core.topology.methods.registry import build_graph, method_of
from mapperlab.core.topology.methods.repeated import for_many_graphs
from mapperlab.core.topology.small_nodes import without_small_nodes

# Counts by the names in `MEASURES`, or under "refused" why there is no graph.
Cell: TypeAlias = dict[str, Any]
MEASURES = ("nodes", "edges", "components", "loops", "flares", "rows")
# In a larger table, placing the noise would take most of the time.
_MOST_ROWS_TO_KEEP_NOISE = 20_000


@dataclass(frozen=True)
class Sweep:
    """What is not on an axis is as in `settings`, which are resolved."""

    points: Points
    lens: Floats
    settings: Settings
    axes: Axes

    def at(self, count: int | None, value: float) -> Settings:
        """A count stands for both lenses, and so does an overlap."""
        changes: dict[str, object] = {self.axes.across: value}
        if self.axes.across == "overlap":
            changes["overlap"] = (value,) * max(self.lens.shape[1], 1)
        if count is not None:
            changes["intervals"] = (count,) * max(self.lens.shape[1], 1)
        return self.settings.updated(changes)


def sweep_cells(sweep: Sweep) -> Iterator[tuple[int, int, Cell]]:
    """Each cell with its row and column, as they become known."""
    counts, values = sweep.axes.counts, sweep.axes.values
    sweep = replace(sweep, points=for_many_graphs(sweep.points, sweep.settings))
    # Placed noise changes no node or edge, unless they must have a size to be kept.
    is_sized = max(sweep.settings.min_size, sweep.settings.min_weight) > 1
    if len(sweep.points) > _MOST_ROWS_TO_KEEP_NOISE and not is_sized:
        sweep = replace(sweep, settings=sweep.settings.updated({"keep_noise": False}))
    if sweep.axes.across == "radius":
        shared = sweep, sparse_radius(sweep.points, values, sweep.settings, len(counts))
        for row, cells in enumerate(in_rounds(_shared_row, shared, counts, "Sweeping")):
            yield from ((row, column, cell) for column, cell in enumerate(cells))
        return
    places = [(row, column) for row in range(len(counts)) for column in range(len(values))]
    # Small balls are the slowest and say the least.
    places = places[::-1] if method_of(sweep.settings).nodes_are_balls else places
    for place, cell in zip(places, in_rounds(_lone_cell, sweep, places, "Sweeping"), strict=True):
        yield *place, cell


def outline(points: Points, graph: Graph) -> Cell:
    """The counts in the page's summary, and the flares in its list of features."""
    homology, loops = reported_homology(points, graph)
    flares = len(find_flares(graph, homology, loops))
    rows = graph.row_count - int(np.count_nonzero(graph.fates))
    counts = graph.node_count, len(graph.edges), graph.components, loops, flares, rows
    return dict(zip(MEASURES, counts, strict=True))


def _lone_cell(sweep: Sweep, place: tuple[int, int]) -> Cell:
    settings = sweep.at(sweep.axes.counts[place[0]], sweep.axes.values[place[1]])
    try:
        with inner_job():
            return outline(sweep.points, build_graph(sweep.points, sweep.lens, settings))
    except LimitError as error:
        return {"refused": str(error)}


def _shared_row(shared: tuple[Sweep, Sparse], count: int | None) -> Sequence[Cell]:
    sweep, sparse = shared
    points, radii = sweep.points, sweep.axes.values
    settings = sweep.at(count, radii[0])
    try:
        cover = mapper_cells(points, sweep.lens, settings)
    except LimitError as error:
        return [{"refused": str(error)}] * len(radii)
    cells: list[Cell] = []
    previous = None
    with inner_job():
        for labels in labels_by_radius(points, cover, radii, settings, sparse):
            if labels is previous:
                cells.append(cells[-1])
                continue
            previous = labels
            try:
                graph = mapper_nerve(points, cover, *gather_clusters(cover, labels), settings)
                cells.append(outline(points, without_small_nodes(graph)))
            except LimitError as error:
                cells.append({"refused": str(error)})
    return cells
