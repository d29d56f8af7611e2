"""Arithmetic on the 32 points of a leaf at once.

A tile is a (columns, 32) float32 array with one point in each lane, and a set of lanes is a bit
mask. Numba does not reliably vectorise loops this short, so these few operations are written as
LLVM vector code, which LLVM lowers to whatever the processor has.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

Singles: TypeAlias = NDArray[np.float32]

LANES = 32
BOX_COLUMNS = 16
BLOCK = 8
# Coordinates are clamped to this, so that sums of their squares stay finite.
CLAMP = 1e15
# How terms are totalled. The last two read each number as a word of bits.
SQUARES, SUM, LARGEST, UNEQUAL, UNEQUAL_BITS, UNEQUAL_SHARE = range(6)

_FLOAT, _INT32, _INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that emits code callable from kernels. Arrays reach it as pointers."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            return emit(builder, *values) or context.get_dummy_value()

        def typed(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(typed)

    return decorate


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _vector_at(builder: Any, data: Any, row: Any, width: int = LANES) -> Any:
    return builder.gep(builder.bitcast(data, ir.VectorType(_FLOAT, width).as_pointer()), [row])


def _row(builder: Any, data: Any, row: Any, width: int = LANES) -> Any:
    return builder.load(_vector_at(builder, data, row, width), align=4)


def _pick(builder: Any, x: Any, y: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(x, y, ir.VectorType(_INT32, len(places))(list(places)))


def _spread(builder: Any, value: Any, width: int = LANES) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, width)(None), value, _INT32(0))
    return _pick(builder, vector, vector, [0] * width)


def _prefetch(builder: Any, pointer: Any) -> None:
    values = [builder.bitcast(pointer, cgutils.voidptr_t), _INT32(0), _INT32(2), _INT32(1)]
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values)


def _smaller(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", x, y), x, y)


def _larger(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", x, y), x, y)


def _for_each_norm(builder: Any, norm: Any, count: int, emit: Callable[[int], None]) -> None:
    """Emit one copy of a loop for each norm, so that none tests the norm inside."""
    end = builder.append_basic_block()
    switch = builder.switch(norm, end)
    for code in range(count):
        block = builder.append_basic_block()
        switch.add_case(_INT64(code), block)
        builder.position_at_end(block)
        emit(code)
        builder.branch(end)
    builder.position_at_end(end)


def _add_term(builder: Any, norm: int, total: Any, difference: Any) -> Any:
    if norm == SQUARES:
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", difference, difference, total)
    size = _call(builder, f"llvm.fabs.v{LANES}f32", difference)
    if norm == LARGEST:
        return _larger(builder, total, size)
    if norm == UNEQUAL:  # Categories are whole numbers, so unequal ones differ by at least 1.
        size = _smaller(builder, size, _spread(builder, _FLOAT(1)))
    return builder.fadd(total, size)


def _add_bits(builder: Any, total: Any, combine: Any, x: Any, y: Any) -> Any:
    words = ir.VectorType(_INT32, LANES)
    bits = combine(builder.fptosi(x, words), builder.fptosi(y, words))
    count = _call(builder, f"llvm.ctpop.v{LANES}i32", bits)
    return builder.fadd(total, builder.sitofp(count, total.type))


def _zeros(builder: Any, count: int) -> Sequence[Any]:
    zero = ir.VectorType(_FLOAT, LANES)(None)
    return [cgutils.alloca_once_value(builder, zero) for _ in range(count)]


@_operation(types.void)
def measure_lanes(
    builder: Any, norm: Any, source: Any, target: Any, start: Any, stop: Any, out: Any, *lanes: Any
) -> None:
    """Total columns `start:stop` from a few lanes of one tile to all of another, in `out[lane]`."""

    def emit(norm: int) -> None:
        totals, unions = _zeros(builder, len(lanes)), _zeros(builder, len(lanes))
        with cgutils.for_range(builder, stop, start=start) as column:
            y = _row(builder, target, column.index)
            row = builder.gep(source, [builder.mul(column.index, _INT64(LANES))])
            for lane, total, union in zip(lanes, totals, unions, strict=True):
                x = _spread(builder, builder.load(builder.gep(row, [lane])))
                if norm < UNEQUAL_BITS:
                    added = _add_term(builder, norm, builder.load(total), builder.fsub(y, x))
                else:
                    added = _add_bits(builder, builder.load(total), builder.xor, x, y)
                builder.store(added, total)
                if norm == UNEQUAL_SHARE:
                    builder.store(_add_bits(builder, builder.load(union), builder.or_, x, y), union)
        for lane, total, union in zip(lanes, totals, unions, strict=True):
            value = builder.load(total)
            if norm == UNEQUAL_SHARE:
                one = _spread(builder, _FLOAT(1))
                value = builder.fdiv(value, _larger(builder, builder.load(union), one))
            builder.store(value, _vector_at(builder, out, lane), align=4)

    _for_each_norm(builder, norm, UNEQUAL_SHARE + 1, emit)


@_operation(types.void)
def measure_box(builder: Any, norm: Any, tile: Any, box: Any, columns: Any, out: Any) -> None:
    """Total the first columns from each lane of a tile to a (2, 16) box, in `out[0]`."""

    def emit(norm: int) -> None:
        (total,) = _zeros(builder, 1)
        with cgutils.for_range(builder, columns) as column:
            x = _row(builder, tile, column.index)
            low = builder.gep(box, [column.index])
            high = builder.gep(low, [_INT64(BOX_COLUMNS)])
            below = builder.fsub(_spread(builder, builder.load(low)), x)
            above = builder.fsub(x, _spread(builder, builder.load(high)))
            gap = _larger(builder, _larger(builder, below, above), x.type(None))
            builder.store(_add_term(builder, norm, builder.load(total), gap), total)
        builder.store(builder.load(total), _vector_at(builder, out, _INT64(0)), align=4)

    _for_each_norm(builder, norm, LARGEST + 1, emit)


@_operation(types.float32)
def box_gap(builder: Any, norm: Any, a: Any, b: Any) -> Any:
    """The least total between two (2, 16) boxes."""
    (low_a, high_a), (low_b, high_b) = (
        [_row(builder, box, _INT64(side), BOX_COLUMNS) for side in (0, 1)] for box in (a, b)
    )
    apart = _larger(builder, builder.fsub(low_a, high_b), builder.fsub(low_b, high_a))
    gaps = _larger(builder, apart, apart.type(None))
    squared, largest = (builder.icmp_signed("==", norm, _INT64(n)) for n in (SQUARES, LARGEST))
    terms = builder.select(squared, builder.fmul(gaps, gaps), gaps)
    while terms.type.count > 1:
        half = terms.type.count // 2
        x, y = (_pick(builder, terms, terms, range(start, start + half)) for start in (0, half))
        terms = builder.select(largest, _larger(builder, x, y), builder.fadd(x, y))
    return builder.extract_element(terms, _INT32(0))


@_operation(types.void)
def narrow_block(
    builder: Any, values: Any, rows: Any, column: Any, centre: Any, unit: Any, out: Any, stride: Any
) -> None:
    """Centre, scale, clamp and transpose the 8 × 8 doubles from `values[rows[:8] + column]` on.

    The same columns of the rows 32 places further on are fetched meanwhile.
    """

    def doubles(pointer: Any) -> Any:
        kind = ir.VectorType(ir.DoubleType(), BLOCK).as_pointer()
        return builder.load(builder.bitcast(builder.gep(pointer, [column]), kind), align=8)

    def row_at(place: int) -> Any:
        return builder.gep(values, [builder.load(builder.gep(rows, [_INT64(place)]))])

    parts = []
    for lane in range(BLOCK):
        moved = builder.fsub(doubles(row_at(lane)), doubles(centre))
        scaled = builder.fmul(moved, _spread(builder, unit, BLOCK))
        parts.append(builder.fptrunc(scaled, ir.VectorType(_FLOAT, BLOCK)))
        _prefetch(builder, builder.gep(row_at(lane + LANES), [column]))
    while len(parts) > 1:  # Three rounds of interleaving the two halves transpose the block.
        half, size = len(parts) // 2, parts[0].type.count
        woven = [place + side for place in range(size) for side in (0, size)]
        parts = [
            _pick(builder, a, b, woven) for a, b in zip(parts[:half], parts[half:], strict=True)
        ]
    bound = _spread(builder, _FLOAT(CLAMP), BLOCK * BLOCK)
    block = _smaller(builder, _larger(builder, parts[0], builder.fneg(bound)), bound)
    for i in range(BLOCK):
        target = builder.gep(out, [builder.mul(builder.add(column, _INT64(i)), stride)])
        line = _pick(builder, block, block, range(i * BLOCK, (i + 1) * BLOCK))
        builder.store(line, _vector_at(builder, target, _INT64(0), BLOCK), align=4)


@_operation(types.int64)
def at_most(builder: Any, totals: Any, row: Any, limit: Any) -> Any:
    """The lanes of `totals[row]` that do not pass a float32 limit, or each its own in an array."""
    limits = _spread(builder, limit) if limit.type == _FLOAT else _row(builder, limit, _INT64(0))
    passed = builder.fcmp_ordered("<=", _row(builder, totals, row), limits)
    return builder.zext(builder.bitcast(passed, ir.IntType(LANES)), _INT64)


prefetch = _operation(types.void)(_prefetch)


@_operation(types.int64)
def first_lane(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(0))


@_operation(types.int64)
def lane_count(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)
