"""Columns that are the pixels of an image.

The criterion is that of a grid: a column agrees with those beside and below it clearly better than
with two others that the order of the columns puts as near. One is half a line away, which rules
out spectra, and the other is across a line's end, which rules out series that have a period.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.contents.runs import numbered_runs
from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import NO_IMAGE
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.columns import default_columns

_SHORTEST_SIDE = 6
FEWEST_PIXELS = _SHORTEST_SIDE**2
ROWS_AVERAGED = 2000
_COLOURS = 3
# Neighbours must disagree at most this much, as a share of how much the others do.
_CLEARLY_BETTER = 0.85
_FEWEST_ROWS = 10
_CELLS_SEEN = 500_000


class Images(NamedTuple):
    """`grid` holds each pixel's column: height by width by one colour, or by red, green and blue.

    All are drawn on one scale, from `black` to `white`. `shape` is as the setting spells it.
    """

    shape: str
    grid: Indices
    black: float
    white: float

    def of_rows(self, table: Table, rows: Indices) -> Floats:
        """Each row's image, with brightness from 0 to 1. A blank is black."""
        return self._brightness(_pixels(table, rows, self.grid))

    def mean(self, table: Table, rows: Indices) -> Floats:
        """The mean image of the rows or, if they are many, of a sample of them."""
        pixels = _pixels(table, rows[sample(len(rows), ROWS_AVERAGED)], self.grid)
        return self._brightness(_mean(pixels))

    def _brightness(self, pixels: Floats) -> Floats:
        scaled = (pixels - self.black) / (self.white - self.black or 1)
        return np.asarray(np.clip(np.nan_to_num(scaled), 0, 1))


def find_images(
    table: Table, shape: str | None = None, chosen: Sequence[int] = ()
) -> Images | None:
    """`shape` is the setting `image`; if it is left out, the values decide.

    `chosen` are the positions of the columns that the user named for the graph.
    """
    if shape == NO_IMAGE or not (shape or _may_hold_images(table)):
        return None
    blocks = _blocks(table, chosen)
    found = _given_grid(blocks, shape) if shape else _recognised_grid(table, blocks)
    if found is None:
        return None
    shape, grid = found
    pixels = np.nan_to_num(_some_pixels(table, grid.ravel()))
    # Not the extremes, since one stray value would make every image grey.
    black, white = np.quantile(pixels.min(axis=1), 0.05), np.quantile(pixels.max(axis=1), 0.95)
    return Images(shape, grid, float(black), float(white))


def _may_hold_images(table: Table) -> bool:
    return table.row_count >= _FEWEST_ROWS and len(table.columns) >= FEWEST_PIXELS


def _given_grid(blocks: Sequence[Sequence[int]], shape: str) -> tuple[str, Indices]:
    sides = [int(side) for side in re.findall("[0-9]+", shape)]
    for block in blocks:
        if len(block) == math.prod(sides):
            grid = _grid(np.array(block, np.int32), sides)
            return shape, grid.swapaxes(0, 1) if shape.endswith("transposed") else grid
    raise SettingError(
        f"An image of {shape} takes {math.prod(sides):,} columns, but the table has"
        f" {len(blocks[-1]):,} columns of measurements. Give another shape, or none."
    )


def _recognised_grid(table: Table, blocks: Sequence[Sequence[int]]) -> tuple[str, Indices] | None:
    for block in dict.fromkeys(map(tuple, blocks)):
        if not (shapes := list(_shapes(len(block)))):
            continue
        positions = np.array(block, np.int32)
        pixels = _some_pixels(table, positions)
        pixels = np.nan_to_num(pixels - _mean(pixels))
        pixels /= np.abs(pixels).max() or 1
        order = np.arange(len(block), dtype=np.int32)
        roughness = [_roughness(pixels[:, _grid(order, sides)]) for sides in shapes]
        if min(roughness) < np.inf:
            sides = shapes[np.argmin(roughness)]
            return "x".join(map(str, sides)), _grid(positions, sides)
    return None


def _blocks(table: Table, chosen: Sequence[int]) -> list[Sequence[int]]:
    """Each run of numbered columns, the longest first. Then the `chosen` columns and the table's
    measurements, which leave out a class that is numbered like the pixels."""
    runs = sorted((run for _, run in numbered_runs(table)), key=len, reverse=True)
    return [*runs, chosen, default_columns(table).positions]


def _shapes(count: int) -> Iterator[list[int]]:
    """Grey images less than twice as long as broad, and square ones in colour."""
    for short in range(max(_SHORTEST_SIDE, math.isqrt(count // 2) + 1), math.isqrt(count) + 1):
        if count % short == 0:
            yield [short, count // short]
            yield [count // short, short]
    side = math.isqrt(count // _COLOURS)
    if side >= _SHORTEST_SIDE and side * side * _COLOURS == count:
        yield [side, side, _COLOURS]
        yield [_COLOURS, side, side]


def _grid(positions: Indices, sides: Sequence[int]) -> Indices:
    """The colours are the last of three sides, or else the first."""
    grid = np.atleast_3d(positions.reshape(sides))
    return grid if grid.shape[2] in (1, _COLOURS) else np.moveaxis(grid, 0, 2)


def _roughness(images: Floats) -> float:
    """How much neighbouring pixels disagree; infinite if the criterion of a grid fails."""
    half = images.shape[2] // 2
    beside = _disagreement(images[:, :, :-1], images[:, :, 1:])
    below = _disagreement(images[:, :-1], images[:, 1:])
    half_a_line = _disagreement(images[:, :, :-half], images[:, :, half:])
    across_the_end = _disagreement(images[:, :-1, -1], images[:, 1:, 0])
    rough = max(beside, below)
    return rough if rough < _CLEARLY_BETTER * min(half_a_line, across_the_end) else np.inf


def _disagreement(first: Floats, second: Floats) -> float:
    """One minus the correlation, pooled over pairs of centred columns. Constants give 1."""
    squares = np.square(first).sum() + np.square(second).sum()
    return float(np.square(first - second).sum() / squares) if squares else 1.0


def _some_pixels(table: Table, positions: Indices) -> Floats:
    rows = sample(table.row_count, max(_CELLS_SEEN // len(positions), _FEWEST_ROWS))
    return _pixels(table, rows, positions)


def _pixels(table: Table, rows: Indices, grid: Indices) -> Floats:
    return table.values[np.ix_(rows, grid.ravel())].reshape(len(rows), *grid.shape)


def _mean(pixels: Floats) -> Floats:
    """Over the rows that have a value; blank where none has."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(pixels, axis=0) / np.isfinite(pixels).sum(axis=0))
