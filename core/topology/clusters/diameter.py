"""The exact greatest distance within a cell."""

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.geometry.kernels.compare import measure, point_at
from mapperlab.core.geometry.kernels.embedding import Gauge, limits, space_of
from mapperlab.core.geometry.kernels.formulas import Ruler, distance
from mapperlab.core.geometry.kernels.kd_tree import Forest, all_lanes
from mapperlab.core.geometry.kernels.lanes import Singles, at_most, box_gap, first_lane
from mapperlab.core.geometry.kernels.split import LEAF, LEFT, START, STOP
from mapperlab.core.geometry.metrics import CHEBYSHEV, HAMMING, JACCARD
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.pairs import push_halves, walk_pairs


def diameter(points: Points, tree: Forest) -> float:
    if points.metric.formula == CHEBYSHEV:
        return float(np.ptp(points.coordinates[tree.members], axis=0).max())
    # With their two sides swapped, the gap between boxes is the farthest they reach apart.
    swapped, greatest = tree.boxes[:, ::-1].copy(), np.zeros(1)
    walk_pairs(_walk, space_of(points), tree, swapped, greatest)
    return float(greatest[0])


@bare_kernel
def _walk(
    ruler: Ruler,
    gauge: Gauge,
    tree: Forest,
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
        if greatest[0] == 1 and ruler.metric in (HAMMING, JACCARD):
            return 0
        # A box bounds a distance from above only where a point is its own sketch.
        sure = limits(gauge, greatest[0], 0.0)[0]
        if not gauge.first and box_gap(gauge.norm, swapped[a], swapped[b]) < sure:
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        if nodes[a, LEFT] >= 0:
            top = push_halves(stack, top, nodes[a, LEFT], a, b, gauge, swapped, near_first=False)
            continue

        work -= 1
        leaf_a, leaf_b, asking = nodes[a, LEAF], nodes[b, LEAF], all_lanes(nodes, a)
        source, target = tree.tiles[leaf_a], tree.tiles[leaf_b]
        slack = tree.slack[leaf_a] + tree.slack[leaf_b]
        measure(gauge.norm, source, asking, target, gauge.first, gauge.columns, totals)
        sure = limits(gauge, greatest[0], slack)[0]
        for lane in range(nodes[a, STOP] - nodes[a, START]):
            hits = all_lanes(nodes, b) & ~at_most(totals, lane, sure)
            while hits:
                length = distance(
                    ruler, point_at(tree, a, lane), point_at(tree, b, first_lane(hits))
                )
                hits &= hits - 1
                if length > greatest[0]:
                    greatest[0], sure = length, limits(gauge, length, slack)[0]
                    hits &= ~at_most(totals, lane, sure)
    return top
