"""Seeded samples of shapes whose topology is known."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.data.table import Column, Table

_RING_RADIUS, _TUBE_RADIUS = 3.0, 1.0
# Rows stray from a grid by this share of a step: enough to look sampled, and too little to
# wrinkle the mesh with critical points that the surface does not have.
_JITTER = 0.3


def torus() -> Table:
    return _table(*torus_mesh(80, 25))


def double_torus() -> Table:
    """A torus with a cap cut off at x = 0, and its mirror image sewn to the cut."""
    half, triangles = torus_mesh(64, 22)
    half[:, 0] -= _RING_RADIUS + 0.3 * _TUBE_RADIUS
    inside = half[:, 0] < 0
    triangles = triangles[inside[triangles].any(axis=1)]
    half[~inside, 0] = 0
    twins = np.arange(len(half)) + len(half) * inside
    used, mesh = np.unique(np.vstack([triangles, twins[triangles]]), return_inverse=True)
    return _table(np.vstack([half, half * [-1, 1, 1]])[used], mesh.astype(np.int32))


def sphere() -> Table:
    from scipy.spatial import ConvexHull

    directions = np.random.default_rng(0).normal(size=(1500, 3))
    coordinates = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return _table(coordinates, ConvexHull(coordinates).simplices.astype(np.int32))


def circle() -> Table:
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 1000)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    return _table(ring + random.normal(0, 0.04, ring.shape))


def flares() -> Table:
    """Three arms that thin out from a dense core."""
    random = np.random.default_rng(0)
    tips = np.array([[-8.0, 0, -1], [7, 5, -2], [6, -4, 4]])
    arms = np.repeat(np.arange(len(tips)), 500)
    along = random.random((len(arms), 1)) ** 1.4
    coordinates = along * tips[arms] + random.normal(0, 0.4 - 0.2 * along, (len(arms), 3))
    columns = (*_table(coordinates).columns, Column("arm", "category", ("A", "B", "C")))
    return Table(columns, np.column_stack([coordinates, arms]))


def torus_mesh(ring_steps: int, tube_steps: int) -> tuple[Floats, Indices]:
    steps = np.array([ring_steps, tube_steps])
    grid = np.indices((ring_steps, tube_steps)).reshape(2, -1).T
    shifts = np.random.default_rng(0).uniform(-_JITTER, _JITTER, grid.shape)
    ring, tube = (2 * np.pi * (grid + shifts) / steps).T
    reach = _RING_RADIUS + _TUBE_RADIUS * np.cos(tube)
    coordinates = [reach * np.cos(ring), reach * np.sin(ring), _TUBE_RADIUS * np.sin(tube)]
    corners = (grid[:, None] + [[0, 0], [1, 0], [1, 1], [0, 1]]) % steps @ [tube_steps, 1]
    triangles = corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return np.column_stack(coordinates), triangles.astype(np.int32)


def _table(coordinates: Floats, mesh: Indices | None = None) -> Table:
    columns = tuple(Column(name, "number") for name in "xyz"[: coordinates.shape[1]])
    return Table(columns, coordinates, mesh=mesh)
