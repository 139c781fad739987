"""CPU instructions that numba does not expose. LLVM emulates any that a CPU lacks."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def call_llvm(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    """Emit a call to one of LLVM's built-in functions."""
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def repeated(builder: Any, value: Any, times: int) -> Any:
    """Emit a vector that holds one value in every element."""
    index = ir.IntType(32)
    one = builder.insert_element(ir.VectorType(value.type, times)(None), value, index(0))
    return builder.shuffle_vector(one, one, ir.VectorType(index, times)(None))


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array.flat[index]` into the cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        read, keep, is_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, read, keep, is_data)

    return types.void(array, index), emit


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.uint64), emit


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit in a 64-bit word."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.uint64(types.int64), emit


@intrinsic
def either(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, never as a branch, which would be mispredicted."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit
