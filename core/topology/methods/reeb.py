"""The exact Reeb graph of a piecewise-linear function on a triangle complex."""

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.data.real_numbers import real_numbers
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.rips import rips_complex
from mapperlab.core.topology.nerve import in_table_rows
from mapperlab.core.topology.simplicial.forest import spanning_forest
from mapperlab.core.topology.simplicial.levels import level_steps
from mapperlab.core.topology.simplicial.overlaps import edge_keys, keyed_edges, offsets_of

ARC = -1


def reeb_graph(
    points: Points, lens: Floats, settings: GraphSettings, mesh: Indices | None = None
) -> Graph:
    """Of the first lens, on `mesh` (triangles of table rows) or else on the Rips complex."""
    if mesh is None:
        vertices, vertex_of, edges, (triangles,) = rips_complex(points, settings, max_dim=2)
    else:
        vertices = vertex_of = points.numbers
        point_of = np.full(points.row_count, -1, np.int32)
        point_of[points.rows] = vertices
        triangles, edges = _proper_simplices(point_of[mesh])
    node_of, arcs, critical = _reeb_nodes(lens[vertices, 0], triangles, edges)
    origins = np.where(critical == ARC, ARC, vertices[critical]).astype(np.int32)
    nodes = _memberships(node_of[vertex_of], arcs, origins)
    memberships, fates = in_table_rows(points, nodes, np.zeros(len(points), np.uint8))
    origins = np.where(origins == ARC, origins, points.rows[origins])
    joins = keyed_edges(np.sort(edge_keys(arcs[:, [0, 1, 1, 2]].reshape(-1, 2))))
    weights = np.ones(len(joins), np.int64)
    return Graph(memberships, joins, weights, origins, fates, settings, cliques=())


def reeb_of_mesh(mesh: Indices, heights: Floats, settings: GraphSettings) -> Graph:
    """`mesh` is (t, 3) positions in `heights`. A vertex whose height is NaN is left out."""
    rows = np.flatnonzero(~np.isnan(heights)).astype(np.int32)
    lens = heights[rows, None]
    return reeb_graph(Points(lens, rows, len(heights)), lens, settings, mesh)


def checked_surface(triangles: ArrayLike, values: ArrayLike) -> tuple[Indices, Floats]:
    heights, mesh = _checked_values(values), _checked_triangles(triangles)
    if mesh.size and not 0 <= mesh.min() <= mesh.max() < len(heights):
        raise SettingError(
            f"triangles must number the {len(heights):,} values from 0; "
            f"got {mesh.min():,.0f} to {mesh.max():,.0f}."
        )
    return mesh.astype(np.int32), heights


def _checked_values(values: ArrayLike) -> Floats:
    heights = real_numbers(values, "values must be numbers, one for each vertex.")
    if heights.shape[1:] not in ((), (1,)) or not heights.ndim or not heights.size:
        raise SettingError(f"values must be one number for each vertex; got shape {heights.shape}.")
    if np.isinf(heights).any():
        raise SettingError("values must be finite; use NaN to leave a vertex out.")
    if np.isnan(heights).all():
        raise SettingError("values are all NaN; give at least one vertex a value.")
    return heights.ravel()


def _checked_triangles(triangles: ArrayLike) -> Floats:
    rule = "triangles must have three whole vertex numbers in each row"
    try:
        mesh = np.asarray(triangles, np.float64)
    except (TypeError, ValueError):
        raise SettingError(f"{rule}.") from None
    if mesh.size and mesh.shape[1:] != (3,):
        raise SettingError(f"{rule}; got shape {mesh.shape}.")
    if not (np.isfinite(mesh) & (mesh == mesh.round())).all():
        raise SettingError(f"{rule}; got fractions or blanks.")
    return mesh.reshape(-1, 3)


def _proper_simplices(mesh: Indices) -> tuple[Indices, Indices]:
    """The whole triangles, and the edges left of those with a missing (-1) or repeated corner."""
    a, b, c = mesh.T
    whole = (a != b) & (b != c) & (a != c) & (a | b | c >= 0)
    sides = mesh[~whole][:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    return mesh[whole], sides[(sides[:, 0] != sides[:, 1]) & (sides.min(axis=1) >= 0)]


def _reeb_nodes(
    values: Floats, triangles: Indices, edges: Indices
) -> tuple[Indices, Indices, Indices]:
    """The node of each vertex; (lower end, arc, upper end) for each arc; each node's vertex.

    Nodes are numbered upwards: each critical point, then the arcs that rise from it.
    """
    order = values.argsort(kind="stable").astype(np.int32)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    steps = level_steps(len(order), np.sort(rank[triangles]), np.sort(rank[edges]))
    # Ties were broken by position. Contracting the steps that do not rise undoes that.
    flat = np.equal(*values[order][steps.T])
    *_, level_of, level_count = spanning_forest(len(order), steps[flat])
    steps = level_of[steps[~flat]]
    ups, downs = (np.bincount(end, minlength=level_count) for end in steps.T)
    regular = (ups == 1) & (downs == 1)
    inner = regular[steps]
    chain_of = spanning_forest(level_count, steps[inner.all(axis=1)]).tree
    top_of = np.empty(level_count, np.int32)
    last_steps = steps[~inner[:, 1]]
    top_of[chain_of[last_steps[:, 0]]] = last_steps[:, 1]

    first_steps = steps[~inner[:, 0]]
    bottoms, seconds = first_steps[first_steps[:, 0].argsort(kind="stable")].T
    tops = np.where(regular[seconds], top_of[chain_of[seconds]], seconds)
    numbers = offsets_of(np.where(regular, 0, 1 + ups))
    arcs = (~regular).cumsum()[bottoms] + np.arange(len(bottoms))
    node_of_chain = np.empty(level_count, np.int32)
    node_of_chain[chain_of[seconds]] = arcs
    node_of_chain[chain_of[~regular]] = numbers[:-1][~regular]
    node_of = node_of_chain[chain_of[level_of[rank]]]

    critical = np.full(numbers[-1], len(order), np.int32)
    np.minimum.at(critical, node_of, np.arange(len(order), dtype=np.int32))
    critical[arcs] = ARC
    ends = np.column_stack([numbers[bottoms], arcs, numbers[tops]]).astype(np.int32)
    return node_of, ends, critical


def _memberships(node_of: Indices, arcs: Indices, origins: Indices) -> Groups:
    """An arc that passes no point holds its two ends, so that every node has a place and colour."""
    bare = arcs[np.bincount(node_of, minlength=len(origins))[arcs[:, 1]] == 0]
    owners = np.concatenate([node_of, bare[:, 1], bare[:, 1]])
    members = np.concatenate([np.arange(len(node_of)), origins[bare[:, 0]], origins[bare[:, 2]]])
    keys = np.sort(edge_keys(np.column_stack([owners, members])))
    sizes = np.bincount(owners, minlength=len(origins))
    return Groups(offsets_of(sizes), keyed_edges(keys)[:, 1].copy())
