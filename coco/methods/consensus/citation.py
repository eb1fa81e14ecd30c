"""A preference for citation forms, built into the vectors so that plain cosine search has it.

Several inflections usually translate a word about equally well, and a reader wants the dictionary's. Each
word is turned away from the shared space by an angle that grows as it looks less like a citation form.
The weights were fitted to FreeDict in eight languages; docs/consensus.md says which, and what it costs.
"""

from bisect import bisect_left

import numpy as np

from coco.corpus.edition import Edition

_LEAST = 0.3  # no word keeps less of its cosines than this


def prominence(edition: Edition, linked: np.ndarray, strength: float) -> np.ndarray:
    """The share of its cosines that each word keeps. `linked` is its mean links to a pivot, an occurrence."""
    words = edition.vocabulary.to_pylist()
    lengths = np.array([len(word) for word in words])
    ordered, longer = sorted(words), np.zeros(len(words), int)
    ends = [bisect_left(ordered, word + "\U0010ffff", at) - at - 1 for at, word in enumerate(ordered)]
    longer[sorted(range(len(words)), key=words.__getitem__)] = ends
    score = strength * (
        -0.5 * lengths / lengths.mean()  # short,
        + 0.08 * np.log1p(longer * (lengths > 2))  # the beginning of other words,
        - 0.25 / np.sqrt(edition.counts)  # not rare,
        - 0.15 * np.log(linked + 0.05)  # and loosely linked, as words with many uses are
    )
    return np.exp(score - np.quantile(score, 0.97)).clip(_LEAST, 1).astype(np.float32)


def turn_away(vectors: np.ndarray, kept: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rotate each unit vector by arccos(`kept`) in one random pairing of the dimensions.

    The pairing is the edition's own, so its words stay near each other, while their cosines with other
    editions shrink by `kept`.
    """
    half = vectors.shape[1] // 2
    order = rng.permutation(vectors.shape[1])
    first, second = order[:half], order[half : 2 * half]
    partner, sign = np.arange(len(order)), np.zeros(len(order), np.float32)
    partner[first], partner[second], sign[first], sign[second] = second, first, -1, 1
    return kept[:, None] * vectors + np.sqrt(1 - kept[:, None] ** 2) * (vectors.take(partner, axis=1) * sign)
