"""The one criterion behind the first graph: is a table more than a 3D shape with noise added?

If it is not, slices along a lens draw that shape's skeleton. If it is, no one or two lenses can
hold what is there, and the graph is made of patches of the neighbour graph.
"""

from math import ceil

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.geometry.eigen import AXES, one_blas_thread
from mapperlab.core.geometry.neighbour_graph import distinct_neighbours, to_neighbours
from mapperlab.core.geometry.pca import inner_products
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.reduce import reduced_points

# In nats for each row. Shapes with noise stay below it, and most real tables are far above.
ENOUGH_HIDDEN = 0.35
COMPONENTS = 50
_JUDGED_ROWS, _FEWEST_ROWS = 1000, 8
_MOST_COPIES = 8


def hidden_structure(points: Points, seed: int) -> float:
    """How much shuffling every principal component past the third loosens the neighbourhoods.

    A row's loss is the logarithm of how much the volume that holds its neighbours grows. The result
    is the rows' mean plus three standard errors: in doubt, patches hide less than slices.
    """
    from scipy.sparse.csgraph import connected_components

    if 0 < points.dimension <= AXES or len(points) < _FEWEST_ROWS:
        return 0.0
    scores = _principal_scores(points.subset(sample(len(points), _JUDGED_ROWS, seed)))
    kept, distances, near = _neighbours(scores)
    if len(kept) < _FEWEST_ROWS or scores.shape[1] <= AXES:
        return 0.0
    scores, real = scores[kept], distances.mean(axis=1)
    # Rows are shuffled only within their group, since slices can show groups that lie apart.
    group = connected_components(to_neighbours(near, 1.0), directed=False)[1]
    random, losses, rest = np.random.default_rng(seed), [], scores[:, AXES:].copy()
    for _ in range(min(ceil(2 * _JUDGED_ROWS / len(kept)), _MOST_COPIES)):
        checkpoint()
        order = np.argsort(group[:, None] + random.random(rest.shape), axis=0)
        scores[np.argsort(group, kind="stable"), AXES:] = np.take_along_axis(rest, order, axis=0)
        distinct, shuffled, _ = _neighbours(scores, near.shape[1])
        # The estimate of Levina and Bickel (2004). Where all distances tie, it is held finite.
        spread = max(np.log(shuffled[:, -1:] / shuffled[:, :-1]).mean(), 1 / scores.shape[1] ** 2)
        losses.append(np.zeros(len(kept)))
        losses[-1][distinct] = np.log(shuffled.mean(axis=1) / real[distinct]) / spread
    loss = np.mean(losses, axis=0)
    return float(loss.mean() + 3 * loss.std() / len(loss) ** 0.5)


def _principal_scores(points: Points) -> Floats:
    """Of the rows as their metric compares them or, without rows, of the distances."""
    if points.dimension:
        values = points.metric.prepare(points.coordinates)
        return reduced_points(_euclidean(values), COMPONENTS).coordinates
    assert points.distances is not None
    with one_blas_thread():
        variances, vectors = np.linalg.eigh(inner_products(points.distances)[0])
    leading = np.flatnonzero(variances > 1e-9 * variances[-1])[::-1][:COMPONENTS]
    return np.asarray((vectors[:, leading] * variances[leading] ** 0.5).round(9))


def _neighbours(scores: Floats, count: int | None = None) -> tuple[Indices, Floats, Indices]:
    return distinct_neighbours(_euclidean(scores), len(scores), count, 0)


def _euclidean(values: Floats) -> Points:
    return Points(np.ascontiguousarray(values), np.arange(len(values), dtype=np.int32), len(values))
