"""The loops that are more than chance gaps between nodes: those that outlast the nodes' growth."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.landmarks import ball_radius
from mapperlab.core.geometry.kernels.within import MAX_BALL_MEMBERS
from mapperlab.core.geometry.neighbour_graph import MUTUAL, neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import balls, distance_block
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.cocycles import extends
from mapperlab.core.topology.methods.registry import method_of, uses_links
from mapperlab.core.topology.nerve import weighted_edges
from mapperlab.core.topology.simplicial.forest import spanning_forest
from mapperlab.core.topology.simplicial.homology import Homology, first_homology
from mapperlab.core.topology.simplicial.overlaps import edge_keys, find_overlaps

GROWTH = 1.5
# A nerve costs the sum, over the rows, of the square of the number of balls that hold the row.
_CHEAP, _COST_STEP = 1_000_000, 8
_PROBES = 32
_MOST_STEPS = 2_000_000_000
_BITS_PER_STEP, _MOST_PROOFS = 256, 8


class Lasting(NamedTuple):
    """The classes of the graph's edges where loops are judged, and the loops they make there.

    `growth` is below `GROWTH` only if larger balls were past a limit; some loops may then close.
    """

    homology: Homology
    loops: int
    growth: float = GROWTH


def reported_loops(points: Points, graph: Graph) -> int:
    return loops_and_growth(points, graph)[0]


def loops_and_growth(points: Points, graph: Graph) -> tuple[int] | tuple[int, float]:
    """For balls and on the neighbour graph, the rank of the map on H1 as the nodes grow.

    Under other settings it is `graph.loops`.

    The growth follows only if a limit cut it short.
    """
    _, loops, growth = _lasting(points, graph) if graph.loops else (None, 0, GROWTH)
    return (loops,) if growth == GROWTH else (loops, growth)


def reported_homology(points: Points, graph: Graph, reach: float = MUTUAL) -> tuple[Homology, int]:
    """On the neighbour graph, nodes grow along the links that are no longer than `reach`."""
    return _lasting(points, graph, reach)[:2]


def has_chance_holes(settings: GraphSettings) -> bool:
    return method_of(settings).nodes_are_balls or uses_links(settings)


def growth_note(growth: float) -> str:
    """What to say beside a count of loops that is only an upper bound."""
    how_far = f"could grow by only {growth - 1:.0%}" if growth > 1 else "could not grow"
    return (
        "Some loops may be chance holes. A loop counts if it survives growing the balls by half, "
        f"but these {how_far} before they overlapped too much to compute. Use fewer balls."
    )


def _lasting(points: Points, graph: Graph, reach: float = MUTUAL) -> Lasting:
    found = Lasting(graph.homology, graph.loops)
    if not graph.loops or not has_chance_holes(graph.settings):
        return found
    if uses_links(graph.settings):
        homology, loops = _surviving(graph, *_nerve_along_links(points, graph, reach))
        return Lasting(homology, len(loops))
    own = reached = ball_radius(graph.settings)
    centres = points.rows.searchsorted(graph.origins).astype(np.int32)
    radii, depth = _radii_on_the_way(points, centres, own)
    for radius in radii:
        try:
            edges, grown = _grown_nerve(points, graph, centres, radius)
            homology, loops = _surviving(graph, edges, grown)
        except LimitError:
            return found._replace(growth=reached / own)
        found, reached = Lasting(homology, len(loops)), radius
        if not loops or radius == radii[-1]:
            break
        # For each ball that holds a point, a proof costs a row of bits; the nerve, `depth` steps.
        if len(loops) * len(centres) / _BITS_PER_STEP < depth and len(loops) <= _MOST_PROOFS:
            cocycles = _cocycles(grown, loops)
            if len(cocycles) == len(loops) and all(
                extends(points, centres, radii[-1], edges, values) for values in cocycles
            ):
                break
    return found


def _surviving(graph: Graph, edges: Indices, grown: Homology) -> tuple[Homology, list[Indices]]:
    """The classes of the graph's edges in a grown nerve, and those of each loop still open."""
    same_edges = edge_keys(edges).searchsorted(edge_keys(graph.edges))
    homology = grown._replace(classes=grown.classes[same_edges])
    if not homology.class_count:
        return homology, []
    images = homology.vectors(*_generating_cycles(graph), graph.homology.class_count)
    (loops,) = homology.boundaries(_MOST_STEPS).add(images).nonzero()
    return homology, [images.group(loop) for loop in loops.tolist()]


def _nerve_along_links(points: Points, graph: Graph, reach: float) -> tuple[Indices, Homology]:
    """Each node takes in every landmark that is linked within `reach` to one of its own."""
    links, (offsets, rows) = neighbour_graph(points, graph.settings), graph.memberships
    numbers = rows if len(points) == graph.row_count else points.rows.searchsorted(rows)
    nodes = links.landmarks_of(Groups(offsets, np.asarray(numbers, np.int32))).matrix(len(links))
    is_short = links.lengths.copy()
    is_short.data = 1.0 * (is_short.data <= reach)
    return _nerve([Groups.of_matrix(nodes + nodes @ is_short)], len(links), graph.node_count, 1)


def _nerve(
    batches: Iterable[Groups], members: int, nodes: int, min_weight: int
) -> tuple[Indices, Homology]:
    overlaps = find_overlaps(batches, members, fewest=2)
    edges, _ = weighted_edges(overlaps, nodes, min_weight)
    return edges, first_homology(edges, spanning_forest(nodes, edges), overlaps.simplices)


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
    return _nerve(batches, len(points), len(centres), graph.settings.min_weight)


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
