"""The ID skip-gram's inner loop. Its time goes on fetching vectors, so it is written around the cache."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from coco.methods.coco.grid import NEW_WORD, UNIT, Cells

LANES = 16  # numbers in a cache line; vectors are padded with zeros to whole lines
NOISE = 1 << 15  # entries in a block's list of negatives
_AHEAD = 3  # pairs
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-8, 8, 1025)))).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def train_cell(
    cells: Cells,
    cell: int,
    words: np.ndarray,
    ids: np.ndarray,
    noise: np.ndarray,
    rate: np.float32,
    state: np.uint64,
    lines: tuple[int, ...],
) -> None:
    """For each pair of word w and ID a, one step up log σ(w·a) + Σ log σ(−w·n), for negatives n = b, c, d.

    Overwrites rows of `words` and `ids`. `lines` has an item for each cache line of a vector: a tuple's
    length is a constant to the compiler, which then unrolls the loops.
    """
    width, zero = len(lines) * LANES, np.float32(0)
    run, mask = cells.starts[0, cell] - 1, np.uint64(NOISE - 1)
    for pair in range(cells.starts[1, cell], cells.starts[1, cell + 1]):
        run += cells.slots[pair] >> NEW_WORD
        w, a = cells.words[run], np.uint32(cells.slots[pair] % (1 << NEW_WORD))
        coming_word = cells.words[min(run + _AHEAD, len(cells.words) - 1)]
        coming_id = cells.slots[min(pair + _AHEAD, len(cells.slots) - 1)] % (1 << NEW_WORD)
        for i in range(0, width, LANES):
            _prefetch(np.int64(words.ctypes.data) + 4 * (coming_word * width + i))
            _prefetch(np.int64(ids.ctypes.data) + 4 * (coming_id * width + i))

        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        b = noise[state >> np.uint64(49) & mask]
        c = noise[state >> np.uint64(34) & mask]
        d = noise[state >> np.uint64(19) & mask]

        fa = fb = fc = fd = zero
        for i in range(width):
            fa += words[w, i] * ids[a, i]
            fb += words[w, i] * ids[b, i]
            fc += words[w, i] * ids[c, i]
            fd += words[w, i] * ids[d, i]
        step = rate * np.float32(cells.weights[pair]) / np.float32(UNIT)
        ga = step * _sigmoid(-fa)
        gb = zero if b == a else -step * _sigmoid(fb)
        gc = zero if c == a else -step * _sigmoid(fc)
        gd = zero if d == a else -step * _sigmoid(fd)
        for i in range(width):
            old, va, vb, vc, vd = words[w, i], ids[a, i], ids[b, i], ids[c, i], ids[d, i]
            words[w, i] = old + ga * va + gb * vb + gc * vc + gd * vd
            ids[b, i] = vb + gb * old
            ids[c, i] = vc + gc * old
            ids[d, i] = vd + gd * old
            ids[a, i] = va + ga * old


@njit(inline="always")
def _sigmoid(x: np.float32) -> np.float32:
    """By look-up. The clamp is on the integer, so that not even NaN can index outside."""
    return _SIGMOID[min(max(np.int64(x * np.float32(64) + np.float32(512.5)), 0), 1024)]


@intrinsic
def _prefetch(typing_context: Any, address: Any = None) -> Any:
    """Ask the processor to start loading a cache line that will be written."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), number(1), number(3), number(1)])

    return types.void(address), generate
