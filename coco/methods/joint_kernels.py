"""Compiled steps of the joint and compositional models. Tables are float32, one row a word."""

import numpy as np
from numba import njit

L2, L1, NS = range(3)
LANES = 4  # a narrow table is read this many columns at a time, in registers
_WIDE = 32  # from this width up, the compiler's own vector loop is faster


@njit(cache=True, nogil=True, fastmath=True)
def add_up(offsets: np.ndarray, words: np.ndarray, values: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Sentences × K: the sparse rows at `offsets`, times `table`. K is a multiple of LANES."""
    width = table.shape[1]
    sums = np.zeros((len(offsets) - 1, width), np.float32)
    for row in range(len(sums)):
        start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        if width >= _WIDE:
            for at in range(start, end):
                word, value = np.uint64(words[at]), values[at]
                for k in range(width):
                    sums[row, k] += value * table[word, k]
            continue
        for block in range(width // LANES):
            k = LANES * block
            a = b = c = d = np.float32(0)
            for at in range(start, end):
                vector, value = table[np.uint64(words[at])], values[at]
                a, b = a + value * vector[k], b + value * vector[k + 1]
                c, d = c + value * vector[k + 2], d + value * vector[k + 3]
            sums[row, k], sums[row, k + 1], sums[row, k + 2], sums[row, k + 3] = a, b, c, d
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def hand_back(
    offsets: np.ndarray, words: np.ndarray, values: np.ndarray, pulls: np.ndarray, gradient: np.ndarray
) -> None:
    """The transpose of `add_up`: add each sentence's row of `pulls` to its words' rows of `gradient`."""
    width = pulls.shape[1]
    for row in range(len(pulls)):
        start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        if width >= _WIDE:
            for at in range(start, end):
                word, value = np.uint64(words[at]), values[at]
                for k in range(width):
                    gradient[word, k] += value * pulls[row, k]
            continue
        for block in range(width // LANES):
            k = LANES * block
            a, b, c, d = pulls[row, k], pulls[row, k + 1], pulls[row, k + 2], pulls[row, k + 3]
            for at in range(start, end):
                vector, value = gradient[np.uint64(words[at])], values[at]
                vector[k] += value * a
                vector[k + 1] += value * b
                vector[k + 2] += value * c
                vector[k + 3] += value * d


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
                total += margin - far / 2
                active += 1
                for k in range(width):
                    push = step * (source[row, k] - target[other, k])
                    to_source[row, k] -= push
                    to_target[other, k] += push
        total += active * near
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
