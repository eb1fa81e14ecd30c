"""The ID skip-gram's inner loop.

Vectors are padded with zeros to whole rows of LINE numbers, and an array lists such rows, one vector after
another. Words, which take most of the memory, are in bfloat16. IDs are in float32.
"""

from typing import Any

import numpy as np
from numba import njit

from coco.methods.coco.grid import NEW_WORD, UNIT, Cells
from coco.plumbing.lanes import LINE, F, fold, load_line, multiply_add, prefetch_line, repeat_line, store

NOISE = 1 << 15  # entries in a block's list of negatives
TOGETHER = 8  # pairs, of different words, that take a step at once and share its negatives
_CHUNK = 4096  # pairs, at most, that are unpacked at a time


@njit(cache=True, nogil=True)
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

    Overwrites the group's `words` and the block's `ids`. `lines` has an item for each row of a vector: a
    tuple's length is a constant to the compiler, which then unrolls the loops.
    """
    size, mask = len(lines), np.uint64(NOISE - 1)
    word_rows, id_rows, steps = (
        np.empty(_CHUNK + 2, np.int32),
        np.empty(_CHUNK + 2, np.int32),
        np.empty(_CHUNK + 2, F),
    )
    w, a = np.empty(TOGETHER, np.int64), np.empty(TOGETHER, np.int64)
    # `wanted` and `slopes` have four numbers for each pair: for a, b, c and d.
    sums, slopes, wanted = (
        np.empty((TOGETHER, LINE), F),
        np.empty((TOGETHER // 4, LINE), F),
        np.zeros((1, LINE), F),
    )
    wanted[0, ::4], slope = 1, slopes.reshape(TOGETHER, 4)
    run, start, end = cells.starts[0, cell] - 1, cells.starts[1, cell], cells.starts[1, cell + 1]
    while start < end:
        count = (end - start) // ((end - start - 1) // _CHUNK + 1)
        run, longest = _unpack(cells, start, count, run, size, rate, word_rows, id_rows, steps)
        start += count
        stride = max((count - 1) // TOGETHER + 1, longest)
        for first in range(stride):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            b = noise[state >> np.uint64(49) & mask] * size
            c = noise[state >> np.uint64(34) & mask] * size
            d = noise[state >> np.uint64(19) & mask] * size
            for p in range(TOGETHER):
                pair = np.uint64(min(first + p * stride, count))
                w[p], a[p], step = word_rows[pair], id_rows[pair], steps[pair]
                for i in range(0, size, 2):
                    prefetch_line(words, word_rows[pair + np.uint64(1)] + i)
                for i in range(size):
                    prefetch_line(ids, id_rows[pair + np.uint64(1)] + i)
                fa = fb = fc = fd = repeat_line(0)
                for i in range(size):
                    word = load_line(words, w[p] + i)
                    fa = multiply_add(word, load_line(ids, a[p] + i), fa)
                    fb = multiply_add(word, load_line(ids, b + i), fb)
                    fc = multiply_add(word, load_line(ids, c + i), fc)
                    fd = multiply_add(word, load_line(ids, d + i), fd)
                store(sums, p, fold(fold(fa, fb), fold(fc, fd)))
                slope[p, 0], slope[p, 1] = step, step * F(b != a[p])
                slope[p, 2], slope[p, 3] = step * F(c != a[p]), step * F(d != a[p])
            for four in range(TOGETHER // 4):
                left = fold(load_line(sums, 4 * four), load_line(sums, 4 * four + 1))
                right = fold(load_line(sums, 4 * four + 2), load_line(sums, 4 * four + 3))
                errors = load_line(wanted, 0) - _sigmoid(fold(left, right))
                store(slopes, four, errors * load_line(slopes, four))
            for i in range(size):
                vb, vc, vd = load_line(ids, b + i), load_line(ids, c + i), load_line(ids, d + i)
                db = dc = dd = repeat_line(0)
                for p in range(TOGETHER):
                    word, va = load_line(words, w[p] + i), load_line(ids, a[p] + i)
                    ga, gb, gc, gd = slope[p, 0], slope[p, 1], slope[p, 2], slope[p, 3]
                    moved = multiply_add(ga, va, multiply_add(gb, vb, word))
                    store(words, w[p] + i, multiply_add(gc, vc, multiply_add(gd, vd, moved)))
                    store(ids, a[p] + i, multiply_add(ga, word, va))
                    db = multiply_add(gb, word, db)
                    dc = multiply_add(gc, word, dc)
                    dd = multiply_add(gd, word, dd)
                store(ids, b + i, load_line(ids, b + i) + db)
                store(ids, c + i, load_line(ids, c + i) + dc)
                store(ids, d + i, load_line(ids, d + i) + dd)


@njit(cache=True, nogil=True)
def _unpack(
    cells: Cells,
    start: int,
    count: int,
    run: int,
    size: int,
    rate: np.float32,
    word_rows: np.ndarray,
    id_rows: np.ndarray,
    steps: np.ndarray,
) -> tuple[int, int]:
    """List `count` pairs, and then one that takes no step.

    Returns the last word's place in `cells.words`, and the most pairs that a word has.
    """
    longest = length = 0
    for i in range(count):
        slot, weight = cells.slots[np.uint64(start + i)], cells.weights[np.uint64(start + i)]
        run += slot >> NEW_WORD
        length = length * (1 - (slot >> NEW_WORD)) + 1
        longest = max(longest, length)
        word_rows[i], id_rows[i] = cells.words[np.uint64(run)] * size, slot % (1 << NEW_WORD) * size
        steps[i] = rate * F(1 / UNIT) * F(weight)
    word_rows[count], id_rows[count], steps[count] = word_rows[0], id_rows[0], 0
    return run, longest


@njit(inline="always")
def _sigmoid(x: Any) -> Any:
    """With (1 − x/256)²⁵⁶ for exp(−x)."""
    power = 1 - x * (1 / 256)
    for _ in range(8):
        power = power * power
    return 1 / (1 + power)


@njit(cache=True, nogil=True)
def shrink(words: np.ndarray, factor: np.float32) -> None:
    for row in range(len(words)):
        store(words, row, load_line(words, row) * factor)
