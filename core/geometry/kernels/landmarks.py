"""Choosing landmarks, the centres of balls: greedily, farthest first, at random or as given."""

from math import inf

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import as_int64, bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, limits, space_of
from mapperlab.core.geometry.kernels.compare import point_at
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance, exact_metric
from mapperlab.core.geometry.kernels.kd_tree import KDForest, leaf_nodes, whole_tree
from mapperlab.core.geometry.kernels.lanes import LANES, Singles, box_gap, clear, measure_lanes
from mapperlab.core.geometry.kernels.narrow import aligned
from mapperlab.core.geometry.kernels.split import START, STOP
from mapperlab.core.geometry.kernels.within import points_within
from mapperlab.core.geometry.points.model import Points

MAX_LANDMARKS = 100_000
# Each farthest landmark looks at every leaf.
MAX_FARTHEST = 10_000
_CANDIDATES = 8 * LANES


def choose_landmarks(points: Points, settings: GraphSettings) -> Indices:
    """Point numbers, in the order chosen or given. Random ones ascend."""
    rule = settings.landmarks or "greedy"
    if isinstance(rule, str):
        radius = ball_radius(settings)
        return greedy_balls(points, radius)[0] if rule == "greedy" else _farthest(points, radius)
    if isinstance(rule, tuple):
        return _given(points, rule)
    if rule > len(points):
        raise SettingError(f"landmarks must be at most the {len(points):,} rows; got {rule:,}.")
    return sample(len(points), rule, settings.seed)


def ball_radius(settings: GraphSettings) -> float:
    if settings.ball_radius is None:
        raise SettingError("Balls need a ball_radius.")
    return settings.ball_radius


def greedy_balls(points: Points, radius: float) -> tuple[Indices, Groups]:
    """Each point, in order, that no ball holds yet; and its ball."""
    space, tree = space_of(points), whole_tree(points)
    covered, chosen = np.zeros(len(points), np.bool_), np.empty(len(points), np.int32)
    count = members = 0
    parts: list[Groups] = []
    while True:
        start = chosen[count - 1] if count else 0
        found = _next_greedy(space.exact, float(radius), covered, int(start), chosen[count:])
        if not found:
            break
        parts.append(points_within(space, tree, chosen[count : count + found], radius, members))
        covered[parts[-1].members] = True
        count, members = count + found, members + len(parts[-1].members)
        if count > MAX_LANDMARKS:
            raise _too_many(MAX_LANDMARKS)
    offsets = np.concatenate([[0], *(part.sizes for part in parts)]).cumsum()
    return chosen[:count].copy(), Groups(offsets, np.concatenate([part.members for part in parts]))


def _too_many(limit: int) -> LimitError:
    return LimitError(f"More than {limit:,} balls would be needed. Raise ball_radius.")


def _given(points: Points, rows: tuple[int, ...]) -> Indices:
    numbers = np.minimum(points.rows.searchsorted(rows), len(points) - 1)
    for row in np.array(rows)[points.rows[numbers] != rows]:
        if 0 <= row < points.row_count:
            raise SettingError(f"landmarks has row {row}, which was dropped; choose another.")
        raise SettingError(f"landmarks must be rows from 0 to {points.row_count - 1}; got {row}.")
    return numbers.astype(np.int32)


def _farthest(points: Points, radius: float) -> Indices:
    """The first point, then again and again the one farthest from those chosen, until covered."""
    tree, approx = whole_tree(points), space_of(points).approx
    leaves, gaps = leaf_nodes(tree), np.full(len(points), inf)
    starts = tree.nodes[leaves, START]
    task = (exact_metric(points), approx, tree, leaves, gaps, np.full(len(leaves), inf))
    lanes, totals = np.zeros(len(leaves), np.int64), aligned(LANES, LANES)
    leaf, chosen = int(starts.searchsorted(tree.order.argmin(), "right")) - 1, list[int]()
    while leaf >= 0:
        checkpoint()
        if len(chosen) == MAX_FARTHEST:
            raise _too_many(MAX_FARTHEST)
        chosen.append(tree.order[starts[leaf] + lanes[leaf]])
        leaf = _next_farthest(*task, lanes, totals, radius, leaf)
    return np.array(chosen, np.int32)


@bare_kernel
def _next_greedy(exact: ExactMetric, radius: float, covered: Mask, start: int, out: Indices) -> int:
    """Choose a leaf's worth of landmarks, so that their balls can be found together."""
    count = tried = 0
    for point in range(start, len(covered)):
        if covered[point]:
            continue
        for earlier in range(count - 1, -1, -1):
            if distance(exact, as_int64(out[earlier]), point) <= radius:
                break
        else:
            out[count] = point
            count += 1
        tried += 1
        if count == LANES or tried == _CANDIDATES:
            break
    return count


@bare_kernel
def _next_farthest(
    exact: ExactMetric,
    approx: ApproxMetric,
    tree: KDForest,
    leaves: Counts,
    gaps: Floats,
    widest: Floats,
    lanes: Counts,
    totals: Singles,
    radius: float,
    source: int,
) -> int:
    """Make a landmark of a leaf's farthest point; return the next such leaf, or -1.

    `gaps` are distances to the nearest landmark. `widest` and `lanes` give each leaf's largest.
    """
    lane, best, best_gap, best_point = lanes[source], -1, radius, -1
    landmark = point_at(tree, leaves[source], lane)
    for leaf, node in enumerate(leaves):
        slack = tree.slack[source] + tree.slack[leaf]
        apart = box_gap(approx.box_norm, tree.boxes[leaves[source]], tree.boxes[node])
        if widest[leaf] > radius and apart <= limits(approx, widest[leaf], slack)[2]:
            tile, target = tree.tiles[source], tree.tiles[leaf]
            clear(totals, lane)
            measure_lanes(approx.norm, tile, target, approx.first, approx.columns, totals, lane)
            own, widest[leaf] = gaps[tree.nodes[node, START] : tree.nodes[node, STOP]], 0
            for i in range(len(own)):
                if own[i] > radius and totals[lane, i] <= limits(approx, own[i], slack)[1]:
                    own[i] = min(own[i], distance(exact, landmark, point_at(tree, node, i)))
                if own[i] > widest[leaf]:
                    widest[leaf], lanes[leaf] = own[i], i
        if widest[leaf] >= best_gap:
            point = point_at(tree, node, lanes[leaf])
            if widest[leaf] > best_gap or point < best_point:
                best, best_gap, best_point = leaf, widest[leaf], point
    return best
