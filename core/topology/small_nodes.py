"""`min_size`: a graph without its small nodes, under any method."""

from dataclasses import replace

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.simplicial.overlaps import offsets_of


def without_small_nodes(graph: Graph) -> Graph:
    """Their edges and simplices go too. A row is dropped only if no other node holds it."""
    sizes = graph.memberships.sizes
    kept = sizes >= graph.settings.min_size
    if kept.all():
        return graph
    members = graph.memberships.members[np.repeat(kept, sizes)]
    fates = graph.fates.copy()
    fates[graph.memberships.members] = Fate.ONLY_IN_SMALL_NODES
    fates[members] = Fate.IN_A_NODE
    numbers = (kept.cumsum() - 1).astype(np.int32)

    def among_kept(simplices: Indices) -> Indices:
        return np.asarray(numbers[simplices[kept[simplices].all(axis=1)]])

    return replace(
        graph,
        memberships=Groups(offsets_of(sizes[kept]), members),
        edges=among_kept(graph.edges),
        weights=graph.weights[kept[graph.edges].all(axis=1)],
        origins=graph.origins[kept],
        fates=fates,
        cliques=graph.cliques and tuple(map(among_kept, graph.cliques)),
    )
