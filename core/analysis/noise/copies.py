"""Noise with a table's size, mean and covariance.

A copy keeps the table's principal axes and their variances, and draws the rows' scores anew. If
the rows are independent and Gaussian, the table is just another such copy, whatever its covariance
and however many columns it has (Langsrud 2005, "Rotation tests").
"""

from dataclasses import replace

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.points.model import Points, travels_with_points
from mapperlab.core.geometry.points.reduce import leading_axes


def has_noise(points: Points) -> bool:
    """Whether the metric makes sense on Gaussian values, and is quick enough for many copies."""
    return points.metric.scaled and points.metric.pairwise is None


def gaussian_copy(points: Points, rng: np.random.Generator) -> Points:
    centre, loadings = _moments(points)
    with one_blas_thread():
        scores = rng.standard_normal((len(points), len(loadings)))
        frame, triangle = np.linalg.qr(scores - scores.mean(axis=0))
        # Without these signs the frame would not be uniformly random.
        values = (frame * np.sign(triangle.diagonal())) @ loadings + centre
    return replace(points, coordinates=np.ascontiguousarray(values))


def normal_scores(points: Points) -> Points:
    """Each column made Gaussian, in the order that it has."""
    from scipy.special import ndtri
    from scipy.stats import rankdata

    ranks = rankdata(points.coordinates, axis=0)
    return replace(points, coordinates=ndtri(ranks / (len(points) + 1)))


def with_columns_of(points: Points, copy: Points) -> Points:
    """The very values of each column of `points`, in the order that the column has in `copy`."""
    values = np.empty_like(points.coordinates)
    order = copy.coordinates.argsort(axis=0)
    np.put_along_axis(values, order, np.sort(points.coordinates, axis=0), axis=0)
    return replace(points, coordinates=values)


@travels_with_points
def _moments(points: Points) -> tuple[Floats, Floats]:
    """The mean, and as rows the principal axes, each as long as the scores along it."""
    centre = points.coordinates.mean(axis=0)
    centred = points.coordinates - centre
    centred /= (unit := unit_of(centred))
    with one_blas_thread():
        squares, axes = leading_axes(centred, len(centred) - 1)
    return centre, unit * (axes * np.sqrt(squares)).T
