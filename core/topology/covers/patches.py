"""A cover that adapts to the data: patches of the neighbour graph, widened at their borders."""

from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import NeighbourGraph, neighbour_graph
from mapperlab.core.geometry.points.model import Points, travels_with_points
from mapperlab.core.topology.covers.average_linkage import merges
from mapperlab.core.topology.simplicial.overlaps import rows_as_groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A group below this share of the mean size is shared out, or noise would shed twigs of single rows.
_SMALLEST_PATCH = 1 / 3
# Borders that open for each patch, at an overlap of 1.
_OPEN_BORDERS = 7.5
# A border opens only if its strength times the overlap reaches this.
_FAINT = 0.03
# A patch with less than this share of its weight on open borders lends less in proportion, or
# groups that barely touch would be mixed.
_SECLUDED = 0.02
# A faint border opens all the same if the way round it is this many patches long.
_LONG_WAY_ROUND = 10


def patch_cells(points: Points, settings: GraphSettings) -> Groups:
    assert settings.intervals
    assert settings.overlap
    graph = neighbour_graph(points, settings)
    return graph.points_in(landmark_cells(graph, settings.intervals[0], settings.overlap[0]))


@travels_with_points
def landmark_cells(graph: NeighbourGraph, count: int, overlap: float) -> Groups:
    """Each patch lends `overlap` of its landmarks across its open borders, each to one other."""
    from scipy.sparse import coo_array

    weights, patch = graph.weights, _patches(graph, count)
    home = _indicator(patch)
    border = (home.T @ weights @ home).toarray()
    np.fill_diagonal(border, 0)
    if not (overlap and border.any()):
        return Groups.of_matrix(home.T)
    border *= _open_borders(border, overlap)

    # A landmark is pulled to a patch by the visits that a random walk of two steps pays to it.
    step = _walk_step(graph)
    once = step @ home
    pulls = (once + step @ once).tocoo()
    is_open = border[patch[pulls.row], pulls.col] > 0
    row, to, pull = pulls.row[is_open], pulls.col[is_open], pulls.data[is_open]
    best = _largest_of_each(row, to, pull)
    best = best[np.lexsort((-pull[best], to[best], patch[row[best]]))]
    row, to, own = row[best], to[best], patch[row[best]]
    side = own.astype(np.int64) * len(border) + to
    rank = np.arange(len(row)) - side.searchsorted(side)
    whole = np.maximum(border.sum(axis=1), _SECLUDED * np.bincount(patch, weights.sum(axis=1)))
    is_lent = rank < overlap * np.bincount(patch)[own] * border[own, to] / whole[own]
    lent_to = np.full(len(graph), -1)
    lent_to[row[is_lent]] = to[is_lent]
    _cross_missed_borders(lent_to, patch, border, once)
    (lenders,) = (lent_to >= 0).nonzero()
    lent = coo_array((np.ones(len(lenders)), (lenders, lent_to[lenders])), home.shape)
    return Groups.of_matrix((home + lent).T)


def _cross_missed_borders(
    lent_to: Counts, patch: Indices, border: Floats, pulls: "csr_array"
) -> None:
    """Lend one more landmark across each open border that none crosses, if the way round is long.

    All the landmarks of a small patch may be pulled harder elsewhere, which would cut a curve.
    """
    is_crossed = np.zeros(border.shape, np.bool_)
    is_crossed[patch[lent_to >= 0], lent_to[lent_to >= 0]] = True
    is_missed, entries = (border > 0) & ~(is_crossed | is_crossed.T), pulls.tocoo()
    is_offered = is_missed[patch[entries.row], entries.col] & (lent_to[entries.row] < 0)
    row, to, pull = entries.row[is_offered], entries.col[is_offered], entries.data[is_offered]
    best = _largest_of_each(row, to, pull)
    best = best[np.argsort(-pull[best], kind="stable")]
    taken = best[_shortcuts(is_crossed, patch[row[best]], to[best])]
    lent_to[row[taken]] = to[taken]


@travels_with_points
def _patches(graph: NeighbourGraph, count: int) -> Indices:
    """Each landmark's patch: average linkage, stopped at `count` groups."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(graph)
    pairs = _merges(graph)[: max(size - count, 0)]
    _, patch = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (size, size)))
    is_settled = np.bincount(patch)[patch] >= max(_SMALLEST_PATCH * size / count, 2)
    # Every landmark moves once to the patch that holds most of its weight. Those of a group that
    # is too small try again, until a patch reaches them.
    voters = np.arange(size)
    while True:
        votes = (graph.weights[voters] @ (_indicator(patch) * is_settled[:, None])).tocoo()
        votes.eliminate_zeros()
        if not votes.nnz:
            return np.unique(patch, return_inverse=True)[1].astype(np.int32)
        best = _largest_of_each(votes.row, votes.col, votes.data)
        moved = voters[votes.row[best]]
        patch[moved], is_settled[moved] = votes.col[best], True
        voters = np.flatnonzero(~is_settled)


@travels_with_points
def _merges(graph: NeighbourGraph) -> Indices:
    return merges(graph.weights)


@travels_with_points
def _walk_step(graph: NeighbourGraph) -> "csr_array":
    """The chance that a random walk goes from each landmark to each other."""
    return (graph.weights * (1 / graph.weights.sum(axis=1))[:, None]).tocsr()


def _open_borders(border: Floats, overlap: float) -> Mask:
    """The strongest borders, more of them with more overlap, and enough to keep all joined.

    A border's strength is its weight, over the geometric mean of its two patches' widest.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    widest = border.max(axis=1)
    one, other = np.triu(border).nonzero()
    strength = border[one, other] / np.sqrt(widest[one] * widest[other])
    order = np.argsort(-strength, kind="stable")[: int(_OPEN_BORDERS * overlap * len(border))]
    one, other, is_clear = one[order], other[order], overlap * strength[order] >= _FAINT
    is_open: Mask = minimum_spanning_tree(csr_array(-border)).toarray() != 0
    is_open[one[is_clear], other[is_clear]] = True
    # A thin ring is faint wherever chance has left a gap in it.
    one, other = one[~is_clear], other[~is_clear]
    taken = _shortcuts(is_open, one, other)
    is_open[one[taken], other[taken]] = True
    return is_open | is_open.T


def _shortcuts(is_joined: Mask, one: Indices, other: Indices) -> list[int]:
    """Join in turn each pair of patches whose way round is still long, and list those pairs."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    taken: list[int] = []
    if not len(one):
        return taken
    steps = dijkstra(csr_array(is_joined), directed=False, unweighted=True)
    for at, (a, b) in enumerate(zip(one, other, strict=True)):
        if steps[a, b] >= _LONG_WAY_ROUND:
            taken.append(at)
            through = steps[:, a, None] + 1 + steps[b]
            steps = np.minimum(steps, np.minimum(through, through.T))
    return taken


def _indicator(labels: Indices) -> "csr_array":
    return rows_as_groups(labels[:, None]).matrix(int(labels.max()) + 1)


def _largest_of_each(row: Indices, column: Indices, value: Floats) -> Counts:
    """The entry at which each row has its largest value; in a tie, that of the lowest column."""
    largest = np.zeros(row.max(initial=0) + 1)
    np.maximum.at(largest, row, value)
    tied = np.flatnonzero(value == largest[row])
    order = tied[np.lexsort((column[tied], row[tied]))]
    return order[np.diff(row[order], prepend=-1) > 0]
