"""Sentence vectors: sums of word vectors or, in a consensus space, of what a regression gives each word."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from coco.corpus.edition import Edition
from coco.space.spelling import Spelling
from coco.space.vectors import Duals, WordVectors, unit


def damped(bags: csr_array) -> csr_array:
    """Word counts as the regression sees them: a repeated word says less each time."""
    return bags.sqrt()


def soften(vectors: np.ndarray) -> np.ndarray:
    """Draw the lengths of regression vectors together, so that no one word carries a sentence.

    It works in place, since a large vocabulary's vectors take a gigabyte, and returns the new lengths.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    factors = lengths.clip(1e-9) ** np.float32(-0.3)
    vectors *= factors[:, None]
    return lengths * factors


class Regression:
    """An edition's map from spellings to sentence vectors, rebuilt from the stored dual coefficients."""

    def __init__(self, edition: Edition, duals: Duals, dimensions: int) -> None:
        self.edition, self.duals, self.spelling = edition, duals, Spelling(edition)
        self.dimensions = dimensions

    @cached_property
    def _by_word(self) -> np.ndarray:
        """For each training word, the coefficients of its sentences, summed."""
        duals = self.duals.levels(self.dimensions) * self.duals.scales[:, None]
        return csr_array(damped(self.edition.matrix(self.duals.rows)).T) @ duals

    def vectors(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """What each word adds to a sentence, and whether it is spelt like the edition's words."""
        features = self.spelling.features(words)
        used = np.unique(features.indices)
        by_feature = csr_array(self.spelling.known[:, used].T) @ self._by_word
        vectors = features[:, used] @ by_feature
        soften(vectors)
        return vectors, self.spelling.familiar(words)


@lru_cache(maxsize=4)
def regression(edition: Edition, word_vectors: WordVectors) -> Regression:
    assert word_vectors.duals
    return Regression(edition, word_vectors.duals, len(word_vectors.centre))


def bags_of(
    sentences: Sequence[Sequence[str]], counts: Sequence[float] | None = None
) -> tuple[csr_array, pa.Array]:
    """Sentences × words, and those words. `counts` says what each token counts for, if not for 1."""
    tokens = pa.array(
        [token for sentence in sentences for token in sentence], pa.string()
    ).dictionary_encode()
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    values = np.ones(len(owners), np.float32) if counts is None else np.array(counts, np.float32)
    shape = len(sentences), len(tokens.dictionary)
    return csr_array((values, (owners, tokens.indices.to_numpy())), shape), tokens.dictionary


def embed_bags(bags: csr_array, words: pa.Array, edition: Edition, word_vectors: WordVectors) -> np.ndarray:
    """One unit row a sentence, from its counts of `words`; zeros for one with no known word."""
    if word_vectors.spells:
        vectors, known = regression(edition, word_vectors).vectors(words.to_pylist())
        sums = damped(bags) @ vectors
    else:
        rows = word_vectors.find(words)
        known = rows >= 0
        sums = bags[:, known] @ (word_vectors.vectors(rows[known]) * word_vectors.weights[rows[known], None])
    meant = (bags @ known.astype(np.float32) > 0) & sums.any(axis=1)
    return unit((unit(sums) - word_vectors.centre) * meant[:, None])
