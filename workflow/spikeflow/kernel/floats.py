"""Sixteen floats as one SIMD value.

In memory, a vector is a row of a C-ordered float64 array with WIDTH columns. In a mask, bit i is
for element i. Nothing is reordered or fused, so every CPU gives the same bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from spikeflow.kernel.instructions import repeated
from spikeflow.kernel.simd import emitter, simd_type

WIDTH = 16
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_CACHE_LINE = 64
_floats, load, store = simd_type(_VECTOR)


def vectors(count: int) -> np.ndarray:
    """Room for `count` vectors, none of which straddles more cache lines than it must."""
    memory = np.empty(count * WIDTH + _CACHE_LINE // 8)
    first = -memory.ctypes.data % _CACHE_LINE // 8
    return memory[first : first + count * WIDTH].reshape(count, WIDTH)


@intrinsic
def filled(_: Any, value: Any) -> Any:
    """The vector with this value in every element."""
    return _floats(types.float64), emitter(lambda builder, x: repeated(builder, x, WIDTH))


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    """The sums of matching elements."""
    return _floats(_floats, _floats), emitter(lambda builder, a, b: builder.fadd(a, b))


@intrinsic
def times(_: Any, left: Any, right: Any) -> Any:
    """The products of matching elements."""
    return _floats(_floats, _floats), emitter(lambda builder, a, b: builder.fmul(a, b))


@intrinsic
def over(_: Any, left: Any, right: Any) -> Any:
    """The quotients of matching elements."""
    return _floats(_floats, _floats), emitter(lambda builder, a, b: builder.fdiv(a, b))


@intrinsic
def only(_: Any, mask: Any, vector: Any) -> Any:
    """The vector with 0 in the elements outside the mask."""

    def build(builder: Any, bits: Any, values: Any) -> Any:
        flags = builder.trunc(bits, ir.IntType(WIDTH))
        flags = builder.bitcast(flags, ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(flags, values, _VECTOR(None))

    return _floats(types.uint64, _floats), emitter(build)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the elements, by halves."""

    def build(builder: Any, values: Any) -> Any:
        index = ir.IntType(32)
        while half := values.type.count // 2:
            low, high = (
                builder.shuffle_vector(
                    values, values, ir.VectorType(index, half)(list(range(first, first + half)))
                )
                for first in (0, half)
            )
            values = builder.fadd(low, high)
        return builder.extract_element(values, index(0))

    return types.float64(_floats), emitter(build)
