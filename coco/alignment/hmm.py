"""Models of word order, for one group of sentences. Each of M tokens chooses one of N others, or none.

`weights` (M × N × LANES) says how well two tokens match, and `null` (M × LANES) how well a token does without
a partner. `posterior` has the shape of `weights`, and is overwritten with the probability of each choice.
"""

import numba
import numpy as np

from coco.alignment.batches import LANES, LONGEST

# No reordered or fused arithmetic: with it, freshly compiled code rounds otherwise than cached code.
kernel = numba.njit(cache=True, nogil=True, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy")
F = np.float32


@kernel
def any_order(weights: np.ndarray, null: np.ndarray, posterior: np.ndarray) -> None:
    """IBM model 1: every position is as likely as any other."""
    m, n, _ = weights.shape
    for i in range(m):
        total = null[i].copy()
        for j in range(n):
            for lane in range(LANES):
                total[lane] += weights[i, j, lane]
        for j in range(n):
            for lane in range(LANES):
                posterior[i, j, lane] = weights[i, j, lane] / total[lane]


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
    m, n, _ = weights.shape
    moves = np.empty((n, n + 1), F)  # to j from k; column n is the start
    for j in range(n):
        for k in range(n + 1):
            moves[j, k] = jumps[LONGEST + j - (k if k < n else -1)]
    alpha, scale = _forward(weights, null, moves, posterior)

    beta = np.empty((n, LANES), F)
    for lane in range(LANES):
        total = F(1e-30) + alpha[m, n, lane] * jumps[LONGEST]
        for j in range(n):
            beta[j, lane] = jumps[LONGEST + ends[lane] - j]
            total += alpha[m, j, lane] * beta[j, lane]
        for j in range(n):
            beta[j, lane] /= total
    back, arriving, leaving = moves.T.copy(), np.empty((n, LANES), F), np.empty((n + 1, LANES), F)
    taken = np.zeros_like(moves)
    for i in range(m - 1, -1, -1):
        for j in range(n):
            for lane in range(LANES):
                beta[j, lane] *= scale[i, lane]
                posterior[i, j, lane] *= beta[j, lane]
                arriving[j, lane] = beta[j, lane] * weights[i, j, lane]
        np.dot(back, arriving, leaving)
        for j in range(n):
            for lane in range(LANES):
                beta[j, lane] = beta[j, lane] * null[i, lane] + leaving[j, lane]
        if len(seen):
            taken += np.dot(arriving, alpha[i].T)
    for j in range(n if len(seen) else 0):
        for k in range(n):
            seen[LONGEST + j - k] += taken[j, k] * moves[j, k]


@kernel
def _forward(
    weights: np.ndarray, null: np.ndarray, moves: np.ndarray, linked: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where the chain stands after each token, and the factors that keep those sums at 1.

    `linked` is overwritten with the part, not yet scaled, in which the token has a partner.
    """
    m, n, _ = weights.shape
    alpha, scale = np.empty((m + 1, n + 1, LANES), F), np.empty((m, LANES), F)
    alpha[0], alpha[0, n] = 0, 1
    for i in range(m):
        np.dot(moves, alpha[i], linked[i])
        for lane in range(LANES):
            scale[i, lane] = null[i, lane] + F(1e-30)
        for j in range(n):
            for lane in range(LANES):
                linked[i, j, lane] *= weights[i, j, lane]
                scale[i, lane] += linked[i, j, lane]
        for lane in range(LANES):
            scale[i, lane] = F(1) / scale[i, lane]
            alpha[i + 1, n, lane] = alpha[i, n, lane] * null[i, lane] * scale[i, lane]
        for j in range(n):
            for lane in range(LANES):
                alpha[i + 1, j, lane] = (linked[i, j, lane] + alpha[i, j, lane] * null[i, lane]) * scale[
                    i, lane
                ]
    return alpha, scale
