"""Each metric as a norm that single precision estimates fast, with a bound on the error."""

from math import frexp, inf, sqrt
from typing import NamedTuple

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.points.model import Points
from mapperlab.core.space import lanes, metric
from mapperlab.core.space.jit import inlined, read_only
from mapperlab.core.space.memo import kept_with_points
from mapperlab.core.space.metric import Ruler, ruler_of
from mapperlab.core.space.sketch import project, sample_of, sketch_map

# Four times the rounding of a single, and of a double.
SINGLE_ERROR, _DOUBLE_ERROR = 2.0**-22, 2.0**-51
# Differences below this vanish when they are squared.
_UNDERFLOW = 1e-18
_WORD_BITS = 24
_PIVOTS = 8
_NORMS = {metric.MANHATTAN: lanes.SUM, metric.CHEBYSHEV: lanes.LARGEST}


class Gauge(NamedTuple):
    """How totals over a tile's columns relate to true distances.

    A tile starts with the sketch, in `box_columns` columns under `box_norm`. Columns
    `first:columns` hold the whole point, under `norm`; a point of few columns is its own sketch.
    """

    norm: int
    box_norm: int
    box_columns: int
    first: int
    columns: int
    angular: bool  # The true distance is half the square of the length in the tiles.
    scale: float  # A length in the tiles for each unit of true length.
    box_scale: float  # The most that a unit of true length can measure in the sketch.
    slack: float  # An error of any length in the tiles, apart from single precision.


class Space(NamedTuple):
    """A tile holds `(values - centre) * unit`, for the sketch and then for the detail."""

    ruler: Ruler
    gauge: Gauge
    unit: float
    sketch: Floats
    sketch_centre: Floats
    detail: Floats
    detail_centre: Floats


@kept_with_points
def space_of(points: Points) -> Space:
    ruler = ruler_of(points)
    if ruler.metric in (metric.HAMMING, metric.JACCARD):
        return _counting_space(ruler)
    if ruler.metric == metric.PRECOMPUTED:
        # The triangle inequality may fail, so nothing is ruled out: the tree only orders points.
        return _normed_space(ruler, sample_of(ruler.values, _PIVOTS).T, lanes.LARGEST, inf)
    if ruler.metric == metric.COSINE:
        lengths = np.sqrt(ruler.squares)[:, None]
        slack = sqrt(_DOUBLE_ERROR * (ruler.values.shape[1] + 8)) if lengths.all() else inf
        directions = ruler.values * (1 / np.where(lengths, lengths, 1))
        return _normed_space(ruler, directions, lanes.SQUARES, slack)
    return _normed_space(ruler, ruler.values, _NORMS.get(ruler.metric, lanes.SQUARES), 0.0)


def _normed_space(ruler: Ruler, values: Floats, norm: int, slack: float) -> Space:
    # Medians, because precision is best near the centre and an outlier must not move it.
    ranked = np.sort(sample_of(values, 31), axis=0)
    centre = ranked[len(ranked) // 2]
    spread = (ranked[len(ranked) * 3 // 4] - ranked[len(ranked) // 4]).max()
    unit = 2.0 ** -min(max(frexp(spread or (ranked[-1] - ranked[0]).max())[1], -1000), 1000)
    sketch, sketch_centre, detail = values, centre, values[:, :0]
    if values.shape[1] > lanes.BOX_COLUMNS:
        matrix = sketch_map(values, norm)
        sketch, sketch_centre, detail = project(values, matrix), centre @ matrix, values
        slack += 4 * _DOUBLE_ERROR * len(centre) * float(np.abs(centre).sum())
    box_columns, width = sketch.shape[1], detail.shape[1]
    gauge = Gauge(
        norm=norm,
        box_norm=norm,
        box_columns=box_columns,
        first=box_columns if width else 0,
        columns=box_columns + width,
        angular=ruler.metric == metric.COSINE,
        scale=unit,
        box_scale=unit,
        slack=slack * unit + _UNDERFLOW,
    )
    return Space(ruler, gauge, unit, *map(read_only, (sketch, sketch_centre, detail, centre)))


def _counting_space(ruler: Ruler) -> Space:
    """Hamming and Jaccard count unequal columns, and single precision counts exactly."""
    values = ruler.values
    width = values.shape[1]
    bits = values > 0
    if ruler.metric == metric.JACCARD:
        # A distance is a share of the union, which is at most twice the fullest row.
        norm, scale, box_scale = lanes.UNEQUAL_SHARE, 1, min(width, 2 * ruler.squares.max())
    else:
        low, high = values.min(axis=0), values.max(axis=0)
        bits = values > low / 2 + high / 2
        two_valued = (values == np.where(bits, high, low)).all()
        norm, scale, box_scale = lanes.UNEQUAL_BITS if two_valued else lanes.UNEQUAL, width, width
    if norm == lanes.UNEQUAL:
        detail = _categories(values)
    else:
        packed = np.zeros((len(values), -(-width // _WORD_BITS) * 3), np.uint8)
        packed[:, : -(-width // 8)] = np.packbits(bits, axis=1)
        detail = packed[:, ::3] * 65536.0 + packed[:, 1::3] * 256.0 + packed[:, 2::3]
    detail = np.pad(detail, [(0, 0), (0, max(lanes.BLOCK - detail.shape[1], 0))])
    sketch = bits.astype(np.float64)
    if width > lanes.BOX_COLUMNS:
        sketch = project(sketch, sketch_map(sketch, lanes.SUM))
    first, columns = sketch.shape[1], sketch.shape[1] + detail.shape[1]
    gauge = Gauge(norm, lanes.SUM, first, first, columns, False, 1.0 * scale, float(box_scale), 0.0)
    origin = np.zeros(columns)
    return Space(ruler, gauge, 1.0, *map(read_only, (sketch, origin, detail, origin)))


def _categories(values: Floats) -> Floats:
    """Small whole numbers that are equal just where the values are."""
    if np.abs(values).max() < 2**_WORD_BITS and (values == np.rint(values)).all():
        return values
    ranks = [np.unique(column, return_inverse=True)[1] for column in values.T]
    return np.column_stack(ranks).astype(np.float64)


@inlined
def limits(gauge: Gauge, radius: float, slack: float) -> tuple[np.float32, np.float32, np.float32]:
    """The totals that are surely within a radius, possibly so, and possibly so in the sketch.

    `slack` bounds how far rounding has moved the two points.
    """
    length = sqrt(2 * radius) if gauge.angular else radius
    margin = SINGLE_ERROR * (gauge.columns + 8)
    sure = (length * gauge.scale - slack) * (1 - margin)
    possible = (length * gauge.scale + slack) * (1 + margin)
    in_sketch = (length * gauge.box_scale + slack) * (1 + margin)
    if gauge.norm == lanes.SQUARES:
        sure, possible, in_sketch = sure * abs(sure), possible * possible, in_sketch * in_sketch
    return np.float32(sure), np.float32(possible), np.float32(in_sketch)
