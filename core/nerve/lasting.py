"""The loops of Ball Mapper that are more than chance gaps between its balls."""

import numpy as np

from mapperlab.core.arrays import Counts, Indices
from mapperlab.core.graph import Graph
from mapperlab.core.nerve.assemble import weighted_edges
from mapperlab.core.nerve.cycles import shortest_cycles
from mapperlab.core.nerve.forest import spanning_forest
from mapperlab.core.nerve.homology import Homology, first_homology
from mapperlab.core.nerve.overlaps import edge_keys, find_overlaps
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import distance_block
from mapperlab.core.space.neighbours import balls
from mapperlab.core.space.within import MAX_BALL_MEMBERS

GROWTH = 1.5
# A nerve costs the sum, over the rows, of the square of the number of balls that hold the row.
_CHEAP, _COST_STEP = 1_000_000, 8
_PROBES = 32


def reported_loops(points: Points, graph: Graph) -> int:
    """For Ball Mapper, the rank of the map on H1 as its balls grow by half; else `graph.loops`."""
    return reported_homology(points, graph)[1] if graph.loops else 0


def reported_cycles(points: Points, graph: Graph) -> list[Indices]:
    """A shortest cycle of nodes for each reported loop, shortest first."""
    return shortest_cycles(graph, *reported_homology(points, graph)) if graph.loops else []


def reported_homology(points: Points, graph: Graph) -> tuple[Homology, int]:
    """The classes of the graph's edges where loops are judged, and the loops they make there."""
    if graph.settings.method != "ball" or not graph.loops:
        return graph.homology, graph.loops
    assert graph.settings.ball_radius is not None
    centres = points.rows.searchsorted(graph.origins).astype(np.int32)
    for radius in _radii_on_the_way(points, centres, graph.settings.ball_radius):
        homology, count = _after_growing(points, graph, centres, radius)
        if not count:
            break
    return homology, count


def _radii_on_the_way(points: Points, centres: Indices, radius: float) -> list[float]:
    """Ascending, up to the grown radius, each costing a fraction of the next.

    In many columns, balls grown by half overlap enormously, long after the last loop has closed.
    """
    radii = [GROWTH * radius]
    if len(points) * len(centres) ** 2 <= _CHEAP:
        return radii
    probes = np.random.default_rng(0).integers(len(points), size=_PROBES, dtype=np.int32)
    candidates = radius * np.linspace(GROWTH, 1, 16, endpoint=False)
    depths = (distance_block(points, probes, centres) <= candidates[:, None, None]).sum(axis=2)
    costs = len(points) * (depths**2).mean(axis=1)
    dearest = costs[0]
    for candidate, cost in zip(candidates.tolist(), costs, strict=True):
        if dearest > _CHEAP and cost <= dearest / _COST_STEP:
            radii.append(candidate)
            dearest = cost
    return radii[::-1]


def _after_growing(
    points: Points, graph: Graph, centres: Indices, radius: float
) -> tuple[Homology, int]:
    step = max(MAX_BALL_MEMBERS // len(points), 1)
    batches = (
        balls(points, centres[at : at + step], radius) for at in range(0, len(centres), step)
    )
    overlaps = find_overlaps(batches, len(points), fewest=2)
    edges, _ = weighted_edges(overlaps, len(centres), graph.settings)
    grown = first_homology(edges, spanning_forest(len(centres), edges), overlaps.simplices)
    same_edges = edge_keys(edges).searchsorted(edge_keys(graph.edges))
    homology = grown._replace(classes=grown.classes[same_edges])
    if not homology.class_count:
        return homology, 0
    images = homology.vectors(*_generating_cycles(graph), graph.homology.class_count)
    return homology, int(homology.boundaries().add(images).sum())


def _generating_cycles(graph: Graph) -> tuple[Counts, Indices]:
    """A cycle for each class of the graph's homology, as pairs of its number and an edge."""
    positions = graph.forest.positions
    classes, first_edges = np.unique(graph.homology.classes, return_index=True)
    closing = first_edges[classes >= 0].astype(np.int32)
    cycles = np.arange(len(closing))
    owners, edges = [cycles], [closing]
    # The two ends of each edge climb the forest until they meet.
    one, other = graph.edges[closing].T
    while len(cycles):
        later = np.where(positions[one] > positions[other], one, other)
        step = graph.forest.parent_edge[later]
        owners.append(cycles)
        edges.append(step)
        one, other = one + other - later, graph.edges[step].sum(axis=1) - later
        apart = one != other
        cycles, one, other = cycles[apart], one[apart], other[apart]
    return np.concatenate(owners), np.concatenate(edges)
