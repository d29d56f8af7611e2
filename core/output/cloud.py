"""The rows as a 3D cloud: where each lies, and which are drawn."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.analysis.stages import Key
from mapperlab.core.base.aggregates import aggregate_groups
from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.sampling import sample
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

# Plotly takes seconds to draw many more without a graphics card.
MAX_DRAWN = 10_000
_EMBEDDED = "Neighbour embedding: distances between groups mean little"


@dataclass(frozen=True, eq=False)
class Cloud:
    """`coordinates` has a line for each row of the table, NaN where the row has no place.

    `dated` are the axes that hold dates, as seconds. Axes that are not `measured` are not drawn.
    """

    coordinates: Floats
    titles: list[str]
    caption: str
    dated: tuple[int, ...] = ()
    measured: bool = True

    @cached_property
    def placed(self) -> Indices:
        return np.flatnonzero(np.isfinite(self.coordinates).all(axis=1)).astype(np.int32)

    @cached_property
    def sample(self) -> Indices:
        """The rows that are drawn whatever the graph."""
        return self.placed[sample(len(self.placed), MAX_DRAWN)]

    @cached_property
    def _sample_numbers(self) -> Indices:
        numbers = np.full(len(self.coordinates), -1, np.int32)
        numbers[self.sample] = np.arange(len(self.sample))
        return numbers

    def drawn_members(self, graph: Graph) -> tuple[Groups, Indices]:
        """Each node's drawn points, and the extra rows drawn for nodes that the sample missed.

        Points are numbered through the sample and then on through the extra rows.
        """
        nodes = graph.memberships
        numbers = self._sample_numbers.take(nodes.members)
        drawn = np.flatnonzero(numbers >= 0)
        firsts = nodes.offsets[:-1][np.diff(np.searchsorted(drawn, nodes.offsets)) == 0]
        firsts = firsts[firsts < len(numbers)]
        firsts = firsts[np.isfinite(self.coordinates[nodes.members[firsts]]).all(axis=1)]
        numbers[firsts] = len(self.sample) + np.arange(len(firsts))
        drawn = np.sort(np.concatenate([drawn, firsts]))
        return Groups(np.searchsorted(drawn, nodes.offsets), numbers[drawn]), nodes.members[firsts]

    def node_centres(self, graph: Graph) -> Floats:
        """A Vietoris–Rips vertex lies at its landmark, any other node at the mean of its rows."""
        if method_of(graph.settings).nodes_are_vertices:
            return self.coordinates[graph.origins]
        axes = self.coordinates.T
        return np.column_stack([aggregate_groups(axis, graph.memberships) for axis in axes])


def cloud_key(pipeline: Pipeline) -> Key:
    if pipeline.is_embedded:
        return pipeline.embedding_key
    return {"axes": pipeline.given.axes} if pipeline.given.axes else pipeline.points_key


def cloud_of(pipeline: Pipeline) -> Cloud:
    return pipeline.stages.hold("cloud", cloud_key(pipeline), lambda: _place(pipeline))


def drawn_members(pipeline: Pipeline) -> tuple[Groups, Indices]:
    key = [cloud_key(pipeline), pipeline.graph_key]
    return pipeline.stages.hold(
        "drawn", {"of": key}, lambda: cloud_of(pipeline).drawn_members(pipeline.graph)
    )


def _place(pipeline: Pipeline) -> Cloud:
    if pipeline.is_embedded:
        coordinates = pipeline.by_row(pipeline.embedding.coordinates())
        return Cloud(coordinates, ["", "", ""], _EMBEDDED, measured=False)
    axes = pipeline.given.axes
    if not axes:
        projection = pipeline.projection
        coordinates = pipeline.by_row(projection.coordinates)
        return Cloud(coordinates, list(projection.titles), projection.caption)
    coordinates = np.zeros((pipeline.table.row_count, 3))
    for axis, name in enumerate(axes):
        coordinates[:, axis] = pipeline.table.column_values(name)
    dated = tuple(i for i, name in enumerate(axes) if pipeline.table.column(name).kind == "date")
    return Cloud(coordinates, [*axes, "", ""][:3], f"Columns {', '.join(axes)}", dated)
