"""The loops of Ball Mapper that are more than chance gaps between its balls."""

import numpy as np

from mapperlab.core.arrays import Counts, Indices
from mapperlab.core.graph import Graph
from mapperlab.core.nerve.assemble import weighted_edges
from mapperlab.core.nerve.cocycles import extends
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
_BITS_PER_STEP, _MOST_PROOFS = 256, 8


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
    radii, depth = _radii_on_the_way(points, centres, graph.settings.ball_radius)
    for radius in radii:
        edges, grown = _grown_nerve(points, graph, centres, radius)
        same_edges = edge_keys(edges).searchsorted(edge_keys(graph.edges))
        homology = grown._replace(classes=grown.classes[same_edges])
        if not homology.class_count:
            return homology, 0
        images = homology.vectors(*_generating_cycles(graph), graph.homology.class_count)
        (loops,) = homology.boundaries().add(images).nonzero()
        if not len(loops) or radius == radii[-1]:
            break
        # For each ball that holds a point, a proof costs a row of bits; the nerve, `depth` steps.
        if len(loops) * len(centres) / _BITS_PER_STEP < depth and len(loops) <= _MOST_PROOFS:
            cocycles = _cocycles(grown, [images.group(loop) for loop in loops.tolist()])
            if len(cocycles) == len(loops) and all(
                extends(points, centres, radii[-1], edges, values) for values in cocycles
            ):
                break
    return homology, len(loops)


def _radii_on_the_way(points: Points, centres: Indices, radius: float) -> tuple[list[float], float]:
    """Ascending, up to the grown radius, each costing a fraction of the next; and the number of
    grown balls that hold a typical point, or 0 where their nerve is cheap.

    In many columns, balls grown by half overlap enormously, long after the last loop has closed.
    """
    radii = [GROWTH * radius]
    if len(points) * len(centres) ** 2 <= _CHEAP:
        return radii, 0.0
    probes = np.random.default_rng(0).integers(len(points), size=_PROBES, dtype=np.int32)
    candidates = radius * np.linspace(GROWTH, 1, 16, endpoint=False)
    depths = (distance_block(points, probes, centres) <= candidates[:, None, None]).sum(axis=2)
    costs = len(points) * (depths**2).mean(axis=1)
    dearest = costs[0]
    for candidate, cost in zip(candidates.tolist(), costs, strict=True):
        if dearest > _CHEAP and cost <= dearest / _COST_STEP:
            radii.append(candidate)
            dearest = cost
    return radii[::-1], float(depths[0].mean())


def _grown_nerve(
    points: Points, graph: Graph, centres: Indices, radius: float
) -> tuple[Indices, Homology]:
    step = max(MAX_BALL_MEMBERS // len(points), 1)
    batches = (
        balls(points, centres[at : at + step], radius) for at in range(0, len(centres), step)
    )
    overlaps = find_overlaps(batches, len(points), fewest=2)
    edges, _ = weighted_edges(overlaps, len(centres), graph.settings)
    return edges, first_homology(edges, spanning_forest(len(centres), edges), overlaps.simplices)


def _cocycles(homology: Homology, loops: list[Indices]) -> list[Counts]:
    """For each loop, given as classes, edge values that tell it from all sums of those before."""
    words = homology.boundaries().fingerprints()
    edge_words = np.append(words, 0)[homology.classes]
    pivots: dict[int, int] = {}
    for classes in loops:
        word = int(np.bitwise_xor.reduce(words[classes]))
        while word.bit_length() in pivots:
            word ^= pivots[word.bit_length()]
        if word:
            pivots[word.bit_length()] = word
    return [edge_words >> (length - 1) & 1 for length in pivots]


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
