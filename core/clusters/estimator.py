"""Any scikit-learn clusterer, run on one cell."""

from typing import Any

import numpy as np

from mapperlab.core.arrays import Indices
from mapperlab.core.errors import LimitError, SettingError
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.space.distances import distance_block

# The distances of a cell this large take 7 GB.
MAX_MATRIX_ROWS = 30_000
_FEWEST_ROWS = ("n_clusters", "n_components", "n_neighbors", "min_cluster_size", "min_samples")


def estimator_labels(points: Points, cell: Indices, settings: Settings) -> Indices:
    """A clusterer whose own metric is at its default follows the points' metric."""
    from sklearn.base import clone

    if isinstance(settings.clusterer, type):
        name = settings.clusterer.__name__
        raise SettingError(f"clusterer must be an instance: write {name}(), not {name}.")
    estimator = clone(settings.clusterer, safe=False)
    options: dict[str, Any] = estimator.get_params() if hasattr(estimator, "get_params") else {}
    if options.get("random_state", 0) is None:
        estimator.set_params(random_state=settings.seed)
    if points.metric != "euclidean" and options.get("metric") in ("euclidean", "minkowski"):
        estimator.set_params(metric="precomputed")
    if "precomputed" in (getattr(estimator, "metric", None), points.metric):
        if getattr(estimator, "metric", None) != "precomputed":
            raise SettingError(
                "Only distances are known; use a clusterer that takes metric='precomputed'."
            )
        if len(cell) > MAX_MATRIX_ROWS:
            raise LimitError(
                f"This clusterer needs all the distances in a cell of {len(cell):,} rows, and the "
                f"limit is {MAX_MATRIX_ROWS:,}. Raise intervals, or use dbscan, single or hdbscan."
            )
        values = distance_block(points, cell, cell)
    else:
        values = points.coordinates[cell]
    try:
        found = np.asarray(estimator.fit_predict(values)).reshape(len(cell))
        return np.where(found < 0, -1, np.unique(found, return_inverse=True)[1]).astype(np.int32)
    except ValueError as error:
        needs = [options[name] for name in _FEWEST_ROWS if isinstance(options.get(name), int)]
        if len(cell) >= max([2, *needs]):
            raise SettingError(f"The clusterer failed on {len(cell):,} rows: {error}") from error
    # Too few rows for the clusterer: they are noise if it knows noise, and else one node.
    return np.full(len(cell), -1 if "min_samples" in options else 0, np.int32)
