"""How far to trust a translation, from the vectors and from the sentences that the two words share."""

import numpy as np

WEAK = 0.3


def confidence(
    cosine: np.ndarray, shared: np.ndarray, source_count: np.ndarray, target_count: np.ndarray
) -> np.ndarray:
    """From 0 to 1: the cosine, discounted when the words share few of their sentences."""
    dice = 2 * shared / (source_count + target_count + 2)
    return np.sqrt(np.clip(cosine, 0, 1) * dice)
