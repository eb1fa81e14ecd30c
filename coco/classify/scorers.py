"""Linear models from texts to label scores: on bags of words, on a space's sentence vectors, or on both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from coco.classify.features import Features, count_words
from coco.corpus.tokenizer import Tokenizer
from coco.methods import COMPOSITIONS, resolve
from coco.space.space import Space
from coco.space.vectors import positions


@dataclass(frozen=True, eq=False)
class BagScorer:
    """For each edition, its features and pieces × labels weights: PV or QV in the joint model."""

    features: Mapping[str, Features]
    weights: Mapping[str, np.ndarray]

    @property
    def editions(self) -> list[str]:
        return list(self.features)

    def tokenizer(self, edition: str) -> Tokenizer:
        return self.features[edition].tokenizer

    def vocabulary(self, edition: str) -> pa.Array:
        return self.features[edition].words

    def scaled(self, factor: float) -> Self:
        return replace(self, weights={name: rows * np.float32(factor) for name, rows in self.weights.items()})

    def scores(self, texts: Sequence[str], edition: str) -> np.ndarray:
        """Texts × labels, with NaN for a text that has no known word."""
        features = self.features[edition]
        counts, words = count_words(texts, features.tokenizer)
        scores = features.weigh(counts @ features.cut(words), texts) @ self.weights[edition]
        return _if_known(scores, counts, positions(words, features.words))

    def shares(self, texts: Sequence[str], counts: csr_array, words: pa.Array, edition: str) -> np.ndarray:
        """For each entry of texts × `words`, that word's part of the text's scores."""
        features = self.features[edition]
        by_word = features.cut(words)
        pieces = counts @ by_word
        pieces.sort_indices()
        each = features.weigh(pieces, texts)
        each.data /= pieces.data
        entries = counts.tocoo()
        parts = by_word[entries.col].tocoo()
        if parts.nnz:
            parts.data *= each[entries.row[parts.row], parts.col] * entries.data[parts.row]
        return parts.tocsr() @ self.weights[edition]


@dataclass(frozen=True, eq=False)
class SpaceScorer:
    """Dimensions × labels weights on the text vectors of a space."""

    space: Space
    weights: np.ndarray

    @property
    def editions(self) -> list[str]:
        return self.space.editions

    def tokenizer(self, edition: str) -> Tokenizer:
        return self.space.corpus[edition].tokenizer

    def vocabulary(self, edition: str) -> pa.Array:
        return self.space.word_vectors(edition).vocabulary

    def scaled(self, factor: float) -> Self:
        return replace(self, weights=self.weights * np.float32(factor))

    def scores(self, texts: Sequence[str], edition: str) -> np.ndarray:
        vectors = text_vectors(self.space, texts, edition)
        counts, words = count_words(texts, self.tokenizer(edition))
        return _if_known(vectors @ self.weights, counts, self.space.word_vectors(edition).find(words))

    def shares(self, texts: Sequence[str], counts: csr_array, words: pa.Array, edition: str) -> np.ndarray:
        """As for bags, but approximate: it takes a text to be the weighted sum of its words' vectors."""
        known = self.space.word_vectors(edition)
        rows = known.find(words)
        vectors = (
            text_vectors(self.space, words.to_pylist(), edition)
            * (known.weights[rows] * (rows >= 0))[:, None]
        )
        entries = counts.tocoo()
        lengths = np.maximum(np.linalg.norm(counts @ vectors, axis=1), 1e-20)
        return (vectors @ self.weights)[entries.col] * (entries.data / lengths[entries.row])[:, None]


@dataclass(frozen=True, eq=False)
class SumScorer:
    """The sum of both kinds. The bags decide which editions and words are known."""

    bags: BagScorer
    vectors: SpaceScorer

    @property
    def editions(self) -> list[str]:
        return self.bags.editions

    def tokenizer(self, edition: str) -> Tokenizer:
        return self.bags.tokenizer(edition)

    def vocabulary(self, edition: str) -> pa.Array:
        return self.bags.vocabulary(edition)

    def scores(self, texts: Sequence[str], edition: str) -> np.ndarray:
        space, weights = self.vectors.space, self.vectors.weights
        return self.bags.scores(texts, edition) + text_vectors(space, texts, edition) @ weights

    def shares(self, texts: Sequence[str], counts: csr_array, words: pa.Array, edition: str) -> np.ndarray:
        first, second = (part.shares(texts, counts, words, edition) for part in (self.bags, self.vectors))
        return first + second


Scorer = BagScorer | SpaceScorer | SumScorer


def _if_known(scores: np.ndarray, counts: csr_array, rows: np.ndarray) -> np.ndarray:
    """NaN for each text of `counts` none of whose words has one of `rows`: spelling alone earns no label."""
    return np.where((counts @ (rows >= 0))[:, None] > 0, scores, np.nan)


def text_vectors(space: Space, texts: Sequence[str], edition: str) -> np.ndarray:
    """Unit vectors, composed as the space's method composes them."""
    if space.method in COMPOSITIONS:
        return resolve(COMPOSITIONS[space.method])(space, texts, edition)
    return space.embed(texts, edition)
