"""Arithmetic on the 32 points of a leaf at once.

A tile is a (columns, 32) float32 array with one point in each lane, and a set of lanes is a bit
mask. A total is a distance before its square root, if it has one.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.geometry.kernels.vectors import (
    FLOAT,
    INT32,
    INT64,
    Vectors,
    integer_type,
    operation,
    vector_type,
)

Singles: TypeAlias = NDArray[np.float32]

LANES = 32
BOX_COLUMNS = 16
# How terms are totalled. The two that count bits read each number as a word.
SQUARES, SUM, LARGEST, UNEQUAL, UNEQUAL_BITS, UNEQUAL_SHARE = range(6)

_ROW, _WORDS = vector_type(FLOAT, LANES), vector_type(INT32, LANES)
_BYTES = vector_type(integer_type(8), LANES)
_ZEROS, _ONES = _ROW(None), _ROW([1.0] * LANES)


def _mask(code: Vectors, truths: Any) -> Any:
    return code.zext(code.bitcast(truths, integer_type(LANES)), INT64)


def _add_term(code: Vectors, norm: int, total: Any, difference: Any) -> Any:
    if norm == SQUARES:
        return code.apply(f"fmuladd.v{LANES}f32", _ROW, difference, difference, total)
    size = code.apply(f"fabs.v{LANES}f32", _ROW, difference)
    if norm == LARGEST:
        return code.larger(total, size)
    # Categories are whole numbers, so unequal ones differ by at least 1.
    return code.fadd(total, code.smaller(size, _ONES) if norm == UNEQUAL else size)


def _add_bits(code: Vectors, total: Any, combine: Any, x: Any, y: Any) -> Any:
    bits = combine(code.fptosi(x, _WORDS), code.fptosi(y, _WORDS))
    return code.fadd(total, code.sitofp(code.apply(f"ctpop.v{LANES}i32", _WORDS, bits), _ROW))


def _add_pair(code: Vectors, norm: int, total: Any, x: Any, y: Any) -> Any:
    if norm >= UNEQUAL_BITS:
        return _add_bits(code, total, code.xor, x, y)
    return _add_term(code, norm, total, code.fsub(y, x))


@operation("void")
def clear(code: Vectors, totals: Any, row: Any) -> None:
    code.put(totals, row, _ZEROS)


@operation("void")
def measure_lanes(
    code: Vectors, norm: Any, source: Any, target: Any, start: Any, stop: Any, out: Any, *lanes: Any
) -> None:
    """Add columns `start:stop`, from a few lanes of one tile to all of another, to `out[lane]`."""
    for case in code.cases(norm, UNEQUAL_SHARE + 1):
        sums = [
            (lane, code.variable(code.row(out, lane, LANES)), code.variable(_ZEROS))
            for lane in lanes
        ]
        with code.loop(start, stop) as column:
            y = code.row(target, column.index, LANES)
            row = code.gep(source, [code.mul(column.index, INT64(LANES))])
            for lane, total, union in sums:
                x = code.spread(code.item(row, lane), LANES)
                code.store(_add_pair(code, case, code.load(total), x, y), total)
                if case == UNEQUAL_SHARE:
                    code.store(_add_bits(code, code.load(union), code.or_, x, y), union)
        for lane, total, union in sums:
            value = code.load(total)
            if case == UNEQUAL_SHARE:
                value = code.fdiv(value, code.larger(code.load(union), _ONES))
            code.put(out, lane, value)


@operation("void")
def measure_box(code: Vectors, norm: Any, tile: Any, box: Any, columns: Any, out: Any) -> None:
    """Total the first columns from each lane of a tile to a (2, 16) box, in `out[0]`."""
    for case in code.cases(norm, LARGEST + 1):
        total = code.variable(_ZEROS)
        with code.loop(0, columns) as column:
            x, ends = code.row(tile, column.index, LANES), code.gep(box, [column.index])
            low, high = (code.spread(code.item(ends, side), LANES) for side in (0, BOX_COLUMNS))
            gap = code.fsub(x, code.smaller(code.larger(x, low), high))
            code.store(_add_term(code, case, code.load(total), gap), total)
        code.put(out, 0, code.load(total))


@operation("float32")
def box_gap(code: Vectors, norm: Any, a: Any, b: Any) -> Any:
    """The least total between two (2, 16) boxes."""
    low_a, high_a, low_b, high_b = (code.row(x, end, BOX_COLUMNS) for x in (a, b) for end in (0, 1))
    apart = code.larger(code.fsub(low_a, high_b), code.fsub(low_b, high_a))
    gaps, total = code.larger(apart, apart.type(None)), code.variable(FLOAT(0))
    for case in code.cases(norm, LARGEST + 1):
        terms = code.fmul(gaps, gaps) if case == SQUARES else gaps
        code.store(code.fold(code.larger if case == LARGEST else code.fadd, terms), total)
    return code.load(total)


@operation("int64")
def at_most(code: Vectors, totals: Any, row: Any, limit: Any) -> Any:
    """The lanes of `totals[row]` that do not pass a float32 limit, or each its own in an array."""
    limits = code.spread(limit, LANES) if limit.type == FLOAT else code.row(limit, 0, LANES)
    return _mask(code, code.fcmp_ordered("<=", code.row(totals, row, LANES), limits))


def _truths(code: Vectors, lanes: Any) -> Any:
    return code.bitcast(code.trunc(lanes, integer_type(LANES)), vector_type(integer_type(1), LANES))


def _chosen_hits(code: Vectors, hits: Any, lanes: Any) -> Any:
    masks = code.trunc(code.row(hits, 0, LANES, INT64), _WORDS)
    return code.select(_truths(code, lanes), masks, _WORDS(None))


def _add_counts(code: Vectors, counts: Any, amounts: Any, enough: Any) -> Any:
    after = code.add(code.row(counts, 0, LANES, INT32), amounts)
    code.put(counts, 0, after)
    return _mask(code, code.icmp_signed(">=", after, code.spread(code.trunc(enough, INT32), LANES)))


# The tallies add to 32 int32 counts, and return the lanes that then have `enough`.
@operation("int64")
def tally(code: Vectors, counts: Any, lanes: Any, enough: Any) -> Any:
    """One for each of the lanes."""
    ones = code.zext(_truths(code, lanes), _WORDS)
    return code.and_(lanes, _add_counts(code, counts, ones, enough))


@operation("int64")
def tally_mask_sizes(code: Vectors, counts: Any, hits: Any, lanes: Any, enough: Any) -> Any:
    """For each of the lanes, the size of its mask in `hits`."""
    sizes = code.apply(f"ctpop.v{LANES}i32", _WORDS, _chosen_hits(code, hits, lanes))
    return code.and_(lanes, _add_counts(code, counts, sizes, enough))


@operation("int64")
def tally_times_hit(code: Vectors, counts: Any, hits: Any, lanes: Any, enough: Any) -> Any:
    """For every lane, how many masks of the `lanes` hold it."""
    masks, total = _chosen_hits(code, hits, lanes), _BYTES(None)
    for lane in range(LANES):
        held = _truths(code, code.zext(code.extract_element(masks, INT32(lane)), INT64))
        total = code.sub(total, code.sext(held, _BYTES))
    return _add_counts(code, counts, code.zext(total, _WORDS), enough)


@operation("int64")
def union_of(code: Vectors, hits: Any, lanes: Any) -> Any:
    return code.zext(code.fold(code.or_, _chosen_hits(code, hits, lanes)), INT64)


@operation("int64")
def first_lane(code: Vectors, mask: Any) -> Any:
    return code.cttz(mask, integer_type(1)(0))


@operation("int64")
def lane_count(code: Vectors, mask: Any) -> Any:
    return code.ctpop(mask)
