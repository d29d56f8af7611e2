"""The setting `keep_noise`: a row in no cluster goes with the nearest row that is in one."""

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest

_FIRST_LOOK = 32


def with_noise(points: Points, cells: Groups, clusters: Groups) -> Groups:
    """It joins all of that row's clusters, so no two clusters meet that did not meet before."""
    is_placed, is_noise = np.zeros((2, len(points)), np.bool_)
    is_noise[cells.members] = is_placed[clusters.members] = True
    noise = np.flatnonzero(is_noise & ~is_placed).astype(np.int32)
    if not (len(noise) and clusters.group_count):
        return clusters
    leader: Indices = points.numbers
    # A few rows are looked up in the index of all points, which is kept between graphs.
    if _FIRST_LOOK * len(noise) < len(points):
        near = nearest(points, noise, _FIRST_LOOK)[1]
        leader[noise] = near[np.arange(len(noise)), is_placed[near].argmax(axis=1)]
        noise = noise[~is_placed[leader[noise]]]
    if len(noise):
        leader[noise] = nearest(points, noise, 1, points.numbers[is_placed])[1][:, 0]
    return clusters.with_followers(leader, len(points))
