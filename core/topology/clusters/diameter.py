"""The exact greatest distance within a cell."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.geometry.kernels.approximation import ApproxMetric, limits, space_of
from mapperlab.core.geometry.kernels.compare import measure, point_at
from mapperlab.core.geometry.kernels.formulas import ExactMetric, distance
from mapperlab.core.geometry.kernels.kd_tree import KDForest, all_lanes
from mapperlab.core.geometry.kernels.lanes import Singles, at_most, box_gap, first_lane
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP
from mapperlab.core.geometry.metrics import CHEBYSHEV, HAMMING, JACCARD
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.dual_tree import push_halves, walk_pairs


def diameter(points: Points, tree: KDForest) -> float:
    if points.metric.formula == CHEBYSHEV:
        return float(np.ptp(points.coordinates[tree.members], axis=0).max())
    # With their two sides swapped, the gap between boxes is the farthest they reach apart.
    swapped, greatest = tree.boxes[:, ::-1].copy(), np.zeros(1)
    walk_pairs(_walk, space_of(points), tree, swapped, greatest)
    return float(greatest[0])


@bare_kernel
def _walk(
    exact: ExactMetric,
    approx: ApproxMetric,
    tree: KDForest,
    swapped: Singles,
    greatest: Floats,
    totals: Singles,
    stack: Counts,
    top: int,
    work: int,
) -> int:
    nodes = tree.nodes
    while top and work:
        top -= 1
        a, b = stack[top, 0], stack[top, 1]
        if greatest[0] == 1 and exact.metric in (HAMMING, JACCARD):
            return 0
        # A box bounds a distance from above only where a point is its own sketch.
        sure = limits(approx, greatest[0], 0.0)[0]
        if not approx.first and box_gap(approx.norm, swapped[a], swapped[b]) < sure:
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        if nodes[a, LEFT] >= 0:
            top = push_halves(stack, top, nodes[a, LEFT], a, b, approx, swapped, near_first=False)
            continue

        work -= 1
        leaf_a, leaf_b, asking = nodes[a, LEAF], nodes[b, LEAF], all_lanes(nodes, a)
        source, target = tree.tiles[leaf_a], tree.tiles[leaf_b]
        slack = tree.slack[leaf_a] + tree.slack[leaf_b]
        measure(approx.norm, source, asking, target, approx.first, approx.columns, totals)
        sure = limits(approx, greatest[0], slack)[0]
        for lane in range(nodes[a, STOP] - nodes[a, START]):
            hits = all_lanes(nodes, b) & ~at_most(totals, lane, sure)
            while hits:
                length = distance(
                    exact, point_at(tree, a, lane), point_at(tree, b, first_lane(hits))
                )
                hits &= hits - 1
                if length > greatest[0]:
                    greatest[0], sure = length, limits(approx, length, slack)[0]
                    hits &= ~at_most(totals, lane, sure)
    return top
