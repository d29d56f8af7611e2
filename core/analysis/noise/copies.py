"""Noise copies of a table's points.

A copy keeps the table's principal axes and their variances, and draws the rows' scores anew. If
the rows are independent and Gaussian, the table is just another such copy, whatever its covariance
and however many columns it has (Langsrud 2005, "Rotation tests"). Windows of a series are not
independent, so their copy is the same windows of a surrogate series.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from mapperlab.core.analysis.noise.series import Series
from mapperlab.core.analysis.noise.surrogates import Draw, surrogates
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.reduce import leading_axes

Noise: TypeAlias = Callable[[np.random.Generator], Points]


def has_noise(points: Points) -> bool:
    """Whether the metric makes sense on Gaussian values, and is quick enough for many copies."""
    return points.metric.scaled and points.metric.pairwise is None


def noise_like(points: Points, series: Series | None = None) -> Noise:
    """Draws copies of the points, which are the windows of the `series` if there is one."""
    with one_blas_thread():
        if series is None:
            return partial(_independent_rows, points, *_moments(points.coordinates))
        return partial(_windows, points, series, surrogates(series.values, series.run_lengths))


def copy_number(noise: Noise, seed: int, number: int) -> Points:
    # The third word keeps these draws apart from those of a table simulated with the same seed.
    with one_blas_thread():
        return noise(np.random.default_rng([seed, number, 0x6E6F6973]))


def normal_scores(values: Floats) -> Floats:
    """Each column made Gaussian, in the order that it has."""
    from scipy.special import ndtri
    from scipy.stats import rankdata

    return np.asarray(ndtri(rankdata(values, axis=0) / (len(values) + 1)))


def with_columns_of(points: Points, copy: Points) -> Points:
    """The very values of each column of `points`, in the order that the column has in `copy`."""
    values = np.empty_like(points.coordinates)
    order = copy.coordinates.argsort(axis=0)
    np.put_along_axis(values, order, np.sort(points.coordinates, axis=0), axis=0)
    return replace(points, coordinates=values)


def _moments(values: Floats) -> tuple[Floats, Floats]:
    """The mean, and as rows the principal axes, each as long as the scores along it."""
    centre = values.mean(axis=0)
    centred = values - centre
    centred /= (unit := unit_of(centred))
    squares, axes = leading_axes(centred, len(centred) - 1)
    return centre, unit * (axes * np.sqrt(squares)).T


def _independent_rows(
    points: Points, centre: Floats, loadings: Floats, rng: np.random.Generator
) -> Points:
    scores = rng.standard_normal((len(points), len(loadings)))
    frame, triangle = np.linalg.qr(scores - scores.mean(axis=0))
    # Without these signs the frame would not be uniformly random.
    values = (frame * np.sign(triangle.diagonal())) @ loadings + centre
    return replace(points, coordinates=np.ascontiguousarray(values))


def _windows(points: Points, series: Series, draw: Draw, rng: np.random.Generator) -> Points:
    members = series.starts[:, np.newaxis] + np.arange(series.size)
    windows = draw(rng)[members].reshape(len(points), -1)
    if points.fitted.axes is not None:
        windows = (windows - points.fitted.mean) @ points.fitted.axes
    return replace(points, coordinates=windows)
