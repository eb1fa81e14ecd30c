"""Word classes without a tagger: nouns stand beside the same grammar words as other nouns."""

import numpy as np
from scipy.sparse import csr_array

from coco.lexicon.index import Index
from coco.space.vectors import unit

_NEIGHBOURS = 100  # the commonest lexemes, on either side
_CLASSES = 16  # few enough that a rare word's handful of neighbours stands for those that it could have


def class_likeness(index: Index, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of lexemes, the commoner first, a cosine that is near 1 if they are of one class."""
    (pairs, counts), lexemes = index.bigrams, len(index.counts)
    follows = csr_array((counts, np.divmod(pairs, lexemes)), (lexemes, lexemes))
    sides = [side[: second.max(initial=0) + 1, :_NEIGHBOURS].toarray() for side in (follows, follows.T)]
    company = unit(np.sqrt(np.hstack(sides)))
    classes = unit(company @ np.linalg.eigh(company.T @ company).eigenvectors[:, -_CLASSES:])
    return np.einsum("ij,ij->i", classes[first], classes[second])
