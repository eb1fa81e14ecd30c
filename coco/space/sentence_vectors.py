"""Sentence vectors: sums over words, taken from the table or, in a consensus space, from a regression."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from coco.corpus.edition import Edition
from coco.space.spelling import Spelling
from coco.space.vectors import WordVectors, unit


def damped(bags: csr_array) -> csr_array:
    """Word counts as the regression sees them: a repeated word says less each time."""
    return bags.sqrt()


def softened(vectors: np.ndarray) -> np.ndarray:
    """Regression vectors with their lengths drawn together, so that no one word carries a sentence."""
    return vectors * np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9) ** np.float32(-0.3)


class Regression:
    """An edition's map from spellings to sentence vectors, rebuilt from the stored dual coefficients."""

    def __init__(self, edition: Edition, table: WordVectors) -> None:
        self.edition, self.arrays, self.spelling = edition, table.extras, Spelling(edition)

    @cached_property
    def _by_word(self) -> np.ndarray:
        """For each training word, the coefficients of its sentences, summed."""
        duals = self.arrays["duals"] * self.arrays["dual_scales"][:, None]
        return csr_array(damped(self.edition.matrix()[self.arrays["dual_rows"]]).T) @ duals

    def vectors(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """What each word adds to a sentence, and whether it is spelt like the edition's words."""
        features = self.spelling.features(words)
        used = np.unique(features.indices)
        by_feature = csr_array(self.spelling.known[:, used].T) @ self._by_word
        return softened(features[:, used] @ by_feature), self.spelling.familiar(words)


@lru_cache(maxsize=4)
def regression(edition: Edition, table: WordVectors) -> Regression:
    return Regression(edition, table)


def embed_tokens(sentences: Sequence[Sequence[str]], edition: Edition, table: WordVectors) -> np.ndarray:
    """One unit row a sentence; zeros for one with no known word."""
    tokens = pa.array(
        [token for sentence in sentences for token in sentence], pa.string()
    ).dictionary_encode()
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    shape = len(sentences), len(tokens.dictionary)
    bags = csr_array((np.ones(len(owners), np.float32), (owners, tokens.indices.to_numpy())), shape)
    return embed_bags(bags, tokens.dictionary, edition, table)


def embed_bags(bags: csr_array, words: pa.Array, edition: Edition, table: WordVectors) -> np.ndarray:
    """As `embed_tokens`, from counts of `words` in each sentence."""
    if table.spells:
        vectors, known = regression(edition, table).vectors(words.to_pylist())
        sums = damped(bags) @ vectors
    else:
        rows = table.find(words)
        known = rows >= 0
        sums = bags[:, known] @ (table.vectors(rows[known]) * table.weights[rows[known], None])
    meant = (bags @ known.astype(np.float32) > 0) & sums.any(axis=1)
    return unit((unit(sums) - table.centre) * meant[:, None])
