import numpy as np
import pytest
from matplotlib.path import Path

from mapperlab.core.output.lasso import lasso


@pytest.mark.parametrize("seed", range(5))
def test_a_lasso_holds_the_rows_that_appear_inside_it(seed):
    random = np.random.default_rng(seed)
    coordinates = random.normal(size=(3000, 3))
    coordinates[::50] = np.nan
    camera = np.array([[1, 0.2, 0, 0], [0, 1, 0.3, 0], [0, 0, 1, 0], [0, 0, -1, 1.5]])
    angles = np.sort(random.uniform(0, 2 * np.pi, 30))
    outline = random.uniform(0.2, 1, (30, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])

    clip = np.column_stack([coordinates, np.ones(3000)]) @ camera.T
    expected = Path(outline).contains_points(clip[:, :2] / clip[:, 3:]) & (clip[:, 3] > 0)
    assert expected.sum() > 100
    assert np.array_equal(lasso(coordinates, camera, outline), expected)


@pytest.mark.parametrize(
    ("outline", "expected"),
    [
        ([(-1, -1), (1, 1), (1, -1), (-1, 1)], [True, True, False, False]),
        ([(-1, 0), (1, 0), (0, 0)], [False] * 4),
    ],
)
def test_an_outline_may_cross_itself_or_be_flat(outline, expected):
    coordinates = np.array([[-0.5, 0, 0], [0.5, 0, 0], [0, 0.5, 0], [0, -0.5, 0]])
    assert lasso(coordinates, np.eye(4), np.array(outline)).tolist() == expected
