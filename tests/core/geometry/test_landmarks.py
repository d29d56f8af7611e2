from dataclasses import replace

import numpy as np
import pytest

from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.kernels import landmarks
from mapperlab.core.geometry.kernels.landmarks import choose_landmarks
from support.spaces import METRICS, SHAPES, awkward_points, points_of, tied_radii


def choose(points, rule, radius=1.0, **settings):
    settings = Settings(landmarks=rule, ball_radius=radius, **settings)
    return choose_landmarks(points, settings).tolist()


def by_brute_force(distances, rule, radius):
    chosen, gaps = [], np.full(len(distances), np.inf)
    while gaps.max() > radius:
        chosen.append(np.argmax(gaps if rule == "farthest" else gaps > radius))
        gaps = np.minimum(gaps, distances[chosen[-1]])
    return chosen


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", METRICS)
def test_rules_choose_as_brute_force_does(metric, shape):
    points, distances = awkward_points(metric, shape, 5)
    for rule in ("greedy", "farthest"):
        for radius in tied_radii(distances):
            assert choose(points, rule, radius) == by_brute_force(distances, rule, radius)


def test_random_landmarks_are_distinct_and_seeded():
    points = points_of(np.arange(50))
    assert len(set(choose(points, 40))) == 40
    assert choose(points, 5) == choose(points, 5) != choose(points, 5, seed=1)
    with pytest.raises(SettingError, match="at most the 50 rows"):
        choose(points, 51)


def test_given_landmarks_are_table_rows():
    points = replace(points_of([0, 1, 2]), rows=np.array([0, 2, 3], np.int32), row_count=5)
    assert choose(points, [3, 0]) == [2, 0]
    for row, cause in [(1, "dropped"), (4, "dropped"), (5, "from 0 to 4"), (-1, "from 0 to 4")]:
        with pytest.raises(SettingError, match=cause):
            choose(points, [0, row])


@pytest.mark.parametrize(
    ("rule", "limit"), [("greedy", "MAX_LANDMARKS"), ("farthest", "MAX_FARTHEST")]
)
def test_a_radius_that_needs_too_many_balls_is_refused(rule, limit, monkeypatch):
    monkeypatch.setattr(landmarks, limit, 40)
    with pytest.raises(LimitError, match="Raise ball_radius"):
        choose(points_of(np.arange(100)), rule, 0.5)
