"""Eight integers as one SIMD value, for scanning rows without a branch on each entry.

Arithmetic is in the vector's own width. A comparison gives a mask: bit i is for element i. LLVM
emulates whatever a CPU lacks.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types, uint64
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from spikeflow.kernel.instructions import either, popcount, repeated
from spikeflow.kernel.jit import step

WIDTH = 8
_I32, _I64 = ir.IntType(32), ir.IntType(64)
# For each mask, the places of its set bits come first.
_SET_BITS = np.argsort(
    ~np.arange(1 << WIDTH)[:, None] >> np.arange(WIDTH) & 1, kind="stable"
).astype(np.uint32)


class _VectorType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Vector({element})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.IntType(kind.element.bitwidth), WIDTH))


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    first = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [first]), vector.as_pointer())


@intrinsic
def take(_: Any, array: Any, first: Any) -> Any:
    """`array[first : first + WIDTH]`, all of which must be there."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, values, vector), align=1)

    return _VectorType(array.dtype)(array, first), emit


@intrinsic
def put(_: Any, array: Any, first: Any, vector: Any) -> Any:
    """`array[first : first + WIDTH] = vector`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, values[2].type)
        builder.store(values[2], address, align=1)

    return types.void(array, first, _VectorType(array.dtype)), emit


@intrinsic
def gather(_: Any, array: Any, places: Any, first: Any) -> Any:
    """`array[places[first : first + WIDTH]]`, by plain loads: gather instructions are slower."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        data = context.make_array(places)(context, builder, values[1]).data
        data = builder.gep(data, [context.cast(builder, values[2], first, types.intp)])
        result = context.get_value_type(signature.return_type)(None)
        for lane in map(_I32, range(WIDTH)):
            place = builder.zext(builder.load(builder.gep(data, [lane])), _I64)
            pointer = cgutils.get_item_pointer(context, builder, array, source, [place])
            result = builder.insert_element(result, builder.load(pointer), lane)
        return result

    return _VectorType(array.dtype)(array, places, first), emit


def _define(function: Any, build: Callable[..., Any], gives_mask: bool = False) -> None:
    """Let `function` take two vectors, or a vector and an integer."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, _VectorType) else right

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            both = [
                value
                if kind == vector
                else repeated(builder, context.cast(builder, value, kind, vector.element), WIDTH)
                for kind, value in zip(signature.args, values, strict=True)
            ]
            result = build(builder, *both)
            if gives_mask:
                return builder.zext(builder.bitcast(result, ir.IntType(WIDTH)), _I64)
            return result

        return (types.int64 if gives_mask else vector)(left, right), emit

    @overload(function, jit_options={"forceinline": True, "_nrt": False})
    def select(left: Any, right: Any) -> Any:
        if isinstance(left, _VectorType) or isinstance(right, _VectorType):

            def implementation(left: Any, right: Any) -> Any:
                return apply(left, right)

            return implementation
        return None


_define(operator.add, lambda builder, a, b: builder.add(a, b))
_define(operator.mul, lambda builder, a, b: builder.mul(a, b))
_define(min, lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
_define(operator.le, lambda builder, a, b: builder.icmp_signed("<=", a, b), gives_mask=True)


@step
def mask_of_first(count: int) -> int:
    """The mask of the first `count` elements, or of all."""
    return (1 << either(count < WIDTH, count, WIDTH)) - 1


@step
def collect(places: np.ndarray, found: int, first: int, mask: int) -> int:
    """Append `first` + i for each bit i of the mask, and return the new length.

    `places` needs room for WIDTH more.
    """
    put(places, found, take(_SET_BITS, WIDTH * mask) + first)
    return found + uint64(popcount(uint64(mask)))


@intrinsic
def matches(_: Any, array: Any, value: Any) -> Any:
    """The mask of the array's first 64 elements that equal the value."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        wanted = repeated(builder, values[1], 64)
        elements = builder.load(builder.bitcast(data, wanted.type.as_pointer()), align=1)
        return builder.bitcast(builder.icmp_unsigned("==", elements, wanted), _I64)

    return types.uint64(array, array.dtype), emit
