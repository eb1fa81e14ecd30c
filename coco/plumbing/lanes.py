"""Many floats as one value in compiled code, so that the processor works on them all at once.

Such values add, subtract, multiply and divide, with each other and with numbers. numba's own vectorising
cannot keep them in registers from one loop to the next, which halves the aligner's speed.
A value has LANES floats, or LINE if it comes from `load_line` or `repeat_line`. The two do not mix.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
LINE = 16  # floats in a cache line
F = np.float32

# No reordered arithmetic: with it, freshly compiled code rounds otherwise than cached code.
kernel = numba.njit(cache=True, nogil=True, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy")
_intrinsic: Any = intrinsic  # untyped, since numba passes the first argument itself
_INT = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"lanes{count}")
        self.count = count

    def of(self, element: ir.Type = ir.FloatType()) -> ir.VectorType:  # noqa: B008
        return ir.VectorType(element, self.count)


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.of()))


def _among(*kinds: Any) -> _Lanes | None:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), None)


def _vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with each number repeated in all lanes."""
    lanes: Any = _among(*signature.args, signature.return_type)

    def repeated(number: Any) -> Any:
        first = builder.insert_element(lanes.of()(None), number, _INT(0))
        return builder.shuffle_vector(first, first, lanes.of(_INT)(None))

    return [
        value if kind == lanes else repeated(context.cast(builder, value, kind, types.float32))
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _in_each_lane(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, *call: build(builder, *_vectors(context, builder, *call))


def _llvm(name: str) -> Callable[..., Any]:
    def build(builder: Any, *vectors: Any) -> Any:
        vector = vectors[0].type
        kind = ir.FunctionType(vector, [vector] * len(vectors))
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}f32"), vectors
        )

    return build


for _operator, _build in {
    operator.add: ir.IRBuilder.fadd,
    operator.iadd: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
}.items():
    type_callable(_operator)(lambda _: lambda a, b: _among(a, b))
    for _kinds in [(_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)]:
        lower_builtin(_operator, *_kinds)(_in_each_lane(_build))


@_intrinsic
def repeat(_: Any, number: Any) -> Any:
    return _Lanes(LANES)(number), _in_each_lane(lambda _, vector: vector)


@_intrinsic
def repeat_line(_: Any, number: Any) -> Any:
    return _Lanes(LINE)(number), _in_each_lane(lambda _, vector: vector)


@_intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return a(a), _in_each_lane(_llvm("sqrt"))


@_intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a · b + c, in one step where the processor can."""
    return cast(Any, _among(a, b, c))(a, b, c), _in_each_lane(_llvm("fmuladd"))


@_intrinsic
def above(_: Any, a: Any, least: Any, otherwise: Any) -> Any:
    """`a` in the lanes where it is above `least`, and `otherwise` in the rest."""

    def build(builder: Any, a: Any, least: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, least), a, otherwise)

    return a(a, least, otherwise), _in_each_lane(build)


@_intrinsic
def nonzero(_: Any, a: Any) -> Any:
    """A bit for each lane, which is set unless it holds 0."""

    def build(builder: Any, a: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("!=", a, a.type(None)), ir.IntType(a.type.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a), _in_each_lane(build)


@_intrinsic
def fold(_: Any, a: Any, b: Any) -> Any:
    """The sums of neighbouring lanes: those of `a`, and then those of `b`."""

    def build(builder: Any, *both: Any) -> Any:
        lanes = (a.of(_INT)(list(range(odd, 2 * a.count, 2))) for odd in (0, 1))
        return builder.fadd(*(builder.shuffle_vector(*both, chosen) for chosen in lanes))

    return a(a, b), _in_each_lane(build)


def _is_rows(array: Any) -> bool:
    """uint16 stands for bfloat16, the upper half of a float32. It keeps 8 bits, in half of the memory."""
    return array in (types.float32[:, ::1], types.uint16[:, ::1])


def _row(lanes: _Lanes, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    vector = lanes.of(context.get_data_type(signature.args[0].dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [arguments[1]])


def _load(lanes: _Lanes, array: Any) -> Any:
    def build(context: Any, builder: Any, *call: Any) -> Any:
        value = builder.load(_row(lanes, context, builder, *call), align=array.dtype.bitwidth // 8)
        if array.dtype == types.float32:
            return value
        bits = lanes.of(_INT)
        return builder.bitcast(builder.shl(builder.zext(value, bits), bits(16)), lanes.of())

    return (lanes(array, types.intp), build) if _is_rows(array) else None


@_intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of an array that is rows × LANES. Like all compiled indexing, it is not checked."""
    return _load(_Lanes(LANES), array)


@_intrinsic
def load_line(_: Any, array: Any, row: Any) -> Any:
    """A row of an array that is rows × LINE."""
    return _load(_Lanes(LINE), array)


@_intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector, place = arguments[2], _row(value, context, builder, signature, arguments)
        if array.dtype == types.uint16:
            bits = value.of(_INT)
            rounded = builder.add(builder.bitcast(vector, bits), bits(1 << 15))
            vector = builder.trunc(builder.lshr(rounded, bits(16)), value.of(ir.IntType(16)))
        builder.store(vector, place, align=array.dtype.bitwidth // 8)

    return (types.void(array, types.intp, value), build) if _is_rows(array) else None


@_intrinsic
def prefetch_line(_: Any, array: Any, row: Any) -> Any:
    """Ask the processor to start fetching a row that will be written. It need not exist."""

    def build(context: Any, builder: Any, *call: Any) -> None:
        place = builder.bitcast(_row(_Lanes(LINE), context, builder, *call), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [place.type], kind)
        builder.call(function, [place, _INT(1), _INT(3), _INT(1)])

    return types.void(array, types.intp), build


@kernel
def empty_rows(count: int) -> np.ndarray:
    """`count` × LANES, starting on a cache line."""
    padded = np.empty(count * LANES + 16, F)
    skip = -np.int64(padded.ctypes.data) % 64 // 4
    return padded[skip : skip + count * LANES].reshape(count, LANES)
