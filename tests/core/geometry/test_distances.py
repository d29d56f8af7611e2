import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mapperlab.core.geometry.space import distance_block, pair_distances
from support.spaces import ANGULAR, METRICS, SHAPES, awkward_points, points_of


def all_distances(points):
    return distance_block(points, points.rows, points.rows)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_distances_are_scipys(metric, shape):
    points, expected = awkward_points(metric, shape, 0)
    block = all_distances(points)
    if metric in ANGULAR:
        expected = cdist(points.coordinates, points.coordinates, metric)
    np.testing.assert_allclose(block, expected, rtol=0, atol=1e-14 * (metric in ANGULAR))
    a, b = np.random.default_rng(0).integers(0, len(points), (2, 500))
    np.testing.assert_array_equal(pair_distances(points, a, b), block[a, b])


@pytest.mark.parametrize("unit", [2.0**-700, 2.0**700])
def test_squares_neither_underflow_nor_overflow(unit):
    values = np.array([[3.0, 0], [0, 4], [3, 4]])
    assert all_distances(points_of(values * unit))[0].tolist() == [0, 5 * unit, 4 * unit]
    assert all_distances(points_of(values * unit, "cosine"))[0].tolist() == [0, 1, 0.4]


@pytest.mark.parametrize(("metric", "blank"), [("cosine", 0), ("correlation", 0.1), ("jaccard", 0)])
def test_rows_without_a_direction_are_alike_and_unlike_the_rest(metric, blank):
    points = points_of([[blank] * 3, [blank] * 3, [1, 0, 2]], metric)
    assert all_distances(points)[0].tolist() == [0, 0, 1]
