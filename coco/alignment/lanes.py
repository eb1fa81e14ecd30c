"""LANES floats as one value in compiled code, so that the processor works on many sentences at once.

Such values add, subtract, multiply and divide, with each other and with numbers. numba's own vectorising
cannot keep them in registers from one loop to the next, which halves the aligner's speed.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
F = np.float32

# No reordered arithmetic: with it, freshly compiled code rounds otherwise than cached code.
kernel = numba.njit(cache=True, nogil=True, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy")
_intrinsic: Any = intrinsic  # untyped, since numba passes the first argument itself
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with each number repeated in all lanes."""

    def repeated(number: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return [
        value if kind == _LANES else repeated(context.cast(builder, value, kind, types.float32))
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _in_each_lane(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, *call: build(builder, *_vectors(context, builder, *call))


def _llvm(name: str) -> Callable[..., Any]:
    def build(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32"), vectors
        )

    return build


for _operator, _build in {
    operator.add: ir.IRBuilder.fadd,
    operator.iadd: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
}.items():
    type_callable(_operator)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    for _kinds in [(_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)]:
        lower_builtin(_operator, *_kinds)(_in_each_lane(_build))


@_intrinsic
def repeat(_: Any, number: Any) -> Any:
    return _LANES(number), _in_each_lane(lambda _, vector: vector)


@_intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _LANES(a), _in_each_lane(_llvm("sqrt"))


@_intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a · b + c, in one step where the processor can."""
    return _LANES(a, b, c), _in_each_lane(_llvm("fmuladd"))


@_intrinsic
def above(_: Any, a: Any, least: Any, otherwise: Any) -> Any:
    """`a` in the lanes where it is above `least`, and `otherwise` in the rest."""

    def build(builder: Any, a: Any, least: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, least), a, otherwise)

    return _LANES(a, least, otherwise), _in_each_lane(build)


@_intrinsic
def nonzero(_: Any, a: Any) -> Any:
    """A bit for each lane, which is set unless it holds 0."""

    def build(builder: Any, a: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("!=", a, _VECTOR(None)), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a), _in_each_lane(build)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])


@_intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of an array that is rows × LANES. Like all compiled indexing, it is not checked."""

    def build(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_row(context, builder, *call), align=4)

    return (_LANES(array, types.intp), build) if array == types.float32[:, ::1] else None


@_intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)

    return (types.void(array, types.intp, _LANES), build) if array == types.float32[:, ::1] else None


@kernel
def empty_rows(count: int) -> np.ndarray:
    """`count` × LANES, starting on a cache line."""
    padded = np.empty(count * LANES + 16, F)
    skip = -np.int64(padded.ctypes.data) % 64 // 4
    return padded[skip : skip + count * LANES].reshape(count, LANES)
