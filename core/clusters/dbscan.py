"""Exact DBSCAN, in one walk over the pairs of nodes of each cell's tree.

A pair of points is skipped only if it is too far apart, or if both are already core points of
one cluster. Any other pair is seen once, so a point that never becomes core has all its
neighbours counted.
"""

import numpy as np

from mapperlab.core.arrays import Counts, Indices
from mapperlab.core.clusters.links import (
    ANCHOR,
    BORDER,
    CORE,
    COUNT,
    JOIN,
    NOISE,
    SETTLED,
    Links,
    attach,
    count,
    find,
    join,
    open_leaf,
    settle,
    unite,
)
from mapperlab.core.groups import Groups
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.points.model import Points
from mapperlab.core.space.compare import Bench, compare, new_bench, visits_per_call
from mapperlab.core.space.embedding import Gauge, limits, space_of
from mapperlab.core.space.forest import LEFT, MAX_DEPTH, START, STOP, Forest, all_lanes, plant, push
from mapperlab.core.space.jit import bare_kernel, inlined
from mapperlab.core.space.lanes import box_gap, first_lane, lane_count
from mapperlab.core.space.metric import Ruler

# Postponed pairs kept for each point. Past this the trees are walked again, so memory is linear.
POSTPONED_PER_POINT = 8
_DENSE = 8


def dbscan_labels(points: Points, cell: Indices, radius: float, min_samples: int) -> Indices:
    """For each point of the cell, the position of its cluster's first core point, or -1."""
    return dbscan_cells(points, Groups(np.array([0, len(cell)]), cell), radius, min_samples)


def dbscan_cells(points: Points, cells: Groups, radius: float, min_samples: int) -> Indices:
    """Like `dbscan_labels` for several cells at once, with positions in `cells.members`."""
    space, size, bench = space_of(points), len(cells.members), new_bench()
    forest = plant(space, cells.members, cells.offsets)
    links = Links(
        int(min_samples),
        parents=np.empty(size, np.int32),
        marks=np.empty(size, np.int32),
        status=np.full((len(forest.nodes), 3), -1),
        postponed=np.empty((size * min(min_samples - 1, POSTPONED_PER_POINT), 4), np.int32),
    )
    stack = np.empty((cells.group_count + 4 * MAX_DEPTH, 2), np.int64)
    work = visits_per_call(space.gauge)
    task = (space.ruler, space.gauge, float(radius), forest, links, bench, stack, work)

    def walk(stage: int) -> int:
        top, postponed = cells.group_count, 0
        stack[:top] = np.arange(top)[:, None]
        while top:
            checkpoint()
            top, postponed = _walk(*task, stage, top, postponed)
        return postponed

    labels = np.empty(size, np.int32)
    postponed = walk(COUNT)
    if postponed <= len(links.postponed):
        _label(forest, links, postponed, labels)
    else:
        walk(JOIN)
        _label(forest, links, 0, labels)
        walk(BORDER)
        labels[forest.order] = np.where(links.marks == NOISE, -1, links.marks)
    return labels


@inlined
def _anchor(nodes: Indices, links: Links, node: int) -> int:
    """A point of the cluster that holds all of a node, as far as is known, or -1."""
    whole = nodes[node, LEFT] >= 0 or links.status[node, SETTLED] == all_lanes(nodes, node)
    return int(links.status[node, ANCHOR]) if whole else -1


@inlined
def _same_cluster(parents: Indices, a: int, b: int) -> bool:
    return a >= 0 and b >= 0 and find(parents, a) == find(parents, b)


@bare_kernel
def _walk(
    ruler: Ruler,
    gauge: Gauge,
    radius: float,
    forest: Forest,
    links: Links,
    bench: Bench,
    stack: Counts,
    work: int,
    stage: int,
    top: int,
    postponed: int,
) -> tuple[int, int]:
    """Take pairs of nodes off the stack until it is empty or `work` pairs of leaves are done."""
    nodes, boxes, status = forest.nodes, forest.boxes, links.status
    limit = limits(gauge, radius, 0.0)[2]
    while top and work:
        top -= 1
        a, b = stack[top, 0], stack[top, 1]
        if a == b and nodes[a, LEFT] >= 0:
            left = np.int64(nodes[a, LEFT])
            top = push(stack, top, left, left + 1)
            top = push(stack, push(stack, top, left + 1, left + 1), left, left)
            continue
        for node in (a, b):
            left = np.int64(nodes[node, LEFT])
            if left >= 0 and status[node, ANCHOR] < 0:
                anchor = _anchor(nodes, links, left)
                if _same_cluster(links.parents, anchor, _anchor(nodes, links, left + 1)):
                    status[node, ANCHOR] = anchor
        if _same_cluster(links.parents, _anchor(nodes, links, a), _anchor(nodes, links, b)):
            continue
        if nodes[a, STOP] - nodes[a, START] < nodes[b, STOP] - nodes[b, START]:
            a, b = b, a
        if nodes[a, LEFT] >= 0:
            near, far = np.int64(nodes[a, LEFT]), nodes[a, LEFT] + 1
            near_gap = box_gap(gauge.box_norm, boxes[near], boxes[b])
            far_gap = box_gap(gauge.box_norm, boxes[far], boxes[b])
            if far_gap < near_gap:
                near, far, near_gap, far_gap = far, near, far_gap, near_gap
            top = push(stack, top, far, b) if far_gap <= limit else top
            top = push(stack, top, near, b) if near_gap <= limit else top
            continue

        work -= 1
        opening, met = a == b and stage == COUNT, False
        back = back_wanted = 0
        for step in range(3):
            asking, wanted = all_lanes(nodes, a), all_lanes(nodes, b)
            if step == 0:
                # Dense leaves are usually joined by the first few pairs, which spares the rest.
                asking, wanted = status[a, SETTLED], status[b, SETTLED]
                if a == b or min(lane_count(asking), lane_count(wanted)) < _DENSE:
                    continue
            one = (
                step < 2
                and a != b
                and _same_cluster(links.parents, status[a, ANCHOR], status[b, ANCHOR])
            )
            if step == 0 and one:
                continue
            if step == 1 and one:
                # Only strays, the points outside the cluster that the leaves share, matter.
                strays, others = asking & ~status[a, SETTLED], wanted & ~status[b, SETTLED]
                if lane_count(strays) + lane_count(others) < lane_count(asking):
                    asking, back, back_wanted = strays, others, status[a, SETTLED]
            if step == 2:
                a, b, asking, wanted = b, a, back, back_wanted
            if not asking:
                continue
            found = compare(
                ruler, gauge, radius, forest, a, asking, forest, b, wanted, bench, step == 0
            )
            if step == 0:
                if found:
                    unite(links.parents, status[a, ANCHOR], status[b, ANCHOR])
                continue
            met |= found != 0
            if opening:
                open_leaf(forest, links, a, asking, bench.hits)
                found &= ~status[a, CORE]
            while found:
                lane, found = first_lane(found), found & (found - 1)
                lanes = bench.hits[lane] & ~(int(a == b) << lane)
                if stage == BORDER:
                    attach(forest, links, a, lane, b, lanes)
                    continue
                if stage == COUNT and not opening:
                    count(forest, links, a, 1 << lane, lane_count(lanes))
                    count(forest, links, b, lanes, np.int64(1))
                lanes = join(forest, links, a, lane, b, lanes)
                if lanes and postponed < len(links.postponed):
                    record = links.postponed[postponed]
                    record[0], record[1], record[2], record[3] = a, lane, b, lanes
                postponed += lanes != 0
        if met and not opening:
            for node in (a, b):
                settle(forest, links, node)
    return top, postponed


@bare_kernel
def _label(forest: Forest, links: Links, postponed: int, labels: Indices) -> None:
    """Use the postponed pairs, and label each cluster by its first core entry."""
    order, parents, marks = forest.order, links.parents, links.marks
    records = links.postponed[:postponed]
    for i in range(postponed):
        join(forest, links, records[i, 0], records[i, 1], records[i, 2], records[i, 3] & 0xFFFFFFFF)
    for place in range(len(marks)):
        marks[place] = order[place] if marks[place] >= links.min_samples else NOISE
    for place in range(len(marks)):
        root = find(parents, place)
        marks[root] = min(marks[root], marks[place])
    for place in range(len(marks)):
        marks[place] = marks[find(parents, place)]
    for i in range(postponed):
        attach(
            forest, links, records[i, 0], records[i, 1], records[i, 2], records[i, 3] & 0xFFFFFFFF
        )
    for place in range(len(marks)):
        labels[order[place]] = marks[place] if marks[place] != NOISE else -1
