"""Models of word order, for one group of sentences. Each of M tokens chooses one of N others, or none.

`weights` (M · N rows) says how well two tokens match, and `null` (M rows) how well a token does without a
partner. `posterior` has the shape of `weights`, and is overwritten with the probability of each choice.
"""

import numpy as np

from coco.alignment.batches import LONGEST
from coco.plumbing.lanes import LANES, F, empty_rows, kernel, load, multiply_add, repeat, store

_TOGETHER = 3  # rows of a product, whose sums fill the registers of most processors


@kernel
def any_order(weights: np.ndarray, null: np.ndarray, posterior: np.ndarray) -> None:
    """IBM model 1: every position is as likely as any other."""
    n = len(weights) // len(null)
    for i in range(len(null)):
        total = load(null, i)
        for cell in range(i * n, i * n + n):
            total += load(weights, cell)
        scale = 1 / total
        for cell in range(i * n, i * n + n):
            store(posterior, cell, load(weights, cell) * scale)


@kernel
def forward_backward(
    weights: np.ndarray,
    null: np.ndarray,
    ends: np.ndarray,
    jumps: np.ndarray,
    seen: np.ndarray,
    posterior: np.ndarray,
) -> None:
    """The HMM of Vogel et al. (1996): going from position k to j has the weight jumps[LONGEST + j − k].

    A sentence starts before position 0 and ends with a jump to `ends`. A token without a partner stays where
    the last one was. Unless `seen` is empty, the expected number of each jump is added to it.
    """
    m, n = len(null), len(weights) // len(null)
    rows = n + -n % _TOGETHER
    moves, back = np.zeros((rows, n + 1), F), np.zeros((rows, n), F)  # to j from k, and the reverse
    for j in range(n):
        moves[j, n] = jumps[LONGEST + j + 1]  # from the start
        for k in range(n):
            moves[j, k] = back[k, j] = jumps[LONGEST + j - k]
    step = n + 1 if len(seen) else 0  # only the jumps need to know where the chain stood earlier
    alpha, scale = _forward(weights, null, moves, step, posterior)

    beta, arriving, leaving = empty_rows(n), empty_rows(n), empty_rows(rows)
    total = load(alpha, m * step + n) * jumps[LONGEST] + 1e-30
    for j in range(n):
        for lane in range(LANES):
            beta[j, lane] = jumps[LONGEST + ends[lane] - j]
        total += load(alpha, m * step + j) * load(beta, j)
    for j in range(n):
        store(leaving, j, load(beta, j) / total)
    taken, staying = np.zeros((n, n + 1), F), repeat(0)
    for i in range(m - 1, -1, -1):
        factor = load(scale, i)
        for j in range(n):
            later = multiply_add(load(beta, j), staying, load(leaving, j)) * factor
            store(beta, j, later)
            store(posterior, i * n + j, load(posterior, i * n + j) * later)
            store(arriving, j, load(weights, i * n + j) * later)
        _product(back, arriving, leaving)
        staying = load(null, i)
        if len(seen):
            taken += np.dot(arriving, alpha[i * step : (i + 1) * step].T)
    for j in range(n if len(seen) else 0):
        for k in range(n):
            seen[LONGEST + j - k] += taken[j, k] * moves[j, k]


@kernel
def _forward(
    weights: np.ndarray, null: np.ndarray, moves: np.ndarray, step: int, linked: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where the chain stands after each token, `step` rows apart, and the factors that keep those sums at 1.

    `linked` is overwritten with the part, not yet scaled, in which the token has a partner.
    """
    m, n = len(null), len(weights) // len(null)
    alpha, scale, reached = empty_rows(m * step + n + 1), empty_rows(m), empty_rows(len(moves))
    for j in range(n + 1):
        store(alpha, j, repeat(j == n))
    for i in range(m):
        before, after = i * step, (i + 1) * step
        _product(moves, alpha[before:], reached)
        staying = load(null, i)
        total = staying + 1e-30
        for j in range(n):
            share = load(reached, j) * load(weights, i * n + j)
            store(linked, i * n + j, share)
            total += share
        factor = 1 / total
        store(scale, i, factor)
        for j in range(n):
            share = multiply_add(load(alpha, before + j), staying, load(linked, i * n + j))
            store(alpha, after + j, share * factor)
        store(alpha, after + n, load(alpha, before + n) * staying * factor)
    return alpha, scale


@kernel
def _product(matrix: np.ndarray, rows: np.ndarray, product: np.ndarray) -> None:
    for j in range(0, len(matrix), _TOGETHER):
        first = second = third = repeat(0)
        for k in range(matrix.shape[1]):
            row = load(rows, k)
            first = multiply_add(matrix[np.uint64(j), k], row, first)
            second = multiply_add(matrix[np.uint64(j + 1), k], row, second)
            third = multiply_add(matrix[np.uint64(j + 2), k], row, third)
        store(product, j, first)
        store(product, j + 1, second)
        store(product, j + 2, third)
