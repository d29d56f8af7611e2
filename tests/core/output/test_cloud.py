import numpy as np

import mapperlab as ml
from mapperlab.core.output.cloud import MAX_DRAWN, cloud_of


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
