"""Make a numba type of a SIMD value that is kept in arrays. LLVM splits it on narrower CPUs."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model


class _SimdType(types.Type):
    def __init__(self, vector: ir.VectorType) -> None:
        self.vector = vector
        super().__init__(name=f"Simd({vector})")


@register_model(_SimdType)
class _SimdModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _SimdType) -> None:
        super().__init__(manager, kind, kind.vector)


def simd_type(vector: ir.VectorType) -> tuple[Any, Any, Any]:
    """The type, `load(array, index)` and `store(array, index, value)`. An index counts values."""
    kind = _SimdType(vector)

    def address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        index = context.cast(builder, values[1], signature.args[1], types.intp)
        return builder.gep(builder.bitcast(data, vector.as_pointer()), [index])

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(address(context, builder, signature, values), align=8)

        return kind(array, index), emit

    @intrinsic
    def store(_: Any, array: Any, index: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            builder.store(values[2], address(context, builder, signature, values), align=8)

        return types.void(array, index, kind), emit

    return kind, load, store


def emitter(build: Callable[..., Any]) -> Callable[..., Any]:
    """For an intrinsic that needs only the builder and its arguments."""
    return lambda context, builder, signature, values: build(builder, *values)
