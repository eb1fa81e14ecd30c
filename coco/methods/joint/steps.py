"""Compiled steps of the joint and compositional models. Tables are float32, one row a word."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

L2, L1, NS = range(3)
LANES = 4  # a table's width is a multiple of this
_WIDE = 16
_intrinsic: Any = intrinsic(prefer_literal=True)  # untyped, since numba passes the first argument itself


@_intrinsic
def _sweep(_: Any, lanes: Any, back: Any, sentence: Any, table: Any, sums: Any, row: Any, k: Any) -> Any:
    """For `lanes` columns from `k`, and each word and value of a sentence (words, values, start, end):

        sums[row] += value * table[word]     or, going `back`,     table[word] += value * sums[row]

    Numba does not vectorise so short a loop, which makes a fit with K = 4 several times slower.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        *arrays, start, end = cgutils.unpack_tuple(builder, arguments[2])
        words, values, rows, totals = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip([*sentence[:2], table, sums], [*arrays, *arguments[3:5]], strict=True)
        )
        vector, width = (
            ir.VectorType(ir.FloatType(), lanes.literal_value),
            builder.extract_value(rows.shape, 1),
        )

        def lanes_of(array: Any, index: Any) -> Any:
            place = builder.add(builder.mul(index, width), arguments[6])
            return builder.bitcast(builder.gep(array.data, [place]), vector.as_pointer())

        total = lanes_of(totals, arguments[5])
        register = cgutils.alloca_once_value(builder, builder.load(total, align=4))
        with cgutils.for_range(builder, end, start) as loop:
            word, value = (builder.load(builder.gep(array.data, [loop.index])) for array in (words, values))
            scale, stored = vector(None), lanes_of(rows, builder.sext(word, width.type))
            for lane in range(vector.count):
                scale = builder.insert_element(scale, value, width.type(lane))
            into, outof = (stored, register) if back.literal_value else (register, stored)
            scaled = builder.fmul(scale, builder.load(outof, align=4), flags=["contract"])
            builder.store(
                builder.fadd(builder.load(into, align=4), scaled, flags=["contract"]), into, align=4
            )
        builder.store(builder.load(register), total, align=4)

    if all(array.dtype == types.float32 and array.layout == "C" for array in (sentence[1], table, sums)):
        return types.void(lanes, back, sentence, table, sums, types.intp, types.intp), build


@njit(cache=True, nogil=True)
def add_up(offsets: np.ndarray, words: np.ndarray, values: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Sentences × K: the sparse rows at `offsets`, times `table`."""
    width = table.shape[1]
    sums = np.zeros((len(offsets) - 1, width), np.float32)
    for row in range(len(sums)):
        sentence = words, values, np.intp(offsets[row]), np.intp(offsets[row + 1])
        for k in range(0, width - width % _WIDE, _WIDE):
            _sweep(_WIDE, False, sentence, table, sums, row, k)
        for k in range(width - width % _WIDE, width, LANES):
            _sweep(LANES, False, sentence, table, sums, row, k)
    return sums


@njit(cache=True, nogil=True)
def hand_back(
    offsets: np.ndarray, words: np.ndarray, values: np.ndarray, pulls: np.ndarray, gradient: np.ndarray
) -> None:
    """The transpose of `add_up`: add each sentence's row of `pulls` to its words' rows of `gradient`."""
    width = pulls.shape[1]
    for row in range(len(pulls)):
        sentence = words, values, np.intp(offsets[row]), np.intp(offsets[row + 1])
        for k in range(0, width - width % _WIDE, _WIDE):
            _sweep(_WIDE, True, sentence, gradient, pulls, row, k)
        for k in range(width - width % _WIDE, width, LANES):
            _sweep(LANES, True, sentence, gradient, pulls, row, k)


@njit(cache=True, nogil=True, fastmath=True)
def distances(
    kind: int,
    source: np.ndarray,
    target: np.ndarray,
    rows: np.ndarray,
    noise: np.ndarray,
    margin: float,
    scale: float,
) -> tuple[float, np.ndarray, np.ndarray]:
    """`scale` times the summed distance of the sentence vectors at `rows`, and its gradient for each side.

    L2 is Eq. 1 and L1 is Eq. 6. NS is Eq. 2, in which the negatives of a pair are the targets that lie
    each of `noise` places further round `rows`. Callers shuffle the sentences, which makes those random.
    """
    to_source, to_target = np.zeros_like(source), np.zeros_like(target)
    total, step, width = 0.0, np.float32(scale), source.shape[1]
    for pair in range(len(rows)):
        row, near = np.uint64(rows[pair]), np.float32(0)
        for k in range(width):
            gap = source[row, k] - target[row, k]
            near += abs(gap) if kind == L1 else gap * gap * np.float32(0.5)
        active = 0 if kind == NS else 1
        for shift in noise:
            other = np.uint64(rows[pair + shift - len(rows)])
            far = np.float32(0)
            for k in range(width):
                far += (source[row, k] - target[other, k]) ** 2
            if margin + near > far / 2:
                total += margin - float(far) / 2
                active += 1
                for k in range(width):
                    push = step * (source[row, k] - target[other, k])
                    to_source[row, k] -= push
                    to_target[other, k] += push
        total += active * float(near)
        for k in range(width):
            gap = source[row, k] - target[row, k]
            pull = (
                step * np.float32(active) * (np.float32(gap > 0) - np.float32(gap < 0) if kind == L1 else gap)
            )
            to_source[row, k] += pull
            to_target[row, k] -= pull
    return total * scale, to_source, to_target


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def adagrad_step(
    table: np.ndarray, gradient: np.ndarray, squares: np.ndarray, rate: float, decay: float
) -> None:
    """One AdaGrad step on flat arrays, with `decay` × `table` added to `gradient`, which is left at zero."""
    for at in range(len(table)):
        slope = gradient[at] + np.float32(decay) * table[at]
        squares[at] += slope * slope
        table[at] -= np.float32(rate) * slope / np.sqrt(squares[at] + np.float32(1e-36))
        gradient[at] = 0
