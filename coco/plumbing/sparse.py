"""Sparse × dense products, faster than SciPy's."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy.sparse import csr_array

from coco.plumbing.arrays import on_cache_line

LANES = 4  # products are quickest when the dense width is a multiple of this
_intrinsic: Any = intrinsic(prefer_literal=True)  # untyped, since numba passes the first argument itself


def multiply(sparse: csr_array, dense: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
    """`sparse[rows] @ dense` in float32, for a run of `rows`. `dense` may be int8."""
    offsets, columns, values = _parts(sparse, rows)
    product = on_cache_line(len(offsets) - 1, dense.shape[1], make=np.empty)
    dense = np.ascontiguousarray(dense, np.int8 if dense.dtype == np.int8 else np.float32)
    _multiply(offsets, columns, values, dense, product)
    return product


def add_transposed(
    sparse: csr_array, dense: np.ndarray, total: np.ndarray, rows: slice = slice(None)
) -> None:
    """`total += sparse[rows].T @ dense`, for C-ordered float32 arrays."""
    _add_transposed(*_parts(sparse, rows), total, dense)


def _parts(sparse: csr_array, rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    start, end, _ = rows.indices(sparse.shape[0])
    return sparse.indptr[start : end + 1], sparse.indices, np.asarray(sparse.data, np.float32)


@_intrinsic
def _sweep(_: Any, lanes: Any, back: Any, entries: Any, dense: Any, sums: Any, row: Any, k: Any) -> Any:
    """For `lanes` columns from `k`, over the entries (columns, values, start, end) of one sparse row:

        sums[row] = Σ value * dense[column]     or, going `back`,     dense[column] += value * sums[row]

    It is written in LLVM's vector instructions because numba does not vectorise a loop over four columns,
    which is all that a classifier with four labels has.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        *arrays, start, end = cgutils.unpack_tuple(builder, arguments[2])
        columns, values, matrix, totals = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip([*entries[:2], dense, sums], [*arrays, *arguments[3:5]], strict=True)
        )
        vector = ir.VectorType(ir.FloatType(), lanes.literal_value)
        width = builder.extract_value(matrix.shape, 1)

        def lanes_of(array: Any, index: Any) -> Any:
            first = builder.gep(array.data, [builder.add(builder.mul(index, width), arguments[6])])
            element = ir.IntType(8) if array is matrix and dense.dtype == types.int8 else vector.element
            return builder.bitcast(first, ir.VectorType(element, vector.count).as_pointer())

        def load(pointer: Any) -> Any:
            loaded = builder.load(pointer, align=1)
            return loaded if loaded.type == vector else builder.sitofp(loaded, vector)

        total = lanes_of(totals, arguments[5])
        register = cgutils.alloca_once_value(builder, load(total) if back.literal_value else vector(None))
        with cgutils.for_range(builder, end, start) as loop:
            column, value = (
                builder.load(builder.gep(array.data, [loop.index])) for array in (columns, values)
            )
            scale, stored = vector(None), lanes_of(matrix, builder.sext(column, width.type))
            for lane in range(vector.count):
                scale = builder.insert_element(scale, value, width.type(lane))
            into, source = (stored, register) if back.literal_value else (register, stored)
            scaled = builder.fmul(scale, load(source), flags=["contract"])
            builder.store(builder.fadd(load(into), scaled, flags=["contract"]), into, align=1)
        if not back.literal_value:
            builder.store(load(register), total, align=1)

    allowed = (types.float32,) if back == types.literal(True) else (types.float32, types.int8)
    if dense.dtype in allowed and sums.dtype == types.float32 and dense.layout == sums.layout == "C":
        return types.void(lanes, back, entries, dense, sums, types.intp, types.intp), build


@njit(inline="always")
def _sweep_rows(
    back: bool,
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    sums: np.ndarray,
) -> None:
    """`_sweep` every row, across the whole width: 64 columns at a time, then 16, 4 and 1."""
    width = dense.shape[1]
    for row in range(len(sums)):
        entries = columns, values, np.intp(offsets[row]), np.intp(offsets[row + 1])
        for k in range(0, width - 63, 64):
            _sweep(64, back, entries, dense, sums, row, k)
        for k in range(width - width % 64, width - 15, 16):
            _sweep(16, back, entries, dense, sums, row, k)
        for k in range(width - width % 16, width - 3, 4):
            _sweep(4, back, entries, dense, sums, row, k)
        for k in range(width - width % 4, width):
            _sweep(1, back, entries, dense, sums, row, k)


@njit(cache=True, nogil=True)
def _multiply(offsets: Any, columns: Any, values: Any, dense: np.ndarray, product: np.ndarray) -> None:
    _sweep_rows(False, offsets, columns, values, dense, product)


@njit(cache=True, nogil=True)
def _add_transposed(offsets: Any, columns: Any, values: Any, total: np.ndarray, dense: np.ndarray) -> None:
    _sweep_rows(True, offsets, columns, values, total, dense)
