"""Every clusterer by name."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.registry import Registry, deferred
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.covers.registry import cover_of


@dataclass(frozen=True)
class Clusterer:
    """`label` gives each member of some cells its cluster's number within the cell, or -1.

    It reads only the `settings` named here, and `seed`.
    """

    title: str
    label: Callable[[Points, Groups, GraphSettings], Indices]
    settings: tuple[str, ...] = ()
    # Its labels are already positions among the members, in the order that its nodes should have.
    orders_nodes: bool = False
    # Distances between the rows are not enough for it.
    needs_coordinates: bool = False
    # Its time, as a multiple of DBSCAN's, from which the size of a thread's batch follows.
    cost: int = 4
    # It joins rows along the neighbour graph, and its radius is a length of a link there.
    follows_links: bool = False


def cell_by_cell(
    label: Callable[[Points, Indices, GraphSettings], Indices],
) -> Callable[[Points, Groups, GraphSettings], Indices]:
    """From a function that labels the members of one cell."""

    def label_all(points: Points, cells: Groups, settings: GraphSettings) -> Indices:
        labels = np.empty(len(cells.members), np.int32)
        for start, stop in pairwise(cells.offsets.tolist()):
            checkpoint()
            labels[start:stop] = label(points, cells.members[start:stop], settings)
        return labels

    return label_all


CLUSTERERS = Registry(
    "clusterer",
    {
        "dbscan": Clusterer(
            "DBSCAN",
            deferred(__package__, "dbscan:dbscan_at_settings"),
            ("radius", "min_samples", "keep_noise"),
            orders_nodes=True,
            cost=1,
        ),
        "neighbors": Clusterer(
            "Neighbour links",
            deferred(__package__, "linked:linked_cells"),
            ("radius", "min_samples", "keep_noise", "neighbors"),
            cost=1,
            follows_links=True,
        ),
        "single": Clusterer(
            "Single linkage", deferred(__package__, "single:single_cells"), ("bins",)
        ),
        "hdbscan": Clusterer(
            "HDBSCAN",
            cell_by_cell(deferred(__package__, "hdbscan:hdbscan_labels")),
            ("min_samples", "keep_noise"),
        ),
        "kmeans": Clusterer(
            "k-means",
            cell_by_cell(deferred(__package__, "kmeans:kmeans_labels")),
            needs_coordinates=True,
        ),
    },
)
_ESTIMATOR = Clusterer(
    "A scikit-learn clusterer",
    cell_by_cell(deferred(__package__, "estimator:estimator_labels")),
    needs_coordinates=True,
)


def clusterer_of(settings: GraphSettings) -> Clusterer:
    name = cover_of(settings).usual_clusterer if settings.clusterer is None else settings.clusterer
    return CLUSTERERS[name] if isinstance(name, str) else _ESTIMATOR
