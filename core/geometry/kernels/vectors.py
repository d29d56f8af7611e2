"""Writing LLVM vector code that kernels can call.

Numba does not reliably vectorise loops as short as ours. LLVM lowers these vectors to whatever
the processor has. This uses `cgutils`, a private part of numba.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

vector_type, integer_type = ir.VectorType, ir.IntType
FLOAT, DOUBLE, INT32, INT64 = ir.FloatType(), ir.DoubleType(), ir.IntType(32), ir.IntType(64)


class Vectors:
    """An LLVM instruction builder, with a few more words for vectors."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def __getattr__(self, instruction: str) -> Any:
        return getattr(self.builder, instruction)

    def item(self, data: Any, index: Any) -> Any:
        return self.load(self.gep(data, [_number(index)]))

    def row(self, data: Any, row: Any, width: int, kind: Any = FLOAT) -> Any:
        rows = self.bitcast(data, ir.VectorType(kind, width).as_pointer())
        return self.load(self.gep(rows, [_number(row)]), align=4)

    def put(self, data: Any, row: Any, vector: Any) -> None:
        rows = self.bitcast(data, vector.type.as_pointer())
        self.store(vector, self.gep(rows, [_number(row)]), align=4)

    def pick(self, x: Any, y: Any, places: Sequence[int]) -> Any:
        return self.shuffle_vector(x, y, ir.VectorType(INT32, len(places))(list(places)))

    def spread(self, value: Any, width: int) -> Any:
        vector = self.insert_element(ir.VectorType(value.type, width)(None), value, INT32(0))
        return self.pick(vector, vector, [0] * width)

    def larger(self, x: Any, y: Any) -> Any:
        return self.select(self.fcmp_ordered(">", x, y), x, y)

    def smaller(self, x: Any, y: Any) -> Any:
        return self.select(self.fcmp_ordered("<", x, y), x, y)

    def fold(self, combine: Callable[[Any, Any], Any], vector: Any) -> Any:
        """Combine the two halves of a vector until one number is left."""
        while half := vector.type.count // 2:
            x, y = (self.pick(vector, vector, range(start, start + half)) for start in (0, half))
            vector = combine(x, y)
        return self.extract_element(vector, INT32(0))

    def apply(self, name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return self.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}"), values)

    def prefetch(self, pointer: Any) -> None:
        address = self.bitcast(pointer, cgutils.voidptr_t)
        self.apply("prefetch.p0", ir.VoidType(), address, INT32(0), INT32(2), INT32(1))

    def variable(self, value: Any) -> Any:
        return cgutils.alloca_once_value(self.builder, value)

    def loop(self, start: Any, stop: Any) -> Any:
        return cgutils.for_range(self.builder, stop, start=_number(start))

    def cases(self, value: Any, count: int) -> Iterator[int]:
        """What is written for each number runs when `value` is that number."""
        end = self.append_basic_block()
        switch = self.switch(value, end)
        for number in range(count):
            block = self.append_basic_block()
            switch.add_case(INT64(number), block)
            self.position_at_end(block)
            yield number
            self.branch(end)
        self.position_at_end(end)


def _number(value: Any) -> Any:
    return INT64(value) if isinstance(value, int) else value


def operation(result: str) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that writes code callable from kernels. `result` names a numba type.

    Arrays reach the function as pointers.
    """

    def decorate(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = cgutils.unpack_tuple(builder, packed[0])
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args[0], arguments, strict=True)
            ]
            return write(Vectors(builder), *values) or context.get_dummy_value()

        def typed(_: Any, *arguments: Any) -> Any:
            return getattr(types, result)(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(typed)

    return decorate
