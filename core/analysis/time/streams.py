"""Which of the directed pairs of nodes to draw, so that the arrows can be read and followed."""

import numpy as np

from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.topology.graph import Graph


def main_streams(pairs: Indices, graph: Graph) -> Mask:
    """`pairs` lead from a node to a node, the strongest first.

    The candidates are each node's main way out and main way in, which keeps forks and merges. A
    jump is left out if a stronger arrow runs beside it. From each arrow the main way out leads on.
    """
    around = [{node} for node in range(graph.node_count)]
    for one, other in graph.edges.tolist():
        around[one].add(other)
        around[other].add(one)
    ends = pairs.tolist()
    steps: list[set[int]] = [set() for _ in around]
    for source, target in ends:
        steps[source] |= {target} & around[source]
    way_out: dict[int, int] = {}
    way_in: dict[int, int] = {}
    for pair, (source, target) in enumerate(ends):
        is_shortcut = any(target in steps[between] for between in steps[source])
        if target in around[source] or not is_shortcut:
            way_out.setdefault(source, pair)
            way_in.setdefault(target, pair)

    drawn, targets = np.zeros(len(pairs), np.bool_), [set[int]() for _ in around]
    for first in sorted({*way_out.values(), *way_in.values()}):
        source, target = ends[first]
        is_repeat = any(targets[beside] & around[target] for beside in around[source])
        following = first if target in around[source] or not is_repeat else None
        while following is not None and not drawn[following]:
            drawn[following], (source, target) = True, ends[following]
            targets[source].add(target)
            following = way_out.get(target)
    return drawn
