"""The links on which strength is measured. No setting of a graph has a part in them."""

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.geometry.metrics import COSINE
from mapperlab.core.geometry.neighbour_graph import to_neighbours
from mapperlab.core.geometry.neighbours import neighbours_of_all
from mapperlab.core.geometry.points.model import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FINE, COARSE = 10, 24
# A step of each, in fine steps on a flat sheet. Lengths are compared in that unit.
STEP_SIZES = 1.0, (COARSE / FINE) ** 0.5
FEWEST_POINTS = COARSE + 6
# Among so many nearest points links are sought, and so many are linked however far they are.
_LISTED, _ALWAYS_LINKED = 32, 2
# SciPy would drop a link of no length.
_SHORTEST = 1e-3


class Links(NamedTuple):
    """Symmetric lengths in *steps*: distances over the local spacing, which are at most 1.

    Fine links show small features. Coarse ones cross the gaps that chance leaves in a thin curve.
    """

    fine: "csr_array"
    coarse: "csr_array"


def local_links(points: Points, share: float = 1) -> Links:
    """With a `share`, they reach as far as they would if only that share of the rows were there."""
    distances, near = neighbours_of_all(points, min(_LISTED, len(points) - 1))
    if points.metric.formula == COSINE:
        # This grows as the square of the angle, so that many short steps would add up to nothing.
        distances = np.sqrt(distances)
    counts = (min(ceil(count / share), near.shape[1] - 1) for count in (FINE, COARSE))
    return Links(*(_links(distances[:, 1:], near[:, 1:], count) for count in counts))


def _links(distances: Floats, near: Indices, count: int) -> "csr_array":
    """A point's spacing is the distance to neighbour number `count`. A pair's is the geometric mean
    of the two (Berry and Sauer 2019), so an outlier bridges no gap between dense parts.
    """
    root = np.sqrt(np.maximum(distances[:, count - 1], np.finfo(float).tiny))
    steps = distances / root[:, np.newaxis] / root[near]
    is_linked = (steps <= 1 + 1e-9) | (np.arange(near.shape[1]) < _ALWAYS_LINKED)
    links = to_neighbours(near, is_linked * steps.clip(_SHORTEST, 1))
    links.eliminate_zeros()
    return links.maximum(links.T).tocsr()
