"""The Vietoris–Rips complex, on all rows or on landmarks."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.landmarks import choose_landmarks
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import balls, nearest
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.nerve import MAX_EDGES, in_table_rows
from mapperlab.core.topology.simplicial.cliques import larger_cliques
from mapperlab.core.topology.simplicial.overlaps import edge_keys, keyed_edges, labelled_groups

ALL_ROWS_UP_TO = 5_000
MAX_SIMPLICES = 20_000_000
# Landmarks a whole radius apart would have no edges. At a third of it, two rows within that
# third of each other still have the same vertex or joined ones.
NET_SHARE = 1 / 3
_PROBES = 128


class RipsComplex(NamedTuple):
    """`vertices` are point numbers. The other arrays hold positions in `vertices`."""

    vertices: Indices
    vertex_of: Indices
    edges: Indices
    cliques: tuple[Indices, ...]


def rips_graph(points: Points, _: object, settings: GraphSettings, *__: object) -> Graph:
    """A node for each vertex, holding the rows nearest to it."""
    vertices, vertex_of, edges, cliques = rips_complex(points, settings, settings.max_dim)
    nodes = labelled_groups(vertex_of, len(vertices))
    memberships, fates = in_table_rows(points, nodes, np.zeros(len(points), np.uint8))
    weights = np.ones(len(edges), np.int64)
    return Graph(memberships, edges, weights, points.rows[vertices], fates, settings, cliques)


def rips_complex(points: Points, settings: GraphSettings, max_dim: int) -> RipsComplex:
    assert settings.ball_radius is not None
    vertices = _vertices(points, settings, settings.ball_radius)
    among = np.sort(vertices)
    vertex_of = np.full(len(points), -1, np.int32)
    vertex_of[vertices] = np.arange(len(vertices))
    edges = _edges(points, vertices, among, vertex_of, settings.ball_radius)
    levels, capacity = [edges], MAX_SIMPLICES
    for dimension in range(2, max_dim + 1):
        checkpoint()
        cliques = larger_cliques(levels[-1], edges, len(vertices), capacity)
        if cliques is None:
            kind = "triangles" if dimension == 2 else "simplices"
            other = "" if dimension == 2 else " or max_dim"
            raise _too_large(f"{MAX_SIMPLICES:,} {kind}", other)
        levels.append(cliques)
        capacity -= len(cliques)
    if len(others := np.flatnonzero(vertex_of < 0).astype(np.int32)):
        vertex_of[others] = vertex_of[nearest(points, others, 1, among)[1][:, 0]]
    return RipsComplex(vertices, vertex_of, edges, tuple(levels[1:]))


def vertex_rule(count: int, settings: GraphSettings) -> object:
    """The setting `landmarks` as it applies to `count` points, or None if all are vertices."""
    rule = settings.landmarks
    if rule is None:
        return None if count <= ALL_ROWS_UP_TO else "greedy"
    return None if isinstance(rule, int) and rule >= count else rule


def _vertices(points: Points, settings: GraphSettings, radius: float) -> Indices:
    if (rule := vertex_rule(len(points), settings)) is None:
        return points.numbers
    net = settings.updated({"landmarks": rule, "ball_radius": NET_SHARE * radius})
    landmarks = choose_landmarks(points, net)
    return landmarks[np.sort(np.unique(landmarks, return_index=True)[1])]


def _edges(
    points: Points, vertices: Indices, among: Indices, vertex_of: Indices, radius: float
) -> Indices:
    refusal = _too_large(f"{MAX_EDGES:,} edges")
    if len(vertices) ** 2 > 2 * MAX_EDGES:
        # Refuse from a sample, before the neighbours of all vertices fill the memory.
        probes = np.random.default_rng(0).choice(vertices, _PROBES)
        degree = balls(points, probes, radius, among, strict=True).sizes.mean() - 1
        if degree * len(vertices) > 4 * MAX_EDGES:
            raise refusal
    near = balls(points, vertices, radius, among, strict=True)
    pairs = np.column_stack([near.owners, vertex_of[near.members]])
    keys = edge_keys(pairs)[pairs[:, 0] < pairs[:, 1]]
    if len(keys) > MAX_EDGES:
        raise refusal
    return keyed_edges(np.sort(keys, kind="stable"))


def _too_large(limit: str, other_setting: str = "") -> LimitError:
    return LimitError(
        f"The Vietoris–Rips complex would have more than {limit}. "
        f"Lower ball_radius{other_setting}, or set landmarks to a smaller count."
    )
