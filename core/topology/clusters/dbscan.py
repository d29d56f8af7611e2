"""Exact DBSCAN, with no neighbour lists."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.compare import new_scratch, visits_per_call
from mapperlab.core.geometry.kernels.distances import point_numbers
from mapperlab.core.geometry.kernels.embedding import space_of
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, build_trees
from mapperlab.core.geometry.kernels.lanes import LANES
from mapperlab.core.geometry.kernels.split import MAX_DEPTH
from mapperlab.core.geometry.metrics import COSINE, STORED
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.clumps import clumps, is_blurred
from mapperlab.core.topology.clusters.dbscan_state import (
    BORDER,
    COUNT,
    JOIN,
    NOISE,
    DbscanState,
    attach,
    join,
)
from mapperlab.core.topology.clusters.dbscan_walk import walk_trees

# Postponed pairs kept for each point. Past this the trees are walked again, so memory is linear.
POSTPONED_PER_POINT = 8


def dbscan_at_settings(points: Points, cells: Groups, settings: GraphSettings) -> Indices:
    if settings.radius is None:
        raise SettingError("DBSCAN needs a radius.")
    return dbscan_cells(points, cells, settings.radius, settings.min_samples or 1)


def dbscan_labels(points: Points, cell: Indices, radius: float, min_samples: int) -> Indices:
    """For each point of the cell, the position of its cluster's first core point, or -1."""
    return dbscan_cells(points, Groups(np.array([0, len(cell)]), cell), radius, min_samples)


def dbscan_cells(
    points: Points, cells: Groups, radius: float, min_samples: int, forest: KDForest | None = None
) -> Indices:
    """Like `dbscan_labels` for several cells at once, with positions in `cells.members`.

    Their `forest`, if it is already built, serves any radius.
    """
    space, size, scratch = space_of(points), len(cells.members), new_scratch()
    labels, members = np.empty(size, np.int32), point_numbers(cells.members)
    radius, min_samples = float(radius), int(min_samples)
    if _label_tight_cells(space.exact, radius, min_samples, cells.offsets, members, labels):
        return labels
    forest = forest or build_trees(space, members, cells.offsets)
    if is_blurred(space, forest, radius) and (parts := list(clumps(points, cells, radius))):
        for clump, own_cells, entries in parts:
            found = dbscan_cells(clump, own_cells, radius, min_samples)
            labels[entries] = np.where(found < 0, -1, entries[found])
        return labels
    state = DbscanState(
        min_samples,
        parents=np.empty(size, np.int32),
        marks=np.empty(size + LANES, np.int32)[:size],
        status=np.full((len(forest.nodes), 4), -1),
        postponed=np.empty((size * min(min_samples - 1, POSTPONED_PER_POINT), 4), np.int32),
    )
    stack = np.empty((cells.group_count + 4 * MAX_DEPTH, 2), np.int64)
    work = visits_per_call(space.approx)
    task = (space.exact, space.approx, radius, forest, state, scratch, stack, work)

    def walk(stage: int) -> int:
        top, postponed = cells.group_count, 0
        stack[:top] = np.arange(top)[:, None]
        while top:
            checkpoint()
            top, postponed = walk_trees(*task, stage, top, postponed)
        return postponed

    postponed = walk(COUNT)
    if postponed <= len(state.postponed):
        _label(forest, state, postponed, labels)
    else:
        walk(JOIN)
        _label(forest, state, 0, labels)
        walk(BORDER)
        labels[forest.order] = np.where(state.marks == NOISE, -1, state.marks)
    return labels


@bare_kernel
def _label_tight_cells(
    exact: ExactMetric,
    radius: float,
    min_samples: int,
    offsets: Counts,
    members: Indices,
    labels: Indices,
) -> bool:
    """Label the cells without a tree, if each is within half the radius of its first point."""
    if exact.metric in (COSINE, STORED):  # They have no triangle inequality.
        return False
    for cell in range(len(offsets) - 1):
        start, stop = offsets[cell], offsets[cell + 1]
        for entry in range(start, stop):
            if distance(exact, as_int64(members[start]), as_int64(members[entry])) > 0.499 * radius:
                return False
            labels[entry] = start if stop - start >= min_samples else -1
    return True


@bare_kernel
def _label(forest: KDForest, state: DbscanState, postponed: int, labels: Indices) -> None:
    """Use the postponed pairs, and label each cluster by its first core entry."""
    order, parents, marks = forest.order, state.parents, state.marks
    records = state.postponed[:postponed]
    for i in range(postponed):
        join(forest, state, records[i, 0], records[i, 1], records[i, 2], records[i, 3] & 0xFFFFFFFF)
    for place in range(len(marks)):
        marks[place] = order[place] if marks[place] >= state.min_samples else NOISE
    for place in range(len(marks)):
        root = find(parents, place)
        marks[root] = min(marks[root], marks[place])
    for place in range(len(marks)):
        marks[place] = marks[find(parents, place)]
    for i in range(postponed):
        attach(
            forest, state, records[i, 0], records[i, 1], records[i, 2], records[i, 3] & 0xFFFFFFFF
        )
    for place in range(len(marks)):
        labels[order[place]] = marks[place] if marks[place] != NOISE else -1
