"""The nodes of new points that are near the graph's own, by the rule of its method."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.geometry.across import Across
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS, neighbour_graph, rank_weights
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.registry import most_lenses

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Arrivals(NamedTuple):
    """New points, of which those that are `near` have their `nearest` point within reach.

    A point that `is_copy` equals its nearest. `lenses` holds the values of each lens that is a
    column. `reaches(new, own)` says which pairs of a new point and an old one are within reach.
    """

    across: Across
    nearest: Indices
    near: Mask
    is_copy: Mask
    lenses: dict[str, Floats]
    reaches: Callable[[Indices, Indices], Mask]


class _Rule(NamedTuple):
    """The points that it decides, the pairs of a point and a node, and the fates of the rest."""

    decided: Mask
    points: Indices
    nodes: Indices
    fates: NDArray[np.uint8] | Fate


def nodes_of(pipeline: GraphPipeline, new: Arrivals) -> tuple[Indices, Indices, NDArray[np.uint8]]:
    """Pairs of a point and a node, and for each point its fate if it has no node.

    A point goes with its nearest, wherever the method has no rule that reaches further.
    """
    graph, method, rows = pipeline.graph, pipeline.method, pipeline.points.rows[new.nearest]
    rule = _Rule(np.zeros(len(rows), np.bool_), rows[:0], rows[:0], Fate.NOISE)
    if method.has_cells and new.lenses:
        rule = _in_cells(pipeline, new)
    elif method.has_cells and not most_lenses(pipeline.settings):
        rows = pipeline.points.rows[_leaders_by_vote(pipeline, new)]
    elif method.nodes_are_balls or method.nodes_are_vertices:
        rule = _at_landmarks(pipeline, new)
    followers = np.flatnonzero(new.near & ~rule.decided)
    held = graph.membership[rows[followers]].tocoo()
    fates = np.where(rule.decided, rule.fates, graph.fates[rows]).astype(np.uint8)
    return np.append(followers[held.row], rule.points), np.append(held.col, rule.nodes), fates


def _leaders_by_vote(pipeline: GraphPipeline, new: Arrivals) -> Indices:
    """For each point, its nearest neighbour in the node that most of its neighbours are in.

    The graph's own rows joined their patches by such a vote, so the nearest row alone would place
    new rows less well. In a large table they only followed the nearest landmark.
    """
    from scipy.sparse import csr_array

    points, graph, leaders = pipeline.points, pipeline.graph, new.nearest.copy()
    has_node = graph.fates[points.rows[leaders]] == Fate.IN_A_NODE
    voting = np.flatnonzero(new.near & ~new.is_copy & has_node).astype(np.int32)
    if len(points) > MOST_LANDMARKS or not voting.size:
        return leaders
    count = neighbour_graph(points, pipeline.settings).count
    near = new.across.neighbours(voting, points.numbers, count)
    membership = graph.membership[points.rows]
    weights = np.tile(rank_weights(count), len(near))
    starts = np.arange(len(near) + 1) * count
    votes = csr_array((weights, near.flatten(), starts), (len(near), len(points))) @ membership
    winners = np.repeat(votes.argmax(axis=1), count)
    is_in_winner = membership[near.ravel(), winners].reshape(near.shape)
    chosen = near[np.arange(len(near)), is_in_winner.argmax(axis=1)]
    # Distant neighbours must not outvote a small group that the point lies in.
    is_near = new.reaches(voting, chosen)
    leaders[voting[is_near]] = chosen[is_near]
    return leaders


def _at_landmarks(pipeline: GraphPipeline, new: Arrivals) -> _Rule:
    """In each ball that holds it, or at the nearest vertex."""
    graph, radius = pipeline.graph, pipeline.settings.ball_radius
    assert radius is not None
    landmarks = pipeline.points.rows.searchsorted(graph.origins).astype(np.int32)
    decided = new.near & ~new.is_copy
    if pipeline.method.nodes_are_balls:
        balls = new.across.within(landmarks, radius)
        kept = decided[balls.members]
        return _Rule(decided, balls.members[kept], balls.owners[kept], Fate.IN_NO_BALL)
    decided &= graph.fates[pipeline.points.rows[new.nearest]] == Fate.IN_A_NODE
    points, order = np.flatnonzero(decided).astype(np.int32), landmarks.argsort().astype(np.int32)
    vertices = new.across.nearest(points, landmarks[order])
    return _Rule(decided, points, order[landmarks[order].searchsorted(vertices)], Fate.NOISE)


def _in_cells(pipeline: GraphPipeline, new: Arrivals) -> _Rule:
    """A column that is a lens puts a point in cells of its own. In each, it joins the cluster of
    the nearest point there. Any other lens has the value that it has at the nearest point."""
    graph, own_lens = pipeline.graph, pipeline.lens
    lens = own_lens[new.nearest]
    for axis, name in enumerate(pipeline.lens_names):
        lens[:, axis] = new.lenses.get(name, lens[:, axis])
    intervals = cover_intervals(own_lens, pipeline.settings)
    cells, own_cells = cover_cells(lens, intervals), cover_cells(own_lens, intervals)
    of_new: csr_array = cells.matrix(len(lens)).T.tocsr()
    of_nearest = own_cells.matrix(len(own_lens)).T.tocsr()[new.nearest]
    decided = new.near & (np.diff((of_new != of_nearest).indptr) > 0)
    fates = np.where(np.diff(of_new.indptr), Fate.NOISE, Fate.OUTSIDE_THE_COVER).astype(np.uint8)
    points, nodes = [new.nearest[:0]], [new.nearest[:0]]
    for cell in np.intersect1d(cells.owners[decided[cells.members]], graph.origins).tolist():
        asking = cells.group(cell)[decided[cells.group(cell)]]
        leaders = new.across.nearest(asking, own_cells.group(cell))
        is_near = new.reaches(asking, leaders)
        held = graph.membership[pipeline.points.rows[leaders[is_near]]].tocoo()
        is_here = graph.origins[held.col] == cell
        points.append(asking[is_near][held.row[is_here]])
        nodes.append(held.col[is_here])
    return _Rule(decided, np.concatenate(points), np.concatenate(nodes), fates)
