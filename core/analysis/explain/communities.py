"""Communities: sets of nodes that share many more rows among themselves than with others."""

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.topology.components import rows_of
from mapperlab.core.topology.graph import Graph


def find_communities(graph: Graph, resolution: float = 1.0) -> Indices:
    """Each node's Louvain community, seeded by the graph's settings; 0 holds the most rows.

    A higher `resolution` gives more and smaller communities.
    """
    if not 0 < resolution < np.inf:
        raise SettingError(f"resolution must be a number above 0; got {resolution}.")
    import networkx as nx

    network = nx.empty_graph(graph.node_count)
    network.add_weighted_edges_from(
        zip(*graph.edges.T.tolist(), graph.weights.tolist(), strict=True)
    )
    found = nx.community.louvain_communities(
        network, resolution=resolution, seed=graph.settings.seed
    )

    def precedence(nodes: set[int]) -> tuple[int, int]:
        return -len(rows_of(graph, np.array(list(nodes)))), min(nodes)

    community_of = np.empty(graph.node_count, np.int32)
    for number, nodes in enumerate(sorted(found, key=precedence)):
        community_of[list(nodes)] = number
    return community_of
