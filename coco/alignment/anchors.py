"""How anchors are stored: for each token and pivot, a byte for the partner and a byte for its probability.

The partner is given by its distance from the diagonal, so that a byte is enough in a sentence of any length.
"""

import numpy as np

FULL = 255  # the byte for probability 1; 0 means no partner


def diagonal(tokens: np.ndarray, rows: np.ndarray, offsets: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For `tokens` in the sentences `rows`, the places as far into the same sentences of another edition."""
    start, twin = offsets[rows], other[rows]
    return twin + along(tokens - start, offsets[rows + 1] - start, other[rows + 1] - twin)


def along(position: np.ndarray, length: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The position that is as far into a sentence of `other` tokens as `position` is into one of `length`."""
    return ((2.0 * position + 1) * other / (2.0 * length)).astype(np.int64)  # exact, and quicker than //
