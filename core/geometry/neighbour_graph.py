"""The neighbour graph, which gives a distance that adapts to local density.

Only the order of each row's neighbours is used, never how far they are. A dense group and a sparse
one are therefore linked alike, under any metric.
"""

from dataclasses import dataclass, field
from math import log2
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbours import (
    check_neighbour_count,
    neighbours_of_all,
    over_neighbours,
)
from mapperlab.core.geometry.points.model import Points, travels_with_points
from mapperlab.core.geometry.rare_groups import rare_groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_LANDMARKS = 10_000
# No link between two rows that list each other is longer.
MUTUAL = 1.0
# A link that only one of its rows lists counts for this much. More would blur thin rings.
_ONE_SIDED = 0.3


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """Links among the landmarks: the distinct points, or in a large table those of a sample.

    Point `i` goes wherever landmark `landmark_of[i]` goes. Both matrices are symmetric, and have
    an entry for each pair of which one is among the `count` nearest to the other.
    """

    landmark_of: Indices
    count: int
    lengths: "csr_array"
    weights: "csr_array"
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return int(self.weights.shape[0])

    def points_in(self, landmarks: Groups) -> Groups:
        """Each group of landmarks, with all the points that follow them."""
        if len(self) == len(self.landmark_of):
            return landmarks
        return landmarks.with_followers(self.landmark_of, len(self))

    def landmarks_of(self, points: Groups) -> Groups:
        """For each group of points, the landmarks that they follow."""
        if len(self) == len(self.landmark_of):
            return points
        followed = Groups(points.offsets, self.landmark_of[points.members]).matrix(len(self))
        return Groups.of_matrix(followed.tocsc())


def neighbour_graph(points: Points, settings: GraphSettings) -> NeighbourGraph:
    if settings.neighbors:
        check_neighbour_count(settings.neighbors, points)
    return _build(points, settings.neighbors, settings.seed)


def landmarks_note(points: Points) -> str | None:
    if len(points) <= MOST_LANDMARKS:
        return None
    return (
        f"Neighbours are linked among a seeded sample of {MOST_LANDMARKS:,} rows, with a few"
        " more from any rare, separate group. Every other row goes with the nearest of those."
    )


def distinct_neighbours(
    points: Points, most: int, count: int | None, seed: int
) -> tuple[Indices, Floats, Indices]:
    """The distinct ones of `most` points, and the distances to and positions of their `count`
    nearest others. By default that is log2 of their number, about what keeps a sample connected.
    """
    return _distinct_neighbours(points, sample(len(points), most, seed), count)


def _distinct_neighbours(
    points: Points, chosen: Indices, count: int | None
) -> tuple[Indices, Floats, Indices]:
    while True:
        few = points if len(chosen) == len(points) else points.subset(chosen)
        wanted = min(count or round(log2(len(few))), len(few) - 1)
        distances, near = neighbours_of_all(few, wanted)
        is_repeat = ((distances[:, 1:] == 0) & (near[:, 1:] < near[:, :1])).any(axis=1)
        if not is_repeat.any():
            return chosen, distances[:, 1:], near[:, 1:]
        chosen = chosen[~is_repeat]


def rank_weights(count: int) -> Floats:
    """How much each of a row's nearest neighbours counts, the nearest first."""
    return 1 / np.arange(2.0, count + 2)


def to_neighbours(near: Indices, values: ArrayLike) -> "csr_array":
    """The square matrix that holds `values[k]` from each row to its k-th neighbour."""
    from scipy.sparse import csr_array

    rows, count = near.shape
    data = np.broadcast_to(values, near.shape).flatten()
    return csr_array((data, near.flatten(), np.arange(rows + 1) * count), (rows, rows))


@travels_with_points
def _build(points: Points, count: int | None, seed: int) -> NeighbourGraph:
    checkpoint("Linking neighbours")
    landmarks, reaches, near = distinct_neighbours(points, MOST_LANDMARKS, count, seed)
    landmark_of = np.arange(len(points), dtype=np.int32)
    if len(landmarks) < len(points):
        gaps, landmark_of = _nearest_landmarks(points, landmarks)
        more = np.union1d(landmarks, rare_groups(points, landmarks, reaches, gaps, landmark_of))
        if len(more) > len(landmarks):
            landmarks, _, near = _distinct_neighbours(points, more.astype(np.int32), count)
            _, landmark_of = _nearest_landmarks(points, landmarks)
    return NeighbourGraph(landmark_of, near.shape[1], _lengths(near), _weights(near))


def _nearest_landmarks(points: Points, landmarks: Indices) -> tuple[Floats, Indices]:
    """Each point's distance to its nearest landmark, and that one's place among them."""
    runs = over_neighbours(lambda *found: found, points, 1, "Placing rows", landmarks)
    gaps, numbers = (np.concatenate(part)[:, 0] for part in zip(*runs, strict=True))
    places = np.zeros(len(points), np.int32)
    places[landmarks] = np.arange(len(landmarks))
    return gaps, places[numbers]


def _lengths(near: Indices) -> "csr_array":
    """The geometric mean of the two rows' ranks in each other's lists, as a share of a list.

    A row that is not listed counts as twice as far down as the last that is.
    """
    count, unlisted = near.shape[1], 2.0
    gain = to_neighbours(near, np.arange(1.0, count + 1) / count - unlisted)
    linked = unlisted * ((gain + gain.T) != 0)
    return ((linked + gain) * (linked + gain.T)).sqrt().tocsr()


def _weights(near: Indices) -> "csr_array":
    """High where two rows are early in each other's lists, and have many neighbours in common."""
    from scipy.sparse import eye_array

    closeness = to_neighbours(near, rank_weights(near.shape[1]))
    either, both = (closeness + closeness.T) / 2, (closeness * closeness.T).sqrt()
    around = to_neighbours(near, 1.0) + eye_array(len(near))
    return ((_ONE_SIDED * either + (1 - _ONE_SIDED) * both) * (around @ around.T)).tocsr()
