"""The ends of the sliders."""

import numpy as np

from mapperlab.core.analysis.defaults.rounding import round_down, round_up
from mapperlab.core.analysis.defaults.sample import extent
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS
from mapperlab.core.geometry.points.model import Points, kept_with_points
from mapperlab.core.geometry.space import distance_block
from mapperlab.core.topology.clusters.registry import clusterer_of

_QUERIES = 32
_REFERENCES = 50_000
_REFERENCE_CELLS = 2_000_000
# Balls that hold a smaller share of the rows than this make more nodes than a page can show.
_SMALLEST_BALL = 1 / 2000
_WIDEST_RATIO = 1e4
_LINK_LENGTHS = 0.1, 1.5


def patch_count_range(points: Points) -> tuple[int, int]:
    """Up to about twice as many as can be read."""
    landmarks = min(len(points), MOST_LANDMARKS)
    return 1, max(min(int(round(6 * landmarks**0.5, -1)), landmarks // 2), 2)


def radius_range(points: Points, settings: GraphSettings) -> tuple[float, float]:
    """From a radius that leaves most rows alone to one that joins nearly all."""
    if clusterer_of(settings).follows_links:
        return _LINK_LENGTHS
    nearest, _, high = _scales(points)
    # Rows lie closer in the whole table than in the sample; on a surface, by this factor.
    closer = (_reference_count(points) / len(points)) ** (1 / max(points.dimension, 2))
    return _rounded_range(0.8 * closer * float(np.quantile(nearest, 0.25)), high)


def ball_radius_range(points: Points) -> tuple[float, float]:
    """From balls of a few rows to a ball that holds nearly all."""
    _, smallest_ball, high = _scales(points)
    return _rounded_range(float(np.quantile(smallest_ball, 0.25)), high)


def spacing(points: Points) -> Floats:
    """For a few rows, the distance to the nearest row that differs."""
    return _scales(points)[0]


def _reference_count(points: Points) -> int:
    return min(len(points), _REFERENCES, max(_REFERENCE_CELLS // points.distance_cost, 2000))


@kept_with_points
def _scales(points: Points) -> tuple[Floats, Floats, float]:
    references = sample(len(points), _reference_count(points))
    distances = distance_block(points, references[sample(len(references), _QUERIES)], references)
    high = float(np.median(distances.max(axis=1))) or extent(points)
    distances[distances == 0] = high
    rank = int(_SMALLEST_BALL * len(references))
    return distances.min(axis=1), np.partition(distances, rank, axis=1)[:, rank].copy(), high


def _rounded_range(low: float, high: float) -> tuple[float, float]:
    return round_down(min(max(low, high / _WIDEST_RATIO), high / 2)), round_up(high)
