"""Branches that reach far from a graph's core.

The core of a component is its loops and the paths between them; without loops, its middle. Going
down from the greatest distance to the core, a branch starts at each tip and ends where it meets
an older one or the core. Its persistence is the number of steps in between.
"""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.components import component_rows, fewest_rows, rows_of
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.cycles import shortest_cycles
from mapperlab.core.topology.methods.registry import method_of, slices_lens, uses_links
from mapperlab.core.topology.simplicial.forest import BreadthFirst
from mapperlab.core.topology.simplicial.homology import Homology

# A flare is at least this share of its component's diameter, and holds this share of its rows.
_LENGTH_SHARE = 1 / 7
_ROW_SHARE = 0.01
_FEWEST_ROWS = 3


class Flare(NamedTuple):
    """`nodes` run from the tip to where another flare or the core is met."""

    nodes: Indices
    rows: Indices
    persistence: int


class _Thresholds(NamedTuple):
    """For each tree: the least persistence and the fewest rows of a flare."""

    steps: Counts
    rows: Counts


def find_flares(
    graph: Graph, homology: Homology, loops: int, every_branch: bool = False
) -> list[Flare]:
    """The most persistent first. `homology` and `loops` are those that are reported.

    With `every_branch`, a branch counts however short it is and however few rows it holds.
    """
    tree, rows = graph.forest.tree, component_rows(graph)
    is_fork = np.bincount(graph.edges.ravel(), minlength=graph.node_count) > 2
    has_fork = np.bincount(tree[is_fork], minlength=len(rows)) > 0
    wanted = has_fork & (every_branch | (rows >= fewest_rows(rows)))
    if not wanted.any():
        return []
    whole, graph = graph, _without_shortcuts(graph)
    walker = BreadthFirst(graph.node_count, graph.edges)
    middles, diameters = _middles(graph, walker, wanted)
    core = _loops_and_bridges(whole, homology, _on_loops(whole, homology, loops, diameters))
    # A thick loop has parallel paths, so a node with two neighbours on the loop belongs to it.
    core |= np.bincount(graph.edges[core[graph.edges[:, ::-1]]], minlength=len(core)) > 1
    looped = np.bincount(tree[core], minlength=len(rows)) > 0
    # Where the lens turns back, a loop's own thickness makes a stub of a node or two.
    shortest = method_of(graph.settings).shortest_branch or np.where(looped, 3, 1)
    least = _Thresholds(
        np.maximum(np.ceil(_LENGTH_SHARE * diameters).astype(np.int64), shortest),
        np.maximum(np.ceil(_ROW_SHARE * rows).astype(np.int64), _FEWEST_ROWS),
    )
    if every_branch:
        least = _Thresholds(np.ones_like(diameters), np.ones_like(rows))
    centres = {at: node for at, node in middles.items() if not looped[at]}
    on_loops = np.flatnonzero(core & wanted[tree]).tolist()
    flares, forks = _branches(graph, walker, on_loops + list(centres.values()), least)
    if moved := {at: node for at, node in forks.items() if at in centres}:
        # Measured from a fork, the longest arm is whole instead of halved.
        flares, _ = _branches(graph, walker, on_loops + list((centres | moved).values()), least)
    counts = np.bincount([tree[flare.nodes[0]] for flare in flares], minlength=len(rows))
    # The two ends of a path are no flares: nothing branches there.
    branching = looped | (counts > 2)
    flares = [flare for flare in flares if branching[tree[flare.nodes[0]]]]
    return sorted(flares, key=lambda flare: (-flare.persistence, -len(flare.rows)))


def _without_shortcuts(graph: Graph) -> Graph:
    """Past 50% overlap an edge can skip an interval, which would halve every length."""
    settings, (lower, upper) = graph.settings, graph.edges.T
    if not slices_lens(settings) or len(settings.lens or ()) > 1:
        return graph
    if (graph.origins[upper] - graph.origins[lower] < 2).all():
        return graph
    from scipy.sparse import csr_array

    upwards = csr_array((np.ones(len(lower), np.bool_), (lower, upper)), (graph.node_count,) * 2)
    return _with_edges(graph, ~(upwards @ upwards)[lower, upper])


def _middles(graph: Graph, walker: BreadthFirst, wanted: Mask) -> tuple[dict[int, int], Counts]:
    """Each wanted tree's middle node and diameter, along a path between two far-apart nodes."""
    tree = graph.forest.tree

    def farthest(order: Indices) -> Indices:
        last = np.zeros(len(wanted), np.intp)
        np.maximum.at(last, tree[order], np.arange(len(order)))
        return order[last[wanted]]

    ends = farthest(graph.forest.order)
    for _ in range(2):
        ends = farthest(walker.search(ends))
    middles, diameters = {}, np.zeros(len(wanted), np.int64)
    for at, end in zip(np.flatnonzero(wanted).tolist(), ends.tolist(), strict=True):
        path = walker.way_back(end)[0]
        middles[at], diameters[at] = path[len(path) // 2], len(path)
    return middles, diameters


def _on_loops(graph: Graph, homology: Homology, loops: int, diameters: Counts) -> Indices:
    """Nodes of the loops that belong to the core: at least the ends of an edge that closes each.

    On the neighbour graph a thick strand keeps a few chance holes, and one near its tip would hide
    the flare. So there a loop must be as far across as a flare must be long.
    """
    ends = [np.zeros(0, np.int32)]
    if loops and uses_links(graph.settings):
        shortest = 2 * _LENGTH_SHARE * diameters[graph.forest.tree]
        cycles = shortest_cycles(graph, homology, loops)
        ends += [cycle for cycle in cycles if len(cycle) >= shortest[cycle[0]]]
    elif loops:
        # In a thick graph many edges close one loop, and the later ones may run out along a flare.
        in_turn = graph.forest.positions[graph.edges].max(axis=1).argsort()
        in_turn = in_turn[homology.classes[in_turn] >= 0]
        firsts = in_turn[np.unique(homology.classes[in_turn], return_index=True)[1]]
        ends.append(graph.edges[firsts].ravel())
    return np.unique(np.concatenate(ends))


def _loops_and_bridges(graph: Graph, homology: Homology, ends: Indices) -> Mask:
    """The `ends`, and the shortest ways between them that close no loop."""
    below = np.zeros(graph.node_count, np.int32)
    if not len(ends):
        return below > 0
    below[ends] = 1
    roots = ends[np.unique(graph.forest.tree[ends], return_index=True)[1]]
    opened = _with_edges(graph, homology.classes < 0)
    walker = BreadthFirst(opened.node_count, opened.edges)
    children = walker.search(roots)[len(roots) :]
    parents = (opened.edges[walker.came_by[children]].sum(axis=1) - children).astype(np.int32)
    _add_upwards(children, parents, below)
    return below > 0


def _with_edges(graph: Graph, kept: Mask) -> Graph:
    return replace(graph, edges=graph.edges[kept], weights=graph.weights[kept])


def _branches(
    graph: Graph, walker: BreadthFirst, core: list[int], least: _Thresholds
) -> tuple[list[Flare], dict[int, int]]:
    """The flares and, for each tree in which two meet outside the core, the lowest such node."""
    walker.search(core)
    height, tree = walker.steps.copy(), graph.forest.tree
    lows = height[graph.edges].min(axis=1)
    downwards = graph.edges[np.argsort(-lows, kind="stable")[: np.count_nonzero(lows > 0)]]
    roots = np.full(graph.node_count, -1, np.int32)
    end, elder, fork = np.zeros((3, graph.node_count), np.int32)
    _merge_branches(downwards, height, roots, end, elder, fork)
    persistence, base = height - end, end.copy()
    tips = np.flatnonzero(persistence >= least.steps[tree])
    flares, forks = [], {}
    # A branch ends at or above its elder's end, so it is settled first.
    for tip in tips[np.lexsort((persistence[tips], -end[tips]))].tolist():
        checkpoint()
        nodes = walker.search([tip], above=(height, base[tip]))
        rows = rows_of(graph, nodes)
        foot = nodes[height[nodes] == base[tip] + 1]
        if len(rows) < least.rows[tree[tip]] or not _is_narrow(walker, foot, persistence[tip]):
            continue
        flares.append(Flare(nodes, rows, int(persistence[tip])))
        if end[tip]:
            base[elder[tip]] = max(base[elder[tip]], end[tip])
            forks[int(tree[tip])] = int(fork[tip])
    return flares, forks


def _is_narrow(walker: BreadthFirst, foot: Indices, persistence: int) -> bool:
    """The rim of a disc is far from its middle too, but it is wider than it is long."""
    if len(foot) < 2:
        return True
    walker.search(foot[:1], most_steps=max(ceil(0.75 * persistence), 2))
    return bool((walker.steps[foot] >= 0).all())


@bare_kernel
def _add_upwards(children: Indices, parents: Indices, counts: Indices) -> None:
    for at in range(len(children) - 1, -1, -1):
        counts[parents[at]] += counts[children[at]]


@bare_kernel
def _merge_branches(
    edges: Indices, height: Indices, roots: Indices, end: Indices, elder: Indices, fork: Indices
) -> None:
    """For each tip that meets a higher one: at what height, which one, and at which node."""
    for at in range(len(edges)):
        a, b = np.int64(edges[at, 0]), np.int64(edges[at, 1])
        older, younger = find(roots, a), find(roots, b)  # type: ignore[arg-type]
        if older != younger:
            if height[older] < height[younger]:
                older, younger = younger, older
            roots[younger] = elder[younger] = older
            fork[younger] = a if height[a] < height[b] else b
            end[younger] = height[fork[younger]]
