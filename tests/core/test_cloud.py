import numpy as np
import pytest
from matplotlib.path import Path

import mapperlab as ml
from mapperlab.core.cloud import MAX_DRAWN, Cloud, cloud_of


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
    assert np.array_equal(Cloud(coordinates, [], "").lasso(camera, outline), expected)


def test_a_sampled_cloud_still_shows_every_node():
    points = np.random.default_rng(0).random((8 * MAX_DRAWN, 2))
    points[:40, 1] = 10 + np.arange(40)
    pipeline = ml.pipeline(points, points[:, 0], intervals=3, overlap=0.2, radius=0.1)
    cloud = cloud_of(pipeline)
    members, extra = cloud.drawn_members(pipeline.graph)
    drawn = np.concatenate([cloud.sample, extra])
    assert len(cloud.sample) == MAX_DRAWN
    assert len(extra) > 20
    for rows, shown in zip(pipeline.graph.nodes, members.split(), strict=True):
        assert len(shown)
        assert np.isin(drawn[shown], rows).all()
