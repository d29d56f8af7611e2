"""The number of neighbours, where the usual log2 of the rows would give patches a wrong shape."""

import numpy as np

from mapperlab.core.analysis.defaults.patch_count import OVERLAP, finest_count
from mapperlab.core.analysis.defaults.plateaus import Shape
from mapperlab.core.analysis.defaults.small_tables import neighbours_within_groups
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import (
    MOST_LANDMARKS,
    MUTUAL,
    NeighbourGraph,
    neighbour_graph,
)
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.covers.registry import PATCHES
from mapperlab.core.topology.loops.lasting import reported_loops
from mapperlab.core.topology.methods.mapper import mapper_graph

_QUERIES = 500
# Two links reach twice as many rows as one along a curve, up to three times as many on a surface,
# and four times or more in a solid.
_CURVES, _SURFACES = 2.1, 3.2
# Multiples of the usual number. Curves get less, or links would jump from one strand to the next.
_MORE_ON_CURVES, _MORE_ON_SURFACES, _LASTS_UNTIL = 1.5, 2, 3
_NO_LENS = np.empty((0, 0))


def unusual_neighbours(points: Points, settings: GraphSettings) -> tuple[int, str] | None:
    """The number and its reason, or None if the usual number will do."""
    usual = neighbour_graph(points, settings)
    if (count := neighbours_within_groups(points)) and count < usual.count:
        return count, "Any more would link small groups that lie clearly apart."
    if not count and (more := _closing_chance_gaps(points, usual, settings.seed)):
        return more, "More than usual, to close gaps that chance left among the rows."
    return None


def _closing_chance_gaps(points: Points, usual: NeighbourGraph, seed: int) -> int | None:
    """A larger number that mends a curve or a surface, and whose shape lasts as it grows further.

    Chance gaps break curves and make holes in surfaces. In a solid, links find a way round them.
    """
    from scipy.sparse.csgraph import connected_components

    one_link = usual.lengths[sample(len(usual), _QUERIES)]
    two_links = one_link + one_link @ usual.lengths
    growth = np.diff(two_links.indptr) / (np.diff(one_link.indptr) + 1)
    if not usual.count or np.median(growth) > _SURFACES:
        return None
    has_curves, further = np.quantile(growth, 0.25) < _CURVES, _LASTS_UNTIL * usual.count
    more = int(usual.count * (_MORE_ON_CURVES if has_curves else _MORE_ON_SURFACES))
    # Longer lists would have to leave a component that is smaller than they are.
    if np.bincount(connected_components(usual.lengths)[1]).min() <= further:
        return None
    few = points.subset(sample(len(points), MOST_LANDMARKS, seed)).as_whole_table()
    components, loops = shape = _shape(few, usual.count, seed)
    if not (has_curves or loops) or (other := _shape(few, more, seed)) == shape:
        return None
    is_mended = other[0] <= components and (other[1] >= loops if has_curves else other[1] < loops)
    return more if is_mended and other == _shape(few, further, seed) else None


def _shape(points: Points, neighbours: int, seed: int) -> Shape:
    given = {"cover": PATCHES, "clusterer": "neighbors", "overlap": OVERLAP, "radius": MUTUAL}
    settings = GraphSettings.parse(given | {"neighbors": neighbours, "seed": seed})
    count, _ = finest_count(neighbour_graph(points, settings), OVERLAP)
    graph = mapper_graph(points, _NO_LENS, settings.replace(intervals=count))
    return graph.components, reported_loops(points, graph)
