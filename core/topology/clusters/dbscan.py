"""Exact DBSCAN, with no neighbour lists."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.disjoint_set import find
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel, inlined
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.approximation import space_of
from mapperlab.core.geometry.kernels.compare import new_scratch, visits_per_call
from mapperlab.core.geometry.kernels.distances import point_numbers
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes, build_trees, whole_tree
from mapperlab.core.geometry.kernels.lanes import LANES, first_lane, lane_count
from mapperlab.core.geometry.kernels.split import LEFT, MAX_DEPTH, START, STOP
from mapperlab.core.geometry.metrics import COSINE, STORED
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.clumps import clumps, is_blurred
from mapperlab.core.topology.clusters.dbscan_state import (
    BORDER,
    CORE,
    COUNT,
    JOIN,
    NOISE,
    RECOUNT,
    DbscanState,
    attach,
    join,
    join_within,
    pooled,
    settle,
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


def dbscan_of_all(points: Points, radius: float, min_samples: int) -> Indices:
    """The same for all the points, on the index that searches for neighbours use too."""
    whole = Groups.of([points.numbers])
    return Dbscan(points, whole, min_samples, whole_tree(points)).labels(radius)


def dbscan_cells(points: Points, cells: Groups, radius: float, min_samples: int) -> Indices:
    """Like `dbscan_labels` for several cells at once, with positions in `cells.members`."""
    return Dbscan(points, cells, min_samples).labels(radius)


def dbscan_among(
    points: Points, cells: Groups, entries: Counts, radius: float, min_samples: int
) -> Indices:
    """The same, where all but these positions are known to be noise."""
    labels = np.full(len(cells.members), -1, np.int32)
    if len(entries):
        few = Groups(entries.searchsorted(cells.offsets), cells.members[entries])
        found = dbscan_cells(points, few.without_empty()[0], radius, min_samples)
        _write_part(labels, entries, found)
    return labels


def _write_part(labels: Indices, entries: Counts, found: Indices) -> None:
    """`found` labels these entries alone, by positions among them."""
    labels[entries] = np.where(found < 0, -1, entries[found])


class Dbscan:
    """Some cells at ascending radii. Core points stay core, and joined ones stay joined, so each
    radius takes up where the last one ended.
    """

    def __init__(
        self, points: Points, cells: Groups, min_samples: int, forest: KDForest | None = None
    ) -> None:
        self._points, self._cells, self._min_samples = points, cells, int(min_samples)
        self._space, self._members = space_of(points), point_numbers(cells.members)
        self._forest = forest
        self._state: DbscanState | None = None
        # The last labels, and their count of clusters if every point was core.
        self._last: tuple[Indices, int] | None = None

    def labels(self, radius: float) -> Indices:
        """If nothing can have changed, the last radius's own array."""
        space, cells, members, least = self._space, self._cells, self._members, self._min_samples
        labels, radius = np.empty(len(members), np.int32), float(radius)
        if self._forest is None:
            if _label_tight_cells(space.exact, radius, least, cells.offsets, members, labels):
                return labels
            self._forest = build_trees(space, members, cells.offsets)
        is_hard = self._state is None and is_blurred(space, self._forest, radius)
        if is_hard and (parts := list(clumps(self._points, cells, radius))):
            for clump, own_cells, entries in parts:
                _write_part(labels, entries, dbscan_cells(clump, own_cells, radius, least))
            return labels
        return self._walked(self._forest, radius, labels)

    def _walked(self, forest: KDForest, radius: float, labels: Indices) -> Indices:
        space, least = self._space, self._min_samples
        size, roots = len(labels), self._cells.group_count
        kept = self._state
        not_core = _resume(forest, kept) if kept else size
        state = self._state = kept or DbscanState(
            least,
            parents=np.empty(size, np.int32),
            marks=np.empty(size + LANES, np.int32)[:size],
            status=np.full((len(forest.nodes), 4), -1),
            postponed=np.empty((size * min(least - 1, POSTPONED_PER_POINT), 4), np.int32),
        )
        stack, work = np.empty((roots + 4 * MAX_DEPTH, 2), np.int64), visits_per_call(space.approx)
        scratch = new_scratch()
        task = (space.exact, space.approx, radius, forest, state, scratch, stack, work)

        def walk(stage: int) -> int:
            top, postponed = roots, 0
            stack[:top, 0] = stack[:top, 1] = np.arange(top)
            while top:
                checkpoint()
                top, postponed = walk_trees(*task, stage, top, postponed)
            return postponed

        postponed = walk(RECOUNT if kept else COUNT)
        clusters = -1 if not_core else np.count_nonzero(state.parents < 0)
        if not not_core and self._last and self._last[1] == clusters:
            return self._last[0]
        if postponed <= len(state.postponed):
            _label(forest, state, postponed, scratch.hits, labels)
        else:
            walk(JOIN)
            _label(forest, state, 0, scratch.hits, labels)
            walk(BORDER)
            labels[forest.order] = np.where(state.marks == NOISE, -1, state.marks)
        self._last = labels, int(clusters)
        return labels


@bare_kernel
def _resume(forest: KDForest, state: DbscanState) -> int:
    """The points that are not core count their neighbours anew. Returns how many they are."""
    nodes, not_core = forest.nodes, 0
    for node in range(len(nodes)):
        if nodes[node, LEFT] < 0:
            settle(forest, state, node)
            core, counts = state.status[node, CORE], state.marks[nodes[node, START] :]
            not_core += lane_count(all_lanes(nodes, node) & ~core)
            for lane in range(nodes[node, STOP] - nodes[node, START]):
                counts[lane] = state.min_samples if core >> lane & 1 else 0
    return not_core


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


@inlined
def _join_postponed(forest: KDForest, state: DbscanState, postponed: int, hits: Counts) -> int:
    """A pair of leaves at a time. The records with one core point are kept, and counted."""
    records, status, at, borders = state.postponed, state.status, 0, 0
    while at < postponed:
        a, b, found = as_int64(records[at, 0]), as_int64(records[at, 2]), 0
        while at < postponed and records[at, 0] == a and records[at, 2] == b:
            hits[records[at, 1]] = records[at, 3] & 0xFFFFFFFF
            found, at = found | 1 << records[at, 1], at + 1
        if a == b:
            join_within(forest, state, a, found, hits)
        found = pooled(state, a, found, hits)
        while found:
            lane, found = first_lane(found), found & (found - 1)
            lanes = join(forest, state, a, lane, b, hits[lane])
            lanes &= status[b, CORE] | -(status[a, CORE] >> lane & 1)
            kept, borders = records[borders], borders + (lanes != 0)
            kept[0], kept[1], kept[2], kept[3] = a, lane, b, lanes
    return borders


@bare_kernel
def _label(
    forest: KDForest, state: DbscanState, postponed: int, hits: Counts, labels: Indices
) -> None:
    """Use the postponed pairs, and label each cluster by its first core entry."""
    order, parents, marks, records = forest.order, state.parents, state.marks, state.postponed
    borders = _join_postponed(forest, state, postponed, hits)
    for place in range(len(marks)):
        marks[place] = order[place] if marks[place] >= state.min_samples else NOISE
    for place in range(len(marks)):
        root = find(parents, place)
        marks[root] = min(marks[root], marks[place])
    for place in range(len(marks)):
        marks[place] = marks[find(parents, place)]
    for i in range(borders):
        attach(
            forest, state, records[i, 0], records[i, 1], records[i, 2], records[i, 3] & 0xFFFFFFFF
        )
    for place in range(len(marks)):
        labels[order[place]] = marks[place] if marks[place] != NOISE else -1
