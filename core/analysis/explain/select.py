"""Selections that follow the graph. Each takes a set of rows and gives another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mapperlab.core.analysis.rowsets import rows_of_nodes, selected_shares
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.topology.graph import Graph


def rows_in(graph: Graph, nodes: Mask) -> Mask:
    """The rows of the marked nodes, each once."""
    return rows_of_nodes(graph, np.flatnonzero(nodes).tolist())


def meant_nodes(graph: Graph, rows: Mask) -> Mask:
    """The nodes that a person means by these rows.

    Selecting a node also selects some rows of its neighbours, and all rows of a node inside it.
    So take whole nodes, the largest first, while they add rows; then any that hold the remainder.
    """
    whole = np.flatnonzero(selected_shares(graph, rows) == 1)
    meant, left = np.zeros(graph.node_count, np.bool_), rows.copy()
    for node in whole[np.argsort(-graph.memberships.sizes[whole], kind="stable")]:
        members = graph.memberships.group(node)
        meant[node] = left[members].any()
        left[members] = False
    meant |= selected_shares(graph, left) > 0
    if not meant.any():
        raise SettingError("No selected row is in a node. Select a node of the graph first.")
    return meant


def whole_parts(graph: Graph, rows: Mask, part_of: Indices) -> Mask:
    """Extend to every node in the same part: `part_of` numbers components or communities."""
    return rows | rows_in(graph, np.isin(part_of, part_of[meant_nodes(graph, rows)]))


def whole_flares(graph: Graph, rows: Mask, flares: Sequence[Indices]) -> Mask:
    """Extend to the flares, given by their nodes, that the selection lies on."""
    flare_of = np.full(graph.node_count, -1)
    # A short branch may lie on a longer flare; a node on both selects the short one.
    for number in np.argsort([-len(nodes) for nodes in flares], kind="stable"):
        flare_of[flares[number]] = number
    reached = np.zeros(graph.node_count, np.bool_)
    for number in set(flare_of[meant_nodes(graph, rows)]) - {-1}:
        reached[flares[number]] = True
    if not reached.any():
        raise SettingError(
            "The selection lies on no flare. Select a node near the tip of a branch."
            if flares
            else "This graph has no flare: nothing branches off it."
        )
    return rows | rows_in(graph, reached)


def with_neighbours(graph: Graph, rows: Mask) -> Mask:
    """One step further: the neighbours of whole nodes, and the rest of partly selected ones."""
    whole = selected_shares(graph, rows) == 1
    reached = meant_nodes(graph, rows)
    reached[graph.edges[whole[graph.edges].any(axis=1)]] = True
    return rows | rows_in(graph, reached)


def with_path(graph: Graph, rows: Mask) -> Mask:
    """Join the separate parts of a selection, the nearest first, by the fewest edges."""
    from scipy.sparse.csgraph import connected_components, dijkstra

    meant = meant_nodes(graph, rows)
    links = _adjacency(graph)
    ends = np.flatnonzero(meant)
    count, part_of = connected_components(links[ends][:, ends], directed=False)
    if count == 1:
        raise SettingError("Select two nodes that are apart: click one, and shift-click the other.")
    if len(np.unique(graph.component_of[ends])) > 1:
        raise SettingError("No path joins these nodes: they lie in different components.")
    joined = np.zeros(graph.node_count, np.bool_)
    joined[ends[part_of == 0]] = True
    while (waiting := np.flatnonzero(meant & ~joined)).size:
        sources = np.flatnonzero(joined)
        distances, previous, _ = dijkstra(
            links, directed=False, indices=sources, return_predecessors=True, min_only=True
        )
        node = nearest = waiting[distances[waiting].argmin()]
        while not joined[node]:
            joined[node], node = True, previous[node]
        joined[ends[part_of == part_of[ends.searchsorted(nearest)]]] = True
    return rows | rows_in(graph, joined & ~meant)


def _adjacency(graph: Graph) -> Any:
    """Every edge is one step long; among equally short paths, that of more shared rows wins."""
    lengths = 1 + 1 / (graph.node_count * (1.0 + graph.weights))
    ends = (graph.edges[:, 0], graph.edges[:, 1])
    return sparse.csr_array((lengths, ends), shape=(graph.node_count, graph.node_count))
