"""Any scikit-learn clusterer, run on one cell."""

from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.metrics import EUCLIDEAN
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block

# The distances of a cell this large take 7 GB.
MAX_MATRIX_ROWS = 30_000
_FEWEST_ROWS = ("n_clusters", "n_components", "n_neighbors", "min_cluster_size", "min_samples")


def seeded_clone(estimator: Any, seed: int, setting: str) -> Any:
    """An unfitted copy, in which each `random_state` that is unset becomes `seed`."""
    from sklearn.base import clone

    if isinstance(estimator, type):
        name = estimator.__name__
        raise SettingError(f"{setting} must be an instance: write {name}(), not {name}.")
    estimator = clone(estimator, safe=False)
    for name, value in _parameters(estimator).items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: seed})
    return estimator


def _parameters(estimator: Any) -> dict[str, Any]:
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def estimator_labels(points: Points, cell: Indices, settings: GraphSettings) -> Indices:
    """A clusterer whose own metric is at its default follows the points' metric."""
    estimator = seeded_clone(settings.clusterer, settings.seed, "clusterer")
    options = _parameters(estimator)
    if points.metric.formula != EUCLIDEAN and options.get("metric") in ("euclidean", "minkowski"):
        estimator.set_params(metric="precomputed")
    if getattr(estimator, "metric", None) == "precomputed":
        if len(cell) > MAX_MATRIX_ROWS:
            raise LimitError(
                f"This clusterer needs all the distances in a cell of {len(cell):,} rows, and the "
                f"limit is {MAX_MATRIX_ROWS:,}. Raise intervals, or use dbscan, single or hdbscan."
            )
        values = distance_block(points, cell, cell)
    elif points.dimension:
        values = points.coordinates[cell]
    else:
        raise SettingError("Only distances are known; use a clusterer that can work from them.")
    try:
        found = np.asarray(estimator.fit_predict(values)).reshape(len(cell))
        return np.where(found < 0, -1, np.unique(found, return_inverse=True)[1]).astype(np.int32)
    except ValueError as error:
        needs = [options[name] for name in _FEWEST_ROWS if isinstance(options.get(name), int)]
        if len(cell) >= max([2, *needs]):
            raise SettingError(f"The clusterer failed on {len(cell):,} rows: {error}") from error
    # Too few rows for the clusterer: they are noise if it knows noise, and else one node.
    return np.full(len(cell), -1 if "min_samples" in options else 0, np.int32)
