"""What a graph shows: its components, loops and flares, each as a set of rows."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mapperlab.core.analysis.stability.flares import find_flares
from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.wording import counted
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.components import component_rows, fewest_rows, rows_of
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.cycles import shortest_cycles
from mapperlab.core.topology.loops.lasting import reported_homology
from mapperlab.core.topology.simplicial.overlaps import labelled_groups

Kind: TypeAlias = Literal["component", "loop", "flare", "specks", "community"]


@dataclass(frozen=True, eq=False)
class Feature:
    """A loop's `nodes` are in order around it. `persistence` is a flare's length in edges."""

    kind: Kind
    name: str
    nodes: Indices
    rows: Indices
    persistence: int | None = None


def find_features(points: Points, graph: Graph) -> list[Feature]:
    """Components and loops, the largest first; flares, the longest first; all specks as one."""
    homology, loop_count = reported_homology(points, graph)
    components, specks = component_features(graph)
    cycles = shortest_cycles(graph, homology, loop_count) if loop_count else []
    loops = sorted(((each, rows_of(graph, each)) for each in cycles), key=lambda x: -len(x[1]))
    flares = find_flares(graph, homology, loop_count)
    return [
        *components,
        *(Feature("loop", f"Loop {number}", *loop) for number, loop in enumerate(loops, 1)),
        *(
            Feature("flare", f"Flare {number}", flare.nodes, flare.rows, flare.persistence)
            for number, flare in enumerate(flares, 1)
        ),
        *specks,
    ]


def component_features(graph: Graph) -> tuple[list[Feature], list[Feature]]:
    """The components that are listed, and one feature for the specks if there are any."""
    rows, tree = component_rows(graph), graph.forest.tree
    is_speck = rows < fewest_rows(rows)
    nodes_of = labelled_groups(tree, graph.components)
    largest_first = np.argsort(-rows, kind="stable")[: np.count_nonzero(~is_speck)]
    listed = [
        Feature("component", f"Component {number}", nodes, rows_of(graph, nodes))
        for number, nodes in enumerate(map(nodes_of.group, largest_first.tolist()), 1)
    ]
    if not is_speck.any():
        return listed, []
    nodes = np.flatnonzero(is_speck[tree]).astype(np.int32)
    name = counted(int(is_speck.sum()), "speck")
    return listed, [Feature("specks", name, nodes, rows_of(graph, nodes))]
