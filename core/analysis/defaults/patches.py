"""The number of patches and their overlap, and the settings of clusters along links."""

import numpy as np

from mapperlab.core.analysis.defaults.reasons import NO_NOISE, NOISE_KEPT, Found
from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.analysis.defaults.sample import extent
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import MUTUAL, NeighbourGraph, neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest
from mapperlab.core.topology.clusters.cells import by_first_member, gather_clusters
from mapperlab.core.topology.clusters.linked import linked_labels
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.patches import landmark_cells
from mapperlab.core.topology.covers.registry import cover_of

OVERLAP = 0.3
# The counts that are tried, and the most nodes that can be read, as multiples of √landmarks.
_COUNTS, _MOST_NODES = (3.3, 2.8, 2.2, 1.8, 1.4, 1.1), 3
_FEWEST_ROWS = 3
_ENOUGH_KEPT = 0.98
_QUERIES = 1000


def choose_for_patches(points: Points, settings: GraphSettings) -> Found:
    graph, clusterer = neighbour_graph(points, settings), clusterer_of(settings)
    found: Found = {
        "overlap": ([OVERLAP], "Enough to join each patch to the few that are closest to it.")
    }
    if settings.intervals is None:
        count, kept = _finest_count(graph, (settings.overlap or [OVERLAP])[0])
        reason = f"The most that stay readable; {kept:.0%} of neighbouring rows stay together."
        found["intervals"] = [count], reason
    if "radius" in clusterer.settings and not clusterer.follows_links:
        reaches = nearest(points, sample(len(points), _QUERIES), graph.count + 1)[0][:, -1]
        radius = round_up(float(np.quantile(reaches, 0.95)) or extent(points))
        found["radius"] = radius, f"Nearly every row has {graph.count} others this close."
        found["min_samples"] = NO_NOISE
    return found


def choose_for_links(points: Points, settings: GraphSettings) -> Found:
    found: Found = {"radius": (MUTUAL, "Joins any two rows that list each other as neighbours.")}
    if not cover_of(settings).slices_lens:
        return found | {"min_samples": NO_NOISE}
    # A slice cuts through neighbourhoods, and strands a few rows of each at its edges.
    graph = neighbour_graph(points, settings)
    rows = max(round(graph.count / 2 * len(points) / len(graph)), 1)
    found["min_samples"] = rows, "Keeps the rows that a slice cuts off from becoming twigs."
    if settings.min_samples is None:
        found["keep_noise"] = NOISE_KEPT
    return found


def _finest_count(graph: NeighbourGraph, overlap: float) -> tuple[int, float]:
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
