"""Whether the features of one graph recur in another, judged by the rows that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.analysis.stability.features import Feature, component_features
from mapperlab.core.analysis.stability.flares import find_flares
from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.neighbour_graph import MUTUAL
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.components import rows_of
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.lasting import reported_homology
from mapperlab.core.topology.methods.registry import method_of, uses_links
from mapperlab.core.topology.simplicial.forest import BreadthFirst
from mapperlab.core.topology.simplicial.homology import Homology
from mapperlab.core.topology.simplicial.overlaps import find_overlaps

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The least Jaccard index of a match. A component merged with one of equal size scores a half.
_LEAST_OVERLAP = {"component": 2 / 3, "loop": 0.4, "flare": 0.4}
_DETOURS = 2, 8, 32
# Patches are drawn anew for each graph, and full growth fills a ring of four or five whenever one
# of them comes out short. So a loop that is counted needs to outlast only half of it to recur.
_LOOP_REACH = MUTUAL / 2


@dataclass(frozen=True)
class Sought:
    """The features of one graph, in the form in which they are looked for in many others.

    `places` says where the features of each kind stand among all `count`. `rows` has the rows of
    the components, of the flares and of the loops. `stops` has those of the loops' nodes and edges,
    and `stops_of` says which belong to each loop.
    """

    count: int
    places: dict[str, list[int]]
    rows: dict[str, Groups]
    stops: Groups
    stops_of: list[Counts]

    @classmethod
    def of(cls, graph: Graph, features: Sequence[Feature]) -> "Sought":
        places = {
            kind: [at for at, feature in enumerate(features) if feature.kind == kind]
            for kind in _LEAST_OVERLAP
        }
        rows = {kind: [features[at].rows for at in places[kind]] for kind in places}
        cycles = [features[at].nodes for at in places["loop"]]
        rows["loop"] = [_rows_along(graph, cycle) for cycle in cycles]
        stops = [_stops(graph, cycle) for cycle in cycles]
        ends = np.cumsum([0, *map(len, stops)])
        return cls(
            len(features),
            places,
            {kind: Groups.of(each) for kind, each in rows.items()},
            Groups.of([*chain(*stops)]),
            [np.arange(*span) for span in pairwise(ends)],
        )


def recurring(sought: Sought, points: Points, other: Graph) -> Mask:
    """For each feature, whether `other`, built on `points`, has it too."""
    present = np.zeros(other.row_count, np.bool_)
    present[points.rows] = True
    found, places = np.zeros(sought.count, np.bool_), sought.places
    if not other.node_count:
        return found
    candidates = {"component": [each.rows for each in component_features(other)[0]]}
    reported = cache(partial(reported_homology, points, other))
    if places["flare"]:
        candidates["flare"] = [flare.rows for flare in find_flares(other, *reported(MUTUAL))]
    if places["loop"]:
        homology, loops = reported(_LOOP_REACH if uses_links(other.settings) else MUTUAL)
        if loops:
            found[places["loop"]] = _loops_recur(sought, other, homology, present)
    for kind, rows in candidates.items():
        overlaps = _overlaps(sought.rows[kind], Groups.of(rows), present)
        found[places[kind]] = _paired(overlaps, _LEAST_OVERLAP[kind])
    return found


def _overlaps(own: Groups, others: Groups, present: Mask) -> "csr_array":
    """The Jaccard index of each pair that shares a row, among the rows that are `present`."""
    # Rows that lie in the same groups count alike, so each such set of rows is taken once.
    among = Groups.of([np.flatnonzero(present)])
    alike = find_overlaps([own, others, among], len(present), fewest=1)
    count = own.group_count
    holds = alike.simplices.matrix(count + others.group_count + 1).tocsc()
    rows = alike.tallies * holds[:, [-1]].toarray().ravel().astype(float)
    first = holds[:, :count].multiply(rows[:, None]).T.tocsr()
    shared = first @ holds[:, count:-1].tocsr()
    own_sizes = first.sum(axis=1).repeat(np.diff(shared.indptr))
    shared.data /= own_sizes + others.sizes[shared.indices] - shared.data
    return shared


def _paired(overlaps: "csr_array", least: float) -> Mask:
    """The closest pairs first; a feature of the other graph stands for only one."""
    pairs = overlaps.tocoo()
    found, taken = np.zeros(pairs.shape[0], np.bool_), set()
    for at in np.argsort(-pairs.data, kind="stable")[: np.count_nonzero(pairs.data >= least)]:
        if not found[pairs.row[at]] and pairs.col[at] not in taken:
            found[pairs.row[at]] = True
            taken.add(pairs.col[at])
    return found


def _loops_recur(sought: Sought, other: Graph, homology: Homology, present: Mask) -> Mask:
    """Carry each loop over to the nodes that hold its rows, and see if it still encloses a hole.

    Comparing the two lists of loops would not do: the same holes have many equally short bases.
    """
    overlaps = _overlaps(sought.stops, other.memberships, present)
    walker, holes = BreadthFirst(other.node_count, other.edges), homology.boundaries()
    found, is_along = np.zeros(len(sought.stops_of), np.bool_), np.zeros_like(present)
    for at, stops in enumerate(sought.stops_of):
        checkpoint()
        nodes, edges = _round_trip(walker, _counterparts(overlaps, stops, other.forest.tree))
        rows, own = _rows_along(other, nodes), sought.rows["loop"].group(at)
        is_along[rows] = True
        shared = np.count_nonzero(is_along.take(own))
        is_along[rows] = False
        either = len(rows) + np.count_nonzero(present.take(own)) - shared
        if len(edges) and shared >= _LEAST_OVERLAP["loop"] * either:
            found[at] = holes.add(homology.vectors(np.zeros(len(edges), np.int64), edges, 1))[0]
    return found


def _stops(graph: Graph, cycle: Indices) -> list[Indices]:
    """The rows of each node, and then of the edge to the next.

    A fork's rows match either of its branches, so the edges' rows say which way the loop goes.
    """
    nodes = [graph.memberships.group(node) for node in cycle.tolist()]
    return [
        rows
        for one, following in pairwise(nodes + nodes[:1])
        for rows in (one, np.intersect1d(one, following, assume_unique=True))
    ]


def _rows_along(graph: Graph, cycle: Indices) -> Indices:
    """A Vietoris–Rips edge passes over other vertices, so the cycle's neighbours count too."""
    if method_of(graph.settings).nodes_are_vertices:
        cycle = np.unique(graph.edges[np.isin(graph.edges, cycle).any(axis=1)])
    return rows_of(graph, cycle)


def _counterparts(overlaps: "csr_array", stops: Counts, tree: Indices) -> list[int]:
    """For each stop, the most similar node in the component that holds most of the loop."""
    spans = [slice(overlaps.indptr[stop], overlaps.indptr[stop + 1]) for stop in stops]
    candidates = [(overlaps.indices[span], overlaps.data[span]) for span in spans]
    numbers, shares = map(np.concatenate, zip(*candidates, strict=True))
    home = np.bincount(tree[numbers], shares, minlength=1).argmax()
    at_home = [(numbers, shares * (tree[numbers] == home)) for numbers, shares in candidates]
    return [int(numbers[shares.argmax()]) for numbers, shares in at_home if shares.any()]


def _round_trip(walker: BreadthFirst, stops: list[int]) -> tuple[Indices, Indices]:
    """The nodes and edges of shortest paths from stop to stop; none if two are far apart."""
    nodes: list[int] = []
    edges: list[int] = []
    for start, goal in pairwise(stops + stops[:1]):
        if not any(goal in walker.search([start], most_steps) for most_steps in _DETOURS):
            nodes, edges = [], []
            break
        more_nodes, more_edges = walker.way_back(goal)
        nodes += more_nodes
        edges += more_edges
    return np.array(nodes, np.int32), np.array(edges, np.int32)
