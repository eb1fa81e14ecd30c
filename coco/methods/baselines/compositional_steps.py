"""Compiled steps of ADD and BI. Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`, rows of `vectors`."""

from typing import Any

import numpy as np
from numba import njit

from coco.methods.joint.steps import adagrad_step


@njit(inline="always", fastmath=True, error_model="numpy")
def _tanh(x: Any) -> Any:
    """Lambert's continued fraction, within 1e-4 of tanh. Unlike the library's, it vectorises."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    return x * above / below


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def compose(vectors: np.ndarray, tokens: np.ndarray, offsets: np.ndarray, bigrams: bool) -> np.ndarray:
    """A vector a sentence: Σ xᵢ or, with `bigrams`, Σ tanh(xᵢ₋₁ + xᵢ), where a lone word gives tanh(x)."""
    sums = np.zeros((len(offsets) - 1, vectors.shape[1]), np.float32)
    nothing = np.zeros(vectors.shape[1], np.float32)
    for row in range(len(sums)):
        start, end, total = offsets[row], offsets[row + 1], sums[row]
        for at in range(start + (bigrams and end - start > 1), end):
            word, before = vectors[tokens[at]], vectors[tokens[at - 1]] if at > start else nothing
            if bigrams:
                for k in range(len(word)):
                    total[k] += _tanh(before[k] + word[k])
            else:
                for k in range(len(word)):
                    total[k] += word[k]
    return sums


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def decompose(
    vectors: np.ndarray,
    tokens: np.ndarray,
    offsets: np.ndarray,
    bigrams: bool,
    pulls: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Given `pulls`, the gradient for what `compose` returned, add that for `vectors` to `gradient`."""
    nothing, inner = np.zeros(vectors.shape[1], np.float32), np.zeros(vectors.shape[1], np.float32)
    for row in range(len(pulls)):
        start, end, pull = offsets[row], offsets[row + 1], pulls[row]
        for at in range(start + (bigrams and end - start > 1), end):
            if bigrams:
                word, before = vectors[tokens[at]], vectors[tokens[at - 1]] if at > start else nothing
                for k in range(len(word)):
                    inner[k] = pulls[row, k] * (np.float32(1) - _tanh(before[k] + word[k]) ** 2)
                pull = inner
            for place in range(max(at - bigrams, start), at + 1):
                into = gradient[tokens[place]]
                for k in range(len(into)):
                    into[k] += pull[k]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def update(
    vectors: np.ndarray,
    gradient: np.ndarray,
    squares: np.ndarray,
    counts: np.ndarray,
    uses: np.ndarray,
    tokens: np.ndarray,
    rate: float,
    penalty: float,
) -> None:
    """One AdaGrad step on the rows in `tokens`. `gradient` and the scratch array `uses` are left at zero.

    A word's ℓ2 penalty is spread over its `counts` occurrences, so that no other row is touched.
    """
    for word in tokens:
        uses[word] += 1
    for word in tokens:
        if uses[word]:
            adagrad_step(
                vectors[word], gradient[word], squares[word], rate, penalty * uses[word] / counts[word]
            )
            uses[word] = 0
