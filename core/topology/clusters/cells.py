"""Clustering every cell, in batches across threads."""

from itertools import pairwise
from math import isqrt

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel, read_only
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.base.parallel.threads import task_count
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.approximation import space_of
from mapperlab.core.geometry.neighbour_graph import neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.simplicial.overlaps import offsets_of

# Members times columns in a batch: enough to hide Python's share, few enough to stay in the cache.
BATCH_VALUES = 1_000_000
_COLUMNS_OF_OVERHEAD = 16
# Pairs times columns in a cell that could take milliseconds if nothing is ruled out.
_LARGE_CELL = 300_000_000


def cluster_cells(points: Points, cells: Groups, settings: GraphSettings) -> tuple[Groups, Indices]:
    """The clusters of each cell in turn, and the cell of each."""
    cells, filled = cells.without_empty()
    if clusterer_of(settings).follows_links:
        neighbour_graph(points, settings)  # Once, and not by each thread.
    spans = _batches(cells, space_of(points).approx.columns, settings)
    results = map_tasks(_cluster_batch, (points, cells, settings), spans, "Clustering")
    if len(results) == 1:
        return results[0][0], filled[results[0][1]]
    ordered = [result for _, result in sorted(zip(spans, results, strict=True))]
    clusters, origins = zip(*ordered, strict=True)
    offsets = offsets_of(np.concatenate([each.sizes for each in clusters]))
    members = np.concatenate([each.members for each in clusters])
    return Groups(offsets, members), filled[np.concatenate(origins)]


def _batches(cells: Groups, columns: int, settings: GraphSettings) -> list[tuple[int, int]]:
    """Runs of cells, the fullest first. A large cell is a run by itself."""
    cost = (columns + _COLUMNS_OF_OVERHEAD) * clusterer_of(settings).cost
    offsets, count = cells.offsets, cells.group_count
    tasks = task_count(int(offsets[-1]) * cost, BATCH_VALUES)
    if tasks == 1:
        return [(0, count)]
    sizes = cells.sizes
    large = (sizes > isqrt(_LARGE_CELL // columns)).nonzero()[0]
    middles = offsets[:-1] + sizes // 2
    even = middles.searchsorted(np.arange(tasks) * offsets[-1] // tasks)
    cuts = sorted({*even.tolist(), *large.tolist(), *(large + 1).tolist(), count})
    return sorted(pairwise(cuts), key=lambda span: offsets[span[0]] - offsets[span[1]])


def _cluster_batch(
    shared: tuple[Points, Groups, GraphSettings], span: tuple[int, int]
) -> tuple[Groups, Indices]:
    """The clusters and their cells."""
    points, cells, settings = shared
    batch = cells.run(*span)
    clusterer = clusterer_of(settings)
    labels = clusterer.label(points, batch, settings)
    labels = labels if clusterer.orders_nodes else by_first_member(batch, labels)
    clusters, origins = gather_clusters(batch, labels)
    return clusters, origins + span[0]


def by_first_member(cells: Groups, labels: Indices) -> Indices:
    """Turn numbers within each cell into the position of each cluster's first member, in place."""
    _label_by_first_member(cells.offsets, labels, np.full(len(labels), -1, np.int32))
    return labels


def gather_clusters(cells: Groups, labels: Indices) -> tuple[Groups, Indices]:
    """Clusters and their cells, from labels that are positions in `cells.members`, or -1."""
    slots, offsets = np.zeros(len(labels), np.int32), np.empty(len(labels) + 1, np.int64)
    members, origins = np.empty(len(labels), np.int32), np.empty(len(labels), np.int32)
    count = _gather(
        cells.offsets, read_only(cells.members), labels, slots, offsets, members, origins
    )
    return Groups(offsets[: count + 1], members[: offsets[count]]), origins[:count]


@bare_kernel
def _label_by_first_member(offsets: Counts, labels: Indices, firsts: Indices) -> None:
    """The labels of a cell are below its size."""
    for cell in range(len(offsets) - 1):
        own = firsts[offsets[cell] :]
        for entry in range(offsets[cell], offsets[cell + 1]):
            label = labels[entry]
            if label >= 0:
                own[label] = labels[entry] = entry if own[label] < 0 else own[label]


@bare_kernel
def _gather(
    offsets: Counts,
    members: Indices,
    labels: Indices,
    slots: Indices,
    starts: Counts,
    out: Indices,
    origins: Indices,
) -> int:
    """Sort the members by label, and count the clusters."""
    for label in labels:
        if label >= 0:
            slots[np.uint32(label)] += 1
    count = kept = 0
    for cell in range(len(offsets) - 1):
        for label in range(offsets[cell], offsets[cell + 1]):
            size = slots[label]
            if size:
                starts[count], origins[count], slots[label] = kept, cell, kept
                count, kept = count + 1, kept + size
    for entry in range(len(labels)):
        if labels[entry] >= 0:
            label = np.uint32(labels[entry])
            out[np.uint32(slots[label])] = members[entry]
            slots[label] += 1
    starts[count] = kept
    return count
