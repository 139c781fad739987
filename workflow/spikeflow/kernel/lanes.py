"""A set of 512 bits as one SIMD value.

In memory, a set is 8 consecutive words of a uint64 array.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from spikeflow.kernel.instructions import call_llvm, repeated
from spikeflow.kernel.simd import emitter, simd_type

WORDS = 8
LANES = 64 * WORDS
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)
_lanes, load, store = simd_type(_VECTOR)


@intrinsic
def nothing(_: Any) -> Any:
    """The empty set."""
    return _lanes(), emitter(lambda builder: ir.Constant(_VECTOR, None))


@intrinsic
def union(_: Any, left: Any, right: Any) -> Any:
    """The bits in either set."""
    return _lanes(_lanes, _lanes), emitter(lambda builder, a, b: builder.or_(a, b))


@intrinsic
def common(_: Any, left: Any, right: Any) -> Any:
    """The bits in both sets."""
    return _lanes(_lanes, _lanes), emitter(lambda builder, a, b: builder.and_(a, b))


@intrinsic
def without(_: Any, left: Any, right: Any) -> Any:
    """The bits in the left set only."""
    return _lanes(_lanes, _lanes), emitter(lambda builder, a, b: builder.and_(a, builder.not_(b)))


@intrinsic
def any_set(_: Any, value: Any) -> Any:
    """Whether the set has a bit."""

    def build(builder: Any, bits: Any) -> Any:
        words = builder.icmp_unsigned("!=", bits, ir.Constant(_VECTOR, None))
        flags = builder.bitcast(words, ir.IntType(WORDS))
        return builder.icmp_unsigned("!=", flags, flags.type(0))

    return types.boolean(_lanes), emitter(build)


@intrinsic
def add_sizes(_: Any, sizes: Any, value: Any, times: Any) -> Any:
    """Add the number of bits in each word of the set, `times`, to the matching word of `sizes`."""

    def build(builder: Any, totals: Any, bits: Any, factor: Any) -> Any:
        counts = call_llvm(builder, f"llvm.ctpop.v{WORDS}i64", _VECTOR, bits)
        return builder.add(totals, builder.mul(counts, repeated(builder, factor, WORDS)))

    return _lanes(_lanes, _lanes, types.int64), emitter(build)


@intrinsic
def total(_: Any, sizes: Any) -> Any:
    """The sum of the words."""
    name = f"llvm.vector.reduce.add.v{WORDS}i64"
    return types.int64(_lanes), emitter(
        lambda builder, words: call_llvm(builder, name, _VECTOR.element, words)
    )
