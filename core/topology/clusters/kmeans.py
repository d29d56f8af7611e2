"""k-means within a cell."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.repeats import distinct_rows
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.metrics import EUCLIDEAN
from mapperlab.core.geometry.points.model import Points

# An even strand that is cut in two has a silhouette of 0.63, so a real split must score more.
_STRONG_SILHOUETTE = 0.7
_MOST_MEANS, _SILHOUETTE_ROWS = 6, 500


def kmeans_labels(points: Points, cell: Indices, settings: GraphSettings) -> Indices:
    """With the k whose mean silhouette is highest, or as one cluster if none is strong."""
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
