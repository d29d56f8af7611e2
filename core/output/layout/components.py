"""A graph renumbered so that each component is a run of nodes, with a length for each edge."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.output.layout.stress import Adjacency, Places
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

_EDGE = 28.0
_CLOSEST = 0.8


@dataclass(frozen=True, eq=False)
class ComponentRuns:
    """Node `i` here is node `order[i]` of the graph, and `ranks` is the inverse.

    Component `c` is `counts[c]` nodes from `firsts[c]`. Each edge is listed from both its ends.
    """

    order: Counts
    ranks: Counts
    firsts: Counts
    counts: Counts
    radii: Floats
    offsets: Counts
    sources: Counts
    targets: Counts
    lengths: Floats

    def spans(self, least: int) -> Iterator[tuple[int, slice]]:
        """The number and the nodes of each component with at least that many."""
        for number in np.flatnonzero(self.counts >= least).tolist():
            yield number, slice(self.firsts[number], self.firsts[number] + self.counts[number])

    def adjacency(self, number: int) -> Adjacency:
        first = self.firsts[number]
        offsets = self.offsets[first : first + self.counts[number] + 1]
        edges = slice(offsets[0], offsets[-1])
        return Adjacency(offsets - offsets[0], self.targets[edges] - first, self.lengths[edges])

    def pairs_side_by_side(self) -> Places:
        """The finished places of components of one or two nodes."""
        places = np.zeros(len(self.order), complex)
        seconds = self.firsts[self.counts == 2] + 1
        places[seconds] = self.lengths[self.offsets[seconds]]
        return places

    def boxes(self, places: Places, gaps: Floats | float) -> tuple[Places, Places]:
        """The centre and the size of the box around each component."""
        corner = self.radii * (1 + 1j)
        low = np.minimum.reduceat((places - corner).view(float).reshape(-1, 2), self.firsts)
        high = np.maximum.reduceat((places + corner).view(float).reshape(-1, 2), self.firsts)
        low, high = low.view(complex)[:, 0], high.view(complex)[:, 0]
        return (low + high) / 2, high - low + gaps * (1 + 1j)


def component_runs(graph: Graph, radii: Floats) -> ComponentRuns:
    order = np.argsort(graph.component_of, kind="stable")
    ranks = np.argsort(order)
    counts = np.bincount(graph.component_of)
    ends = ranks[graph.edges]
    sources, targets = ends.ravel(), ends[:, ::-1].ravel()
    by_source = np.argsort(sources, kind="stable")
    sources, targets = sources[by_source], targets[by_source]
    degrees = np.bincount(sources, minlength=len(order))
    radii = radii[order]
    # A node with many neighbours needs longer edges to fit them. Nodes that share most of their
    # rows lie closer, which gives a dense graph, where all are a hop or two apart, its shape.
    crowding = np.maximum(degrees / 3, 1) ** 0.5
    lengths = (
        (radii[sources] + radii[targets] + _EDGE) * (crowding[sources] + crowding[targets]) / 2
    )
    lengths *= 1 - _CLOSEST * np.repeat(_likeness(graph), 2)[by_source]
    lengths = np.maximum(lengths, radii[sources] + radii[targets] + _EDGE / 2)
    offsets = np.concatenate([[0], degrees.cumsum()])
    firsts = counts.cumsum() - counts
    return ComponentRuns(order, ranks, firsts, counts, radii, offsets, sources, targets, lengths)


def _likeness(graph: Graph) -> Floats:
    """For each edge of a nerve, the share of its two nodes' rows that lie in both."""
    if not method_of(graph.settings).is_nerve:
        return np.zeros(len(graph.edges))
    together = graph.memberships.sizes[graph.edges].sum(axis=1) - graph.weights
    shares: Floats = graph.weights / together
    return shares
