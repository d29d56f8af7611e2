"""The moves of a graph's rows in time, and the arrows that show them."""

from dataclasses import dataclass, field

import numpy as np

from mapperlab.core.analysis.explain.findings import circular_columns
from mapperlab.core.analysis.explain.search import rows_in_range
from mapperlab.core.analysis.explain.significance import FALSE_DISCOVERY_RATE
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.time.passages import Flows, flows_of
from mapperlab.core.analysis.time.streams import main_streams
from mapperlab.core.analysis.time.timeline import Timeline, timeline_of
from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table
from mapperlab.core.topology.graph import Graph

# The first arrow says that time matters at all, and so needs more.
FIRST_DISCOVERY_RATE = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Moves:
    """How rows move between the nodes of a graph in time.

    Attributes
    ----------
    pairs : array of shape (m, 2)
        Each pair of nodes with a move between them, in the direction that most moves take.
    forward, back : arrays
        The moves in that direction, and against it.
    q : array
        The false discovery rate at which the pair has a direction, against shuffled times.
    drawn : array
        Whether the pair is an arrow: it has a direction, and lies on one of the main streams.
    times, subjects : tuple of str
        The columns that order the rows, and those that tell the series apart.
    circular : tuple of str
        The columns of time that built the graph, along which rows move by construction. There are
        then no arrows, unless the setting `arrows` asks for them.
    tied : int
        The rows that were left out because their series has an earlier row at the same time.
    """

    pairs: Indices
    forward: Counts
    back: Counts
    q: Floats
    drawn: Mask
    times: tuple[str, ...]
    subjects: tuple[str, ...]
    circular: tuple[str, ...]
    tied: int
    _table: Table = field(kw_only=True)

    @property
    def arrows(self) -> Indices:
        """The (m, 2) nodes that each arrow leads from and to."""
        return self.pairs[self.drawn]

    @property
    def net(self) -> Counts:
        return self.forward - self.back

    @property
    def order(self) -> str:
        """How the rows were put in order, in words."""
        within = f", within each {listed(self.subjects)}" if self.subjects else ""
        return f"in the order of {listed(self.times) if self.times else 'the table'}{within}"

    @property
    def summary(self) -> str:
        if count := int(self.drawn.sum()):
            text = f"The rows' net moves {self.order} give {counted(count, 'arrow')}."
        elif self.circular:
            text = f"There are no arrows {self.order}."
        else:
            text = f"The rows' moves {self.order} have no direction beyond chance."
        if self.circular:
            text += f" The graph is built on {listed(self.circular)}, so rows must move along it."
        if self.tied:
            text += f" Left out {counted(self.tied, 'row')} whose time repeats."
        return text

    def during(self, start: object = None, end: object = None) -> Indices:
        """The rows whose first column of time lies in this range, both ends included."""
        if not self.times:
            raise SettingError("A range of time needs a column of time. Name one in order_by.")
        low, high = (None if each is None else str(each) for each in (start, end))
        return np.flatnonzero(rows_in_range(self._table, self.times[0], low, high)).astype(np.int32)

    def __repr__(self) -> str:
        return f"<Moves: {self.summary}>"


def moves_of(pipeline: GraphPipeline) -> Moves:
    return moves_along(pipeline, timeline_of(pipeline))


def moves_along(pipeline: GraphPipeline, timeline: Timeline | None) -> Moves:
    if timeline is None:
        raise SettingError(
            "No column gives a time. Name one in order_by, or set it to none for the table's order."
        )
    if timeline.choices:
        raise ChoiceNeededError(
            f"Times repeat in {listed(timeline.times)}, so the table may hold several series, and"
            " a move must not join two of them.",
            timeline.choices,
        )
    times, subjects, graph = timeline.times, timeline.subjects, pipeline.graph
    key = pipeline.graph_key | {"times": times, "subjects": subjects}
    flows = pipeline.stages.hold("moves", key, lambda: _flows(graph, timeline))
    built_on = set(circular_columns(pipeline))
    circular = tuple(name for name in times if name in built_on)
    drawn = _drawn(flows, graph) & (not circular or bool(pipeline.given.arrows))
    return Moves(*flows, drawn, times, subjects, circular, timeline.tied, _table=pipeline.table)


def _flows(graph: Graph, timeline: Timeline) -> Flows:
    """A series passes over its rows that are in no node."""
    from scipy.sparse import csr_array

    checkpoint("Following the rows in time")
    is_placed = graph.fates[timeline.rows] == 0
    held = graph.membership[timeline.rows[is_placed]]
    positions = np.arange(held.shape[0]) + timeline.series[is_placed]
    ends = np.zeros(positions.max(initial=0) + 3, np.int64)
    ends[positions + 1] = np.diff(held.indptr)
    shape = len(ends) - 1, graph.node_count
    return flows_of(csr_array((held.data, held.indices, ends.cumsum()), shape))


def _drawn(flows: Flows, graph: Graph) -> Mask:
    drawn = np.zeros(len(flows.q), np.bool_)
    if (flows.q < FIRST_DISCOVERY_RATE).any():
        directed = np.flatnonzero(flows.q < FALSE_DISCOVERY_RATE)
        ranked = directed[np.argsort((flows.back - flows.forward)[directed], kind="stable")]
        drawn[ranked] = main_streams(flows.pairs[ranked], graph)
    return drawn
