"""The most patches whose graph is readable and keeps neighbours together."""

import numpy as np

from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.neighbour_graph import MUTUAL, NeighbourGraph
from mapperlab.core.topology.clusters.cells import by_first_member, gather_clusters
from mapperlab.core.topology.clusters.linked import linked_labels
from mapperlab.core.topology.covers.patches import landmark_cells

OVERLAP = 0.3
# The counts that are tried, and the most nodes that can be read, as multiples of √landmarks.
_COUNTS, _MOST_NODES = (3.3, 2.8, 2.2, 1.8, 1.4, 1.1), 3
_FEWEST_ROWS = 3
_ENOUGH_KEPT = 0.98


def finest_count(graph: NeighbourGraph, overlap: float) -> tuple[int, float]:
    """The first that is readable and keeps neighbours together, else the last, and its share."""
    root = len(graph) ** 0.5
    for factor in _COUNTS:
        checkpoint()
        count = max(int(min(factor * root, len(graph) / _FEWEST_ROWS)), 1)
        nodes, kept = _nodes_and_links_kept(graph, count, overlap)
        if nodes <= _MOST_NODES * root and kept >= _ENOUGH_KEPT:
            break
    return count, kept


def _nodes_and_links_kept(graph: NeighbourGraph, count: int, overlap: float) -> tuple[int, float]:
    """A link is kept if its ends lie in one node or in two that are joined. It counts by weight."""
    cells = landmark_cells(graph, count, overlap)
    labels = by_first_member(cells, linked_labels(graph, cells, MUTUAL))
    nodes = gather_clusters(cells, labels)[0].matrix(len(graph))
    is_joined, held, links = (nodes @ nodes.T).toarray() > 0, nodes.T.tocsr(), graph.weights.tocoo()
    # A landmark is in two nodes at most.
    homes = held.indices[held.indptr[:-1]], held.indices[held.indptr[1:] - 1]
    is_kept = np.any([is_joined[a[links.row], b[links.col]] for a in homes for b in homes], axis=0)
    return nodes.shape[0], float(links.data[is_kept].sum() / links.data.sum()) if links.nnz else 1
