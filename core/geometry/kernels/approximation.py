"""Each metric as a norm that single precision estimates fast, with a bound on the error."""

from math import frexp, inf, sqrt
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.kernel import inlined, read_only
from mapperlab.core.geometry import metrics
from mapperlab.core.geometry.kernels import lanes
from mapperlab.core.geometry.kernels.formulas import ExactMetric, exact_metric
from mapperlab.core.geometry.kernels.narrow import BLOCK, ScaledRows
from mapperlab.core.geometry.kernels.sketch import project, sample_of, sketch_map
from mapperlab.core.geometry.points.model import Points, kept_with_points

# Four times the rounding of a single, and of a double.
SINGLE_ERROR, _DOUBLE_ERROR = 2.0**-22, 2.0**-51
# Differences below this vanish when they are squared.
_UNDERFLOW = 1e-18
_WORD_BITS = 24
_PIVOTS = 8
_CENTRE_SAMPLE, _THRESHOLD_SAMPLE = 15, 160
_ONE = read_only(np.ones(1))
_NORMS = {metrics.MANHATTAN: lanes.SUM, metrics.CHEBYSHEV: lanes.LARGEST}


class ApproxMetric(NamedTuple):
    """The single-precision norm that stands in for a metric, and its relation to true distances.

    A tile starts with the sketch, in `box_columns` columns under `box_norm`. Columns
    `first:columns` hold the whole point, under `norm`; a point of few columns is its own sketch.
    """

    norm: int
    box_norm: int
    box_columns: int
    first: int
    columns: int
    scale: float  # A length in the tiles for each unit of true length.
    box_scale: float  # The most that a unit of true length can measure in the sketch.
    box_error: float = 1.0  # How many times larger rounding errors are in the sketch.
    slack: float = 0.0  # An error of any length in the tiles, apart from single precision.
    angular: bool = False  # The true distance is half the square of the length in the tiles.
    unbounded: bool = False  # The tiles give no bounds, so every pair is measured exactly.


class Space(NamedTuple):
    """A metric and its approximation. Tiles hold the `sketch`, then the `detail` if it differs."""

    exact: ExactMetric
    approx: ApproxMetric
    sketch: ScaledRows
    detail: ScaledRows


@kept_with_points
def space_of(points: Points) -> Space:
    exact = exact_metric(points)
    if exact.metric in (metrics.HAMMING, metrics.JACCARD):
        return _counting_space(exact)
    if exact.metric == metrics.STORED:
        # The triangle inequality may fail, so nothing is ruled out: the tree only orders points.
        return _normed_space(exact, sample_of(exact.values, _PIVOTS).T, lanes.LARGEST, inf)
    if exact.metric == metrics.COSINE:
        lengths = np.sqrt(exact.squares)
        slack = sqrt(_DOUBLE_ERROR * (exact.values.shape[1] + 8)) if lengths.all() else inf
        weights = 1 / np.where(lengths, lengths, 1)
        return _normed_space(exact, exact.values, lanes.SQUARES, slack, read_only(weights))
    return _normed_space(exact, exact.values, _NORMS.get(exact.metric, lanes.SQUARES), 0.0)


def _normed_space(
    exact: ExactMetric, values: Floats, norm: int, slack: float, weights: Floats = _ONE
) -> Space:
    sample = sample_of(values, _CENTRE_SAMPLE)
    if weights is not _ONE:
        sample = sample * sample_of(weights, _CENTRE_SAMPLE)[:, None]
    # Medians, because precision is best near the centre and an outlier must not move it.
    ranked = np.sort(sample, axis=0)
    spread = (ranked[len(ranked) * 3 // 4] - ranked[len(ranked) // 4]).max()
    unit = 2.0 ** -min(max(frexp(spread or (ranked[-1] - ranked[0]).max())[1], -1000), 1000)
    whole = ScaledRows(read_only(values), weights, read_only(ranked[len(ranked) // 2]), unit)
    width = values.shape[1]
    sketch, first, box_error = whole, 0, 1.0
    if width > lanes.BOX_COLUMNS:
        sketch = _unscaled(project(whole, sketch_map(whole, norm)))
        # Each of the 16 sums is off by at most `width` roundings of the point's length.
        first, box_error = lanes.BOX_COLUMNS, width + 8.0
    approx = ApproxMetric(
        norm=norm,
        box_norm=norm,
        box_columns=first or width,
        first=first,
        columns=first + width,
        unbounded=slack == inf,
        angular=exact.metric == metrics.COSINE,
        scale=unit,
        box_scale=unit,
        box_error=box_error,
        slack=0.0 if slack == inf else slack * unit + _UNDERFLOW,
    )
    return Space(exact, approx, sketch, whole)


def _unscaled(values: Floats) -> ScaledRows:
    return ScaledRows(read_only(values), _ONE, read_only(np.zeros(values.shape[1])), 1.0)


def _counting_space(exact: ExactMetric) -> Space:
    """Hamming and Jaccard count unequal columns, and single precision counts exactly."""
    values = binary = exact.values
    width = values.shape[1]
    norm, scale, box_scale = lanes.UNEQUAL_BITS, width, width
    if exact.metric == metrics.JACCARD:
        # A distance is a share of the union, which is at most twice the fullest row.
        norm, scale, box_scale = lanes.UNEQUAL_SHARE, 1, min(width, 2 * exact.squares.max() + 1)
    elif not metrics.is_binary(values):
        # Values on either side of any threshold are unequal.
        binary = (values > sample_of(values, _THRESHOLD_SAMPLE).mean(axis=0)).astype(np.float64)
        norm = lanes.UNEQUAL
    if norm == lanes.UNEQUAL:
        detail = _categories(values)
    else:
        packed = np.zeros((len(values), -(-width // _WORD_BITS) * 3), np.uint8)
        packed[:, : -(-width // 8)] = np.packbits(values != 0, axis=1)
        detail = packed[:, ::3] * 65536.0 + packed[:, 1::3] * 256.0 + packed[:, 2::3]
    detail = np.pad(detail, [(0, 0), (0, max(BLOCK - detail.shape[1], 0))])
    sketch = _unscaled(binary)
    if width > lanes.BOX_COLUMNS:
        sketch = _unscaled(project(sketch, sketch_map(sketch, lanes.SUM)))
    first = sketch.values.shape[1]
    approx = ApproxMetric(
        norm, lanes.SUM, first, first, first + detail.shape[1], float(scale), float(box_scale)
    )
    return Space(exact, approx, sketch, _unscaled(detail))


def _categories(values: Floats) -> Floats:
    """Small whole numbers that are equal just where the values are."""
    if max(values.max(), -values.min()) < 2**_WORD_BITS and (values == np.rint(values)).all():
        return values
    ranks = [np.unique(column, return_inverse=True)[1] for column in values.T]
    return np.column_stack(ranks).astype(np.float64)


@inlined
def limits(
    approx: ApproxMetric, radius: float, slack: float
) -> tuple[np.float32, np.float32, np.float32]:
    """The totals that are surely within a radius, possibly so, and possibly so in the sketch.

    `slack` bounds how far rounding has moved the two points.
    """
    if approx.unbounded:
        return np.float32(-1), np.float32(inf), np.float32(inf)
    length = sqrt(2 * radius) if approx.angular else radius
    # Adding n terms is off by up to n roundings, and a square root halves that.
    margin = SINGLE_ERROR / 4 * (approx.columns * (0.5 if approx.norm == lanes.SQUARES else 1) + 24)
    margin *= 1 + 4 * margin
    sure = (length * approx.scale - slack) * (1 - margin)
    possible = (length * approx.scale + slack) * (1 + margin)
    in_sketch = (length * approx.box_scale + slack * approx.box_error) * (1 + margin)
    if approx.norm == lanes.SQUARES:
        sure, possible, in_sketch = sure * abs(sure), possible * possible, in_sketch * in_sketch
    return np.float32(sure), np.float32(possible), np.float32(in_sketch)
