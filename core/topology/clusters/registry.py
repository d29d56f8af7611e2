"""Every clusterer by name."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.registry import Registry, deferred
from mapperlab.core.base.repeats import distinct_rows
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.metrics import EUCLIDEAN
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.covers.registry import cover_of

# An even strand that is cut in two has a silhouette of 0.63, so a real split must score more.
_STRONG_SILHOUETTE = 0.7
_MOST_MEANS, _SILHOUETTE_ROWS = 6, 500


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


def _kmeans_labels(points: Points, cell: Indices, settings: GraphSettings) -> Indices:
    """With the k whose mean silhouette is highest, or as one cluster if none is strong."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    if points.metric.formula != EUCLIDEAN:
        raise SettingError("k-means needs the euclidean metric. Choose it, or another clusterer.")
    values = points.coordinates[cell]
    judged = sample(len(cell), _SILHOUETTE_ROWS, settings.seed)
    best, labels = _STRONG_SILHOUETTE, np.zeros(len(cell), np.int32)
    for k in range(2, min(_MOST_MEANS, len(distinct_rows(values)), len(cell) - 1) + 1):
        found = KMeans(k, n_init=1, random_state=settings.seed).fit_predict(values)
        if (
            np.ptp(found[judged])
            and (score := silhouette_score(values[judged], found[judged])) > best
        ):
            best, labels = score, found
    return labels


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
        "kmeans": Clusterer("k-means", cell_by_cell(_kmeans_labels), needs_coordinates=True),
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
