"""Separate groups of which a uniform sample holds too few rows to give them a node."""

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest

# Seen from one of its rows, a separate group ends where the next row is this many times as far.
_GAP = 1.5
_MOST_SUSPECTS = 100


def rare_groups(
    points: Points, landmarks: Indices, reaches: Floats, gaps: Floats, landmark_of: Indices
) -> Indices:
    """Enough points of each such group that their lists of neighbours hold only each other.

    `reaches` are each landmark's distances to the neighbours that it lists, and point `i` lies
    `gaps[i]` from landmark `landmark_of[i]`.
    """
    wanted = reaches.shape[1] + 1
    if wanted == 1 or not gaps.any():
        return landmarks[:0]
    checkpoint("Looking for rare groups")
    suspects = _suspects(points, landmarks, reaches, gaps, landmark_of)
    if not len(suspects):
        return suspects
    # The sample holds enough of a group that is larger than this.
    largest = 2 * wanted * len(points) // len(landmarks)
    distances, near = nearest(points, suspects, min(largest, len(points) // 2))
    ends = distances[:, wanted:] > _GAP * distances[:, wanted - 1 : -1]
    return near[ends.any(axis=1), :wanted].ravel()


def _suspects(
    points: Points, landmarks: Indices, reaches: Floats, gaps: Floats, landmark_of: Indices
) -> Indices:
    """Of each landmark's furthest follower, those whose list of landmarks would span a gap."""
    widest = np.zeros(len(landmarks))
    np.maximum.at(widest, landmark_of, gaps)
    furthest = np.flatnonzero(gaps == widest[landmark_of])
    furthest = furthest[np.unique(landmark_of[furthest], return_index=True)[1]]
    queries = furthest.astype(np.int32)
    distances, near = nearest(points, queries, reaches.shape[1], landmarks)
    isolation = distances[:, -1] / reaches[landmarks.searchsorted(near[:, -1]), -1]
    most = np.argsort(-isolation, kind="stable")[:_MOST_SUSPECTS]
    return np.asarray(queries[most[isolation[most] > _GAP]])
