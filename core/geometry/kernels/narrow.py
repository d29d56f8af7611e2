"""Narrowing rows of double-precision numbers to columns of single-precision ones."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.kernel import as_int64, bare_kernel, brief_kernel, inlined
from mapperlab.core.geometry.kernels.lanes import LANES, Singles
from mapperlab.core.geometry.kernels.vectors import (
    DOUBLE,
    FLOAT,
    INT64,
    Vectors,
    operation,
    vector_type,
)

# Coordinates are clamped to this, so that sums of their squares stay finite.
CLAMP = 1e15
BLOCK = 8
_CACHE_LINE = 64
CACHED_VALUES = 100_000
_RUN = 32


class ScaledRows(NamedTuple):
    """Point `i` is `(values[i] * weights[i] - centre) * unit`. One weight serves every point."""

    values: Floats
    weights: Floats
    centre: Floats
    unit: float


def aligned(*shape: int) -> Singles:
    """An empty array that starts on a cache line: a vector across two lines loads half as fast."""
    size = prod(shape)
    padded = np.empty(size + _CACHE_LINE // 4, np.float32)
    start = _first_on_a_line(padded)
    return padded[start : start + size].reshape(shape)


@brief_kernel
def _first_on_a_line(array: Singles) -> int:
    return -as_int64(array.ctypes.data) % _CACHE_LINE // 4


@operation("void")
def _prefetch(code: Vectors, row: Any, last: Any) -> None:
    code.prefetch(row)
    code.prefetch(code.gep(row, [last]))


@operation("void")
def _narrow_block(
    code: Vectors,
    values: Any,
    weights: Any,
    centre: Any,
    unit: Any,
    rows: Any,
    column: Any,
    out: Any,
    stride: Any,
) -> None:
    """Eight columns of eight rows. The same columns of the next tile's rows are prefetched."""

    def doubles(pointer: Any) -> Any:
        return code.row(code.gep(pointer, [column]), 0, BLOCK, DOUBLE)

    parts = []
    for lane in range(BLOCK):
        weight = code.spread(code.item(weights, code.item(rows, 2 * LANES + lane)), BLOCK)
        moved = code.fmul(doubles(code.gep(values, [code.item(rows, lane)])), weight)
        moved = code.fmul(code.fsub(moved, doubles(centre)), code.spread(unit, BLOCK))
        parts.append(code.fptrunc(moved, vector_type(FLOAT, BLOCK)))
        code.prefetch(code.gep(values, [code.add(code.item(rows, LANES + lane), column)]))
    while len(parts) > 1:  # Three rounds of interleaving the two halves transpose the block.
        half, size = len(parts) // 2, parts[0].type.count
        woven = [place + side for place in range(size) for side in (0, size)]
        parts = [code.pick(a, b, woven) for a, b in zip(parts[:half], parts[half:], strict=True)]
    bound = code.spread(FLOAT(CLAMP), BLOCK * BLOCK)
    block = code.smaller(code.larger(parts[0], code.fneg(bound)), bound)
    for i in range(BLOCK):
        line = code.pick(block, block, range(i * BLOCK, (i + 1) * BLOCK))
        code.put(code.gep(out, [code.mul(code.add(column, INT64(i)), stride)]), 0, line)


@inlined
def _single(scaled: ScaledRows, point: int, column: int) -> np.float32:
    weight = scaled.weights[min(np.uint64(point), np.uint64(len(scaled.weights) - 1))]
    moved = (scaled.values[np.uint64(point), column] * weight - scaled.centre[column]) * scaled.unit
    moved = moved if moved < CLAMP else CLAMP
    return np.float32(moved if moved > -CLAMP else -CLAMP)


@inlined
def narrow_row(scaled: ScaledRows, point: int, out: Singles) -> None:
    for column in range(len(out)):
        out[column] = _single(scaled, point, column)


@inlined
def narrow_tile(scaled: ScaledRows, rows: Counts, out: Singles, start: int) -> None:
    """Write points `rows[:32]` down the columns of `out[:, start:]`; `rows[32:64]` come next.

    There are at least eight columns, and `rows` is 96 numbers of scratch space.
    """
    values, weights, centre, unit = scaled
    width = values.shape[1]
    for lane in range(LANES):
        rows[2 * LANES + lane] = min(rows[lane], len(weights) - 1)
        rows[lane] *= width
        rows[LANES + lane] *= width
    for lane in range(0, LANES, BLOCK):
        part, target = rows[lane:], out[0, start + lane :]
        for column in range(0, width, BLOCK):
            column = min(column, width - BLOCK)
            _narrow_block(values, weights, centre, unit, part, column, target, out.shape[1])


def narrow_columns(scaled: ScaledRows, members: Indices) -> Singles:
    """A row for each column, with up to 32 entries of padding."""
    out = np.empty((scaled.values.shape[1], len(members) + LANES), np.float32)
    if len(out) < BLOCK:
        _narrow_few(scaled, members, out)
    else:
        _narrow_many(scaled, members, np.empty(3 * LANES, np.int64), out)
    return out


@bare_kernel
def _narrow_few(scaled: ScaledRows, members: Indices, out: Singles) -> None:
    """A column at a time, in runs of rows that stay in the cache."""
    for start in range(0, len(members), _RUN):
        run = members[start : start + _RUN]
        if scaled.values.size > CACHED_VALUES:
            for point in members[start + _RUN : start + 2 * _RUN]:
                _prefetch(scaled.values[np.uint32(point)], len(out) - 1)
        for column in range(len(out)):
            line = out[column, start:]
            for i in range(len(run)):
                line[i] = _single(scaled, np.uint32(run[i]), column)  # type: ignore[arg-type]


@bare_kernel
def _narrow_many(scaled: ScaledRows, members: Indices, rows: Counts, out: Singles) -> None:
    for start in range(0, len(members), LANES):
        for lane in range(2 * LANES):
            rows[lane] = members[min(start + lane, len(members) - 1)]
        narrow_tile(scaled, rows, out, start)
