"""From the DBSCAN settings that suit a sample to those that suit the whole table."""

import numpy as np

from mapperlab.core.analysis.defaults.ranges import spacing
from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.metrics import HAMMING, JACCARD, STORED
from mapperlab.core.geometry.points.model import Points

MIN_SAMPLES = 3
_MOST_MIN_SAMPLES = 15


def to_whole_table(
    points: Points, size: int, tried: GraphSettings, given: int | None
) -> tuple[float, int]:
    """The radius and `min_samples` that call the same density noise as `tried` on `size` rows.

    At the sample's own settings, the many more stray rows of the table would bridge its gaps.
    """
    assert tried.radius is not None
    assert tried.min_samples is not None
    growth = len(points) / size
    rows = given or tried.min_samples
    if not given and rows > 1:
        rows = min(round(rows * growth), _MOST_MIN_SAMPLES)
    if growth == 1 or points.metric.formula in (HAMMING, JACCARD, STORED):
        return tried.radius, rows
    volume = min(rows / (tried.min_samples * growth), 1)
    radius = tried.radius * volume ** (1 / max(points.dimension, 2))
    if radius < 0.9 * tried.radius:
        # Rounded measurements repeat, and come no closer however many rows there are.
        radius = max(radius, min(2.5 * float(np.quantile(spacing(points), 0.75)), tried.radius))
    return round_up(radius), rows
