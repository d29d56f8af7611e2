"""Awkward point sets for every metric, and their distances by brute force."""

import numpy as np
from scipy.spatial.distance import cdist

from mapperlab.core.geometry import metrics
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import distance_block

METRICS = (
    "euclidean",
    "manhattan",
    "chebyshev",
    "cosine",
    "correlation",
    "hamming",
    "jaccard",
    "precomputed",
)
ANGULAR = ("cosine", "correlation")
SHAPES = ["noise", "blobs", "lattice", "duplicates", "far", "tiny", "outliers", "clumps", "curve"]


def points_of(coordinates, metric="euclidean"):
    coordinates = np.ascontiguousarray(coordinates, float).reshape(len(coordinates), -1)
    count = len(coordinates)
    rows, entry = np.arange(count, dtype=np.int32), metrics.METRICS[metric]
    if entry.reads_distances:
        return Points(coordinates[:, :0], rows, count, entry, coordinates)
    return Points(coordinates, rows, count, entry)


def _coordinates(shape, rng, count, width):
    noise = rng.normal(size=(count, width))
    match shape:
        case "blobs":
            return noise + 5 * rng.normal(size=(6, width))[rng.integers(0, 6, count)]
        case "lattice":
            return rng.integers(0, 4, (count, width)) * rng.choice([1, 0.1])
        case "duplicates":
            return noise[rng.integers(0, count // 20 + 1, count)]
        case "far":
            return noise + 1e12
        case "tiny":
            return noise * 1e-60
        case "outliers":
            return noise * np.where(rng.random((count, 1)) < 0.05, 1e45, 1)
        case "clumps":
            return noise + 1e9 * rng.integers(0, 3, (count, 1))
        case "curve":
            return np.sin(rng.uniform(0, 9, (count, 1)) + np.arange(width)) + noise / 100
    return noise


def awkward_points(metric, shape, seed, size=None):
    """Points of a seeded size and width, and all the distances between them."""
    rng = np.random.default_rng([seed, METRICS.index(metric), SHAPES.index(shape)])
    count = rng.choice([1, 2, 33, 150, 400, 700], p=[0.04, 0.04, 0.12, 0.3, 0.3, 0.2])
    width = rng.choice([3, 5, 16, 17, 70] if metric in ANGULAR else [1, 3, 17, 70])
    values = _coordinates(shape, rng, *(size or (count, width))).astype(float)
    if metric == "jaccard" or (metric == "hamming" and seed % 2):
        values = (values > np.quantile(values, 0.7)).astype(float)
    if metric in ANGULAR:
        values[np.ptp(values, axis=1) == 0, 0] += 1
    if metric == "precomputed":  # Squared distances break the triangle inequality.
        values = cdist(values, values, "sqeuclidean")
        return points_of(values, metric), values
    points = points_of(values, metric)
    if metric in ANGULAR:  # Their last digit depends on the order of the sums.
        return points, distance_block(points, points.rows, points.rows)
    return points, cdist(values, values, "cityblock" if metric == "manhattan" else metric)


def tied_radii(distances):
    """Radii from small to large, each exactly the distance of some pair."""
    positive = np.sort(distances[distances > 0])
    if not positive.size:
        return [1.0]
    return [float(positive[int(share * len(positive))]) for share in (0.002, 0.02, 0.15, 0.7)]
