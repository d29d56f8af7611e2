"""How strong each feature of a graph is, measured on its rows and not on the graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.analysis.noise.cuts import isolation
from mapperlab.core.analysis.noise.holes import hole_sizes
from mapperlab.core.analysis.noise.links import COARSE, FINE, STEP_SIZES, Links, local_links
from mapperlab.core.analysis.noise.shells import hole_and_fork
from mapperlab.core.analysis.perturbations import RESAMPLED_SHARE
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.points.model import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_ROWS = 8
_STEPS_ASIDE, _NARROWING = 3, 3
# The coarse links that cross the two ends of an arc, if its points are evenly spaced.
_ACROSS_AN_ARC = COARSE // 2 * (COARSE // 2 + 1)
_ROOTS = 12


def feature_strengths(points: Points, links: Links, features: Sequence[Feature]) -> Floats:
    """A group's isolation, a loop's hole and a flare's length. `points` may be a sample."""
    rows, grown = _standing_in(points, links, features), local_links(points, RESAMPLED_SHARE)
    scales = list(zip(STEP_SIZES, links, grown, strict=True))
    strengths, loops = np.zeros(len(features)), {}
    for at, feature in enumerate(features):
        checkpoint()
        is_inside = np.isin(rows, feature.rows)
        if is_inside.sum() < _FEWEST_ROWS or feature.kind == "specks":
            continue
        if feature.kind == "loop":
            loops[at] = is_inside
        elif feature.kind == "flare":
            strengths[at] = max(
                step * _length(own, wider, is_inside) for step, own, wider in scales
            )
        elif _stands_apart(links.coarse, is_inside):
            strengths[at] = isolation(links.fine, is_inside)
    strengths[list(loops)] = hole_sizes(links, grown, list(loops.values()))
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

    An arc of a ring has few links to the rest too, but only because the ring is thin. Chance
    often thins a curve to a third, so a border that widens to no more than an arc's must be cut.
    """
    if (cut := _leaving(links, is_inside)) <= FINE:
        return True
    enough = max(_NARROWING * cut, _ACROSS_AN_ARC)
    return all(_widens(links, side, enough) for side in (is_inside, ~is_inside))


def _widens(links: "csr_array", side: Mask, enough: int) -> bool:
    for _ in range(_STEPS_ASIDE):
        side = side | (links @ side > 0)
        if _leaving(links, side) >= enough:
            return True
    return False


def _leaving(links: "csr_array", is_inside: Mask) -> int:
    return int(np.count_nonzero(~is_inside[links[is_inside].indices]))


def _length(links: "csr_array", grown: "csr_array", is_inside: Mask) -> float:
    """The steps from a flare's tip to the rest, but no more than the fork near its foot is long.

    Without a fork it is only the end of something, such as the cap that a lens cuts off a ring.
    """
    from scipy.sparse.csgraph import dijkstra

    foot = np.flatnonzero(is_inside & (links @ ~is_inside > 0))
    if not len(foot):
        return 0.0
    steps = dijkstra(links, indices=foot, min_only=True)
    depth = float(steps[is_inside & np.isfinite(steps)].max())
    # A graph often parts two arms some way beyond their fork, which may then lie on either side.
    sides = (np.flatnonzero(side & (steps <= depth)) for side in (is_inside, ~is_inside))
    roots = np.concatenate([near[sample(len(near), _ROOTS)] for near in sides]).astype(np.int32)
    fork, lasting = (hole_and_fork(each, roots, within=depth)[1] for each in (links, grown))
    # Growth shortens a true arm only to this share, but it closes the slits that split a sheet.
    return min(depth, fork, lasting / RESAMPLED_SHARE)
