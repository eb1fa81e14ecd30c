"""Words as bags of character n-grams, which is how a word that training never saw gets a vector."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from coco.corpus.edition import Edition
from coco.corpus.ngrams import ngram_sizes, ngrams
from coco.space.vectors import positions

_FAMILIAR = 0.2  # a word with a smaller share of known n-grams is taken to be foreign or nonsense


class Spelling:
    """An edition's features: every character n-gram of its words, then every whole word."""

    def __init__(self, edition: Edition) -> None:
        self.vocabulary = edition.vocabulary
        words = edition.vocabulary.to_pylist()
        self.sizes = ngram_sizes(words)
        owners, hashes = ngrams(words, self.sizes)
        self.keys, columns = np.unique(hashes, return_inverse=True)
        bags = self._bags(owners, columns, np.arange(len(words)))
        # The share of sentences with a feature, as if its occurrences fell at random.
        share = -np.expm1(-(bags.T @ edition.counts) / (np.count_nonzero(edition.lengths) + 1))
        self.weights = (-np.log(share.clip(1e-9, 0.99))).astype(np.float32) ** np.float32(0.9)
        self.known = self._weighted(bags)  # the edition's own words × features

    def features(self, words: Sequence[str]) -> csr_array:
        """Words × features."""
        owners, columns = self._look_up(words, self.sizes)
        return self._weighted(
            self._bags(owners[columns >= 0], columns[columns >= 0], positions(words, self.vocabulary))
        )

    def familiar(self, words: Sequence[str]) -> np.ndarray:
        """Whether each word is the edition's, or spelt like its words. The shortest n-grams prove nothing."""
        owners, columns = self._look_up(words, self.sizes[-2:])
        share = np.bincount(owners, columns >= 0, len(words)) / np.bincount(
            owners, minlength=len(words)
        ).clip(1)
        return (share >= _FAMILIAR) | (positions(words, self.vocabulary) >= 0)

    def _look_up(self, words: Sequence[str], sizes: range) -> tuple[np.ndarray, np.ndarray]:
        """The word and the column of each n-gram; -1 for one that the edition lacks."""
        owners, hashes = ngrams(words, sizes)
        columns = np.searchsorted(self.keys, hashes).clip(max=len(self.keys) - 1)
        return owners, np.where(self.keys[columns] == hashes, columns, -1)

    def _bags(self, owners: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> csr_array:
        def ones(at: tuple[np.ndarray, np.ndarray], width: int) -> csr_array:
            places = tuple(axis.astype(np.int32) for axis in at)
            return csr_array((np.ones(len(at[0]), np.float32), places), (len(rows), width))

        whole = np.flatnonzero(rows >= 0)
        blocks = [ones((owners, columns), len(self.keys)), ones((whole, rows[whole]), len(self.vocabulary))]
        return hstack(blocks, format="csr")

    def _weighted(self, bags: csr_array) -> csr_array:
        """Rare features count for more, and a long word's many features for a little less each."""
        sizes = np.diff(bags.indptr)
        data = bags.data * self.weights[bags.indices] * np.repeat(sizes.clip(1) ** -0.3, sizes)
        return csr_array((data.astype(np.float32), bags.indices, bags.indptr), bags.shape)
