"""Lenses that say where a row lies among the others: far out, central, crowded or alone."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.overflow import can_square, unit_of
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbours import over_neighbours
from mapperlab.core.geometry.points.model import Points, kept_with_points
from mapperlab.core.topology.lenses.blocks import (
    even_sample,
    median_distance,
    over_blocks,
    sampled_distances,
)
from mapperlab.core.topology.lenses.model import Lens, above
from mapperlab.core.topology.lenses.neighbours import neighbour_count

EXACT_UP_TO = 20_000
SAMPLE = 2_048
_PROBES = 500
# exp underflows below this, and is slow when it does.
_LEAST_EXPONENT = -700.0


def eccentricity(points: Points, settings: GraphSettings) -> Floats:
    summary = partial(_power_mean, settings.exponent)
    return _of_each(summary, points, _references(points, settings), "Measuring eccentricity")


def density(points: Points, settings: GraphSettings) -> Floats:
    summary = partial(_kernel_mean, settings.sigma or default_sigma(points, settings.seed))
    return _of_each(summary, points, _references(points, settings), "Measuring density")


def centrality(points: Points, settings: GraphSettings) -> Floats:
    ends = points.numbers if len(points) <= EXACT_UP_TO else _outermost(points, settings.seed)
    return _of_each(partial(np.max, axis=1), points, ends, "Measuring centrality")


def _outermost(points: Points, seed: int) -> Indices:
    """The rows farthest from each of a sample, and those farthest from all of it on average.

    A plain sample would miss the extremes, and only they decide a largest distance.
    """
    probes = sample(len(points), _PROBES, seed)
    parts = over_blocks(_extremes, points, points.numbers, probes, "Finding the outermost rows")
    means, places, reaches = zip(*parts, strict=True)
    starts = np.cumsum([0, *map(len, means)])
    best = np.argmax(reaches, axis=0)
    farthest = starts[best] + np.array(places)[best, np.arange(len(probes))]
    outermost = np.argsort(-np.concatenate(means), kind="stable")[:_PROBES]
    return np.union1d(farthest, outermost).astype(np.int32)


def _extremes(distances: Floats) -> tuple[Floats, Counts, Floats]:
    reaches = distances.max(axis=0)
    return distances.mean(axis=1), (distances == reaches).argmax(axis=0), reaches


def knn(points: Points, settings: GraphSettings) -> Floats:
    # One more, since each point finds itself first.
    count = neighbour_count(points, settings) + 1
    return np.concatenate(over_neighbours(_last, points, count, "Finding neighbours"))


def norm(points: Points, _: GraphSettings) -> Floats:
    if points.dimension:
        return np.asarray((points.metric.norm or _lengths)(points.coordinates), np.float64)
    # A matrix of distances has no origin, so measure from the centroid that it implies.
    assert points.distances is not None
    unit = unit_of(points.distances)
    squares = np.square(_lengths(points.distances) / unit) / len(points)
    return np.asarray(np.sqrt(np.maximum(squares - squares.mean() / 2, 0)) * unit)


@kept_with_points
def default_sigma(points: Points, seed: int) -> float:
    """The median distance; or, where most rows are equal and that is zero, the mean of the rest."""
    if len(points) < 2:
        return 1.0
    if len(points) <= EXACT_UP_TO and (median := median_distance(points)):
        return median
    distances = sampled_distances(points, seed)
    return float(np.median(distances) or distances.sum() / (np.count_nonzero(distances) or 1) or 1)


def _sigma_chosen(points: Points, settings: GraphSettings) -> str | None:
    if settings.sigma:
        return None
    return f"sigma {default_sigma(points, settings.seed):.3g}, a typical distance between rows"


def _lengths(data: Floats) -> Floats:
    with np.errstate(over="ignore"):
        squares = np.einsum("ij,ij->i", data, data)
    lengths: Floats = np.sqrt(squares) if can_square(squares.max()) else np.hypot.reduce(data, 1)
    return np.abs(lengths)


def _references(points: Points, settings: GraphSettings) -> Indices:
    return even_sample(points, SAMPLE if len(points) > EXACT_UP_TO else EXACT_UP_TO, settings.seed)


def _of_each(
    summary: Callable[[Floats], Floats], points: Points, references: Indices, label: str
) -> Floats:
    return np.concatenate(over_blocks(summary, points, points.numbers, references, label))


def _power_mean(exponent: float, distances: Floats) -> Floats:
    unit = np.ones(len(distances))
    if exponent != 1:
        # As shares of the largest, so that no exponent overflows.
        unit = distances.max(axis=1)
        distances /= np.where(unit > 0, unit, 1)[:, np.newaxis]
        distances **= exponent
    means: Floats = unit * distances.mean(axis=1) ** (1 / exponent)
    return means


def _kernel_mean(sigma: float, distances: Floats) -> Floats:
    distances.clip(0, sigma * (-2 * _LEAST_EXPONENT) ** 0.5, out=distances)
    if not can_square(sigma * sigma):
        distances /= sigma
        sigma = 1.0
    distances *= distances
    distances *= -0.5 / sigma**2
    means: Floats = np.exp(distances, out=distances).mean(axis=1)
    return means


def _last(distances: Floats, _: Indices) -> Floats:
    return distances[:, -1].copy()


_SAMPLED = above(EXACT_UP_TO, f"each row is measured against a seeded sample of {SAMPLE:,}")

LENSES = {
    "eccentricity": Lens(
        "Eccentricity",
        "The mean distance to all rows: high at the tips of flares.",
        eccentricity,
        ("exponent", "seed"),
        _SAMPLED,
    ),
    "centrality": Lens(
        "Centrality",
        "The distance to the farthest row: low in the middle of the data.",
        centrality,
        ("seed",),
        above(EXACT_UP_TO, "each row is measured against the rows farthest from a seeded sample"),
    ),
    "density": Lens(
        "Density",
        "How crowded a row's surroundings are, by a Gaussian of width sigma.",
        density,
        ("sigma", "seed"),
        _SAMPLED,
        _sigma_chosen,
    ),
    "knn": Lens(
        "Neighbour distance",
        "The distance to the k-th nearest other row: high for outliers.",
        knn,
        ("neighbors",),
    ),
    "norm": Lens("Norm", "The length of a row, as a vector of its scaled columns.", norm),
}
