"""A set of 512 bits as one SIMD value. LLVM splits it on CPUs with narrower registers.

In memory, a set is 8 consecutive words of a uint64 array.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from spikeflow.kernel.instructions import call_llvm, repeated

WORDS = 8
LANES = 64 * WORDS
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _LanesType()


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The array's `index`th set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _lanes(array, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Overwrite the array's `index`th set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, index, _lanes), emit


def _emitter(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: build(builder, *values)


@intrinsic
def nothing(_: Any) -> Any:
    """The empty set."""
    return _lanes(), _emitter(lambda builder: ir.Constant(_VECTOR, None))


@intrinsic
def union(_: Any, left: Any, right: Any) -> Any:
    """The bits in either set."""
    return _lanes(_lanes, _lanes), _emitter(lambda builder, a, b: builder.or_(a, b))


@intrinsic
def common(_: Any, left: Any, right: Any) -> Any:
    """The bits in both sets."""
    return _lanes(_lanes, _lanes), _emitter(lambda builder, a, b: builder.and_(a, b))


@intrinsic
def without(_: Any, left: Any, right: Any) -> Any:
    """The bits in the left set only."""
    return _lanes(_lanes, _lanes), _emitter(lambda builder, a, b: builder.and_(a, builder.not_(b)))


@intrinsic
def any_set(_: Any, value: Any) -> Any:
    """Whether the set has a bit."""

    def build(builder: Any, bits: Any) -> Any:
        words = builder.icmp_unsigned("!=", bits, ir.Constant(_VECTOR, None))
        flags = builder.bitcast(words, ir.IntType(WORDS))
        return builder.icmp_unsigned("!=", flags, flags.type(0))

    return types.boolean(_lanes), _emitter(build)


@intrinsic
def add_sizes(_: Any, sizes: Any, value: Any, times: Any) -> Any:
    """Add the number of bits in each word of the set, `times`, to the matching word of `sizes`."""

    def build(builder: Any, totals: Any, bits: Any, factor: Any) -> Any:
        counts = call_llvm(builder, f"llvm.ctpop.v{WORDS}i64", _VECTOR, bits)
        return builder.add(totals, builder.mul(counts, repeated(builder, factor, WORDS)))

    return _lanes(_lanes, _lanes, types.int64), _emitter(build)


@intrinsic
def total(_: Any, sizes: Any) -> Any:
    """The sum of the words."""
    name = f"llvm.vector.reduce.add.v{WORDS}i64"
    return types.int64(_lanes), _emitter(
        lambda builder, words: call_llvm(builder, name, _VECTOR.element, words)
    )
