"""How strong each feature of a graph is, measured on its rows and not on the graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.analysis.noise.cuts import isolation
from mapperlab.core.analysis.noise.links import FINE, Links
from mapperlab.core.analysis.noise.shells import hole_and_fork
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.points.model import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_ROWS = 8
_STEPS_ASIDE, _NARROWING = 3, 3
_TRIES, _ROOTS = 6, 12


def feature_strengths(points: Points, links: Links, features: Sequence[Feature]) -> Floats:
    """A group's isolation, a loop's hole and a flare's length. `points` may be a sample."""
    rows = _standing_in(points, links, features)
    strengths = np.zeros(len(features))
    for at, feature in enumerate(features):
        checkpoint()
        is_inside = np.isin(rows, feature.rows)
        if is_inside.sum() < _FEWEST_ROWS or feature.kind == "specks":
            continue
        if feature.kind == "loop":
            strengths[at] = max(_hole(each, is_inside) for each in links)
        elif feature.kind == "flare":
            strengths[at] = max(_length(each, is_inside) for each in links)
        elif _stands_apart(links.coarse, is_inside):
            strengths[at] = isolation(links.fine, is_inside)
    return strengths


def _standing_in(points: Points, links: Links, features: Sequence[Feature]) -> Indices:
    """Each point's row or, if the graph drops it or leaves it in a speck, the nearest kept row."""
    from scipy.sparse.csgraph import dijkstra

    kept = [each.rows for each in features if each.kind == "component"]
    placed = np.flatnonzero(np.isin(points.rows, np.concatenate(kept) if kept else []))
    if len(placed) in (0, len(points)):
        return points.rows
    nearest = dijkstra(links.coarse, indices=placed, min_only=True, return_predecessors=True)[2]
    return points.rows[np.where(nearest < 0, points.numbers, nearest)]


def _stands_apart(links: "csr_array", is_inside: Mask) -> bool:
    """Whether far fewer links cross a group's border than would cross it a few steps to each side.

    An arc of a ring has few links to the rest too, but only because the ring is thin.
    """
    if (cut := _leaving(links, is_inside)) <= FINE:
        return True
    return all(_widens(links, side, _NARROWING * cut) for side in (is_inside, ~is_inside))


def _widens(links: "csr_array", side: Mask, enough: int) -> bool:
    for _ in range(_STEPS_ASIDE):
        side = side | (links @ side > 0)
        if _leaving(links, side) >= enough:
            return True
    return False


def _leaving(links: "csr_array", is_inside: Mask) -> int:
    return int(np.count_nonzero(~is_inside[links[is_inside].indices]))


def _length(links: "csr_array", is_inside: Mask) -> float:
    """The steps from a flare's tip to the rest, but no more than the fork near its foot is long.

    Without a fork it is only the end of something, such as the cap that a lens cuts off a ring.
    """
    from scipy.sparse.csgraph import dijkstra

    foot = np.flatnonzero(is_inside & (links @ ~is_inside > 0))
    if not len(foot):
        return 0.0
    steps = dijkstra(links, indices=foot, min_only=True)
    depth = float(steps[is_inside & np.isfinite(steps)].max())
    # A graph often parts two arms some way beyond their fork.
    near = np.flatnonzero(~is_inside & (steps <= depth)).astype(np.int32)
    return min(depth, hole_and_fork(links, near[sample(len(near), _ROOTS)], within=depth)[1])


def _hole(links: "csr_array", is_inside: Mask) -> float:
    """Half the steps of the shortest way round a loop's hole, less the step that closes it.

    Every point takes the colour of the nearest of three on the loop. A way goes round if it passes
    between the first and the last colour an odd number of times. Where there is no hole the three
    colours meet, and that way is a triangle.
    """
    from scipy.sparse.csgraph import dijkstra

    own = np.flatnonzero(is_inside)
    near = np.flatnonzero(is_inside | (links @ is_inside > 0))
    widest = 0.0
    for first in np.random.default_rng(0).permutation(own)[:_TRIES]:
        steps = [dijkstra(links, indices=first)]
        if len(reached := own[np.isfinite(steps[0][own])]) < _FEWEST_ROWS:
            continue
        by_steps = reached[steps[0][reached].argsort()]
        steps.append(dijkstra(links, indices=by_steps[2 * len(by_steps) // 3]))
        steps.append(dijkstra(links, indices=reached[np.minimum(*steps)[reached].argmax()]))
        colours = np.argmin(steps, axis=0)
        if np.all([links @ (colours == each) > 0 for each in range(3)], axis=0).any():
            continue
        if np.isfinite(_way_round(links[near][:, near], colours[near])):
            widest = max(widest, _way_round(links, colours) / 2 - 1)
    return widest


def _way_round(links: "csr_array", colours: Indices) -> float:
    """On two sheets that swap where the first colour meets the last, it leads to the other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    count, pairs = len(colours), links.tocoo()
    swaps = np.abs(colours[pairs.row] - colours[pairs.col]) == 2
    sources = np.unique(pairs.row[swaps & (colours[pairs.row] == 0)])
    if not len(sources):
        return np.inf
    starts = np.concatenate([pairs.row, pairs.row + count])
    ends = np.concatenate([pairs.col + count * swaps, pairs.col + count * ~swaps])
    places = starts.astype(np.int32), ends.astype(np.int32)
    sheets = coo_array((np.tile(pairs.data, 2), places), (2 * count,) * 2).tocsr()
    return float(dijkstra(sheets, indices=sources)[np.arange(len(sources)), sources + count].min())
