"""The ends of the logarithmic radius sliders."""

import numpy as np

from mapperlab.core.defaults.sample import extent, sample
from mapperlab.core.defaults.tidy import round_down, round_up
from mapperlab.core.points.model import Points
from mapperlab.core.space.distances import distance_block

_QUERIES = 32
_REFERENCES = 20_000
# Balls that hold a smaller share of the rows than this make more nodes than a page can show.
_SMALLEST_BALL = 1 / 2000
_WIDEST_RATIO = 1e4


def radius_range(points: Points) -> tuple[float, float]:
    """From a radius that leaves most rows alone to one that joins nearly all."""
    return _range(points, share=0.0)


def ball_radius_range(points: Points) -> tuple[float, float]:
    """From balls of a few rows to a ball that holds nearly all."""
    return _range(points, share=_SMALLEST_BALL)


def _range(points: Points, share: float) -> tuple[float, float]:
    references = sample(len(points), _REFERENCES)
    distances = distance_block(points, references[sample(len(references), _QUERIES)], references)
    high = float(np.quantile(distances.max(axis=1), 0.5)) or extent(points)
    rank = int(share * len(references))
    near = np.partition(np.where(distances > 0, distances, high), rank, axis=1)[:, rank]
    low = float(np.quantile(near, 0.25))
    if not share:
        # Rows lie closer in the whole table than in the sample; on a surface, by this factor.
        low *= 0.8 * (len(references) / len(points)) ** 0.5
    return round_down(min(max(low, high / _WIDEST_RATIO), high / 2)), round_up(high)
