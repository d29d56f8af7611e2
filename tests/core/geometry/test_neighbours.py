import numpy as np
import pytest

from mapperlab.core.base.errors import LimitError
from mapperlab.core.geometry.kernels import compare, split, within
from mapperlab.core.geometry.space import balls, nearest
from support.spaces import METRICS, SHAPES, awkward_points, points_of, tied_radii


def subsets(count):
    """Queries and the points searched: all of them, then a shuffled part of them."""
    rng = np.random.default_rng(count)
    yield np.arange(count), None
    yield rng.integers(0, count, 70), rng.permutation(count)[: count // 2 + 1]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_nearest_points_are_brute_forces(metric, shape, monkeypatch):
    monkeypatch.setattr(split, "CACHED_VALUES", 100)
    points, distances = awkward_points(metric, shape, 3)
    for queries, among in subsets(len(points)):
        pool = points.rows if among is None else np.sort(among)
        block = distances[np.ix_(queries, pool)]
        ranked = block.argsort(axis=1, kind="stable")
        for k in (1, 7, 90):
            lengths, numbers = nearest(points, queries, k, among)
            np.testing.assert_array_equal(numbers, pool[ranked[:, :k]])
            np.testing.assert_array_equal(lengths, np.sort(block, axis=1)[:, :k])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_balls_are_brute_forces(metric, shape):
    points, distances = awkward_points(metric, shape, 4)
    for (centres, among), strict in zip(subsets(len(points)), (False, True), strict=True):
        allowed = among is None or np.isin(points.rows, among)
        for radius in tied_radii(distances):
            inside = (distances[centres] < radius) if strict else (distances[centres] <= radius)
            found = balls(points, centres, radius, among, strict)
            np.testing.assert_array_equal(
                (found.owners, found.members), np.nonzero(inside & allowed)
            )


def test_an_interrupted_search_carries_on(monkeypatch):
    monkeypatch.setattr(compare, "WORK_PER_CALL", 1)
    points = points_of(np.arange(500))
    assert balls(points, points.rows[2:-2], 2).sizes.tolist() == [5] * 496


def test_nothing_is_near_no_queries():
    points, none = points_of([1, 2, 3]), np.empty(0, np.int32)
    assert nearest(points, none, 2)[0].shape == (0, 2)
    assert balls(points, none, 1).group_count == 0
    assert balls(points, points.rows, 1, among=none).sizes.tolist() == [0, 0, 0]


def test_balls_that_hold_too_much_are_refused(monkeypatch):
    monkeypatch.setattr(within, "MAX_BALL_MEMBERS", 1000)
    points = points_of(np.arange(100))
    with pytest.raises(LimitError, match="ball_radius"):
        balls(points, points.rows, 50)


@pytest.mark.parametrize("value", [0, 3])
@pytest.mark.parametrize("metric", METRICS[:-1])
def test_among_equal_points_the_first_are_nearest(metric, value):
    points = points_of(np.full((400, 24), value), metric)
    lengths, numbers = nearest(points, points.rows, 40)
    assert not lengths.any()
    assert (numbers == np.arange(40)).all()
