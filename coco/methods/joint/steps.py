"""Compiled steps of the joint and compositional models, on float32 arrays."""

import numpy as np
from numba import njit

L2, L1, NS = range(3)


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
    vectors: np.ndarray, gradient: np.ndarray, squares: np.ndarray, rate: float, decay: float
) -> None:
    """One AdaGrad step on flat arrays, with `decay` × `vectors` added to `gradient`, which is then zeroed."""
    for at in range(len(vectors)):
        slope = gradient[at] + np.float32(decay) * vectors[at]
        squares[at] += slope * slope
        vectors[at] -= np.float32(rate) * slope / np.sqrt(squares[at] + np.float32(1e-36))
        gradient[at] = 0
