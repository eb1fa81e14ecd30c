"""How anchors are stored: for each token and pivot, a byte for the partner and a byte for its probability.

The partner is given by its distance from the diagonal, so that a byte is enough in a sentence of any length.
"""

import numpy as np

FULL = 255  # the byte for probability 1; 0 means no partner


def diagonal(tokens: np.ndarray, rows: np.ndarray, offsets: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For `tokens` in the sentences `rows`, the places as far into the same sentences of another edition."""
    start, twin = offsets[rows], other[rows]
    return twin + (2 * (tokens - start) + 1) * (other[rows + 1] - twin) // (2 * (offsets[rows + 1] - start))
