"""Texts as weighted bags of words, or of the words' character n-grams."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from coco.corpus.edition import Edition
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.errors import CocoError
from coco.space.vectors import positions

# grams and words are (1 + log count) × √IDF, at unit length. average is the paper's: counts a sentence.
KINDS = ("grams", "words", "average", "counts")
_GRAM, _SYLLABIC_GRAM = 4, 3
_SYLLABIC = "\u3040"  # kana, Han and Hangul start here: one character says more than a letter does


def count_words(texts: Sequence[str], tokenizer: Tokenizer) -> tuple[csr_array, pa.Array]:
    """Texts × their distinct words, and those words."""
    return _count([tokenizer(text) for text in texts])


def _count(lists: Sequence[Sequence[str]]) -> tuple[csr_array, pa.Array]:
    nested = pa.array(lists, pa.list_(pa.string()))
    coded = nested.flatten().dictionary_encode()
    arrays = np.ones(len(coded), np.float32), np.array(coded.indices), np.array(nested.offsets)
    counts = csr_array(arrays, (len(lists), len(coded.dictionary)))
    counts.sum_duplicates()
    return counts, coded.dictionary


def _cut(words: pa.Array, kind: str) -> tuple[csr_array, pa.Array]:
    """Words × their distinct pieces, and those pieces."""

    def grams(word: str) -> list[str]:
        size, marked = _GRAM if word < _SYLLABIC else _SYLLABIC_GRAM, f"<{word}>"
        return [marked[start : start + size] for start in range(max(1, len(marked) - size + 1))]

    return _count([grams(word) if kind == "grams" else [word] for word in words.to_pylist()])


@dataclass(frozen=True, eq=False)
class Features:
    """How one edition's texts become rows."""

    kind: str
    tokenizer: Tokenizer
    words: pa.Array  # seen in training; a text with none of them gets no label
    pieces: pa.Array  # the columns: words or n-grams
    rarity: np.ndarray  # √IDF of each piece
    glosses: pa.Array | None = None  # for word-by-word translation: what each of `words` is read as

    def spell(self, words: pa.Array) -> csr_array:
        """`words` × pieces."""
        if self.glosses is not None:
            words = self.glosses.take(pc.index_in(words, self.words)).fill_null("")
        counts, pieces = _cut(words, self.kind)
        columns = positions(pieces, self.pieces)
        found = np.flatnonzero(columns >= 0).astype(np.int32)
        shape = len(pieces), len(self.pieces)
        return counts @ csr_array((np.ones(len(found), np.float32), (found, columns[found])), shape)

    def weigh(self, counts: csr_array, texts: Sequence[str] | None = None) -> csr_array:
        """The rows for texts × pieces `counts`. Each line of `texts` is a sentence."""
        values, sizes = counts.data, np.ones(counts.shape[0])
        owners = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
        if self.kind in ("grams", "words"):
            values = (1 + np.log(values)) * self.rarity[counts.indices]
            sizes = np.sqrt(np.bincount(owners, values**2, len(sizes)))
        elif self.kind == "average" and texts is not None:
            sizes = np.array([sum(bool(line.strip()) for line in text.split("\n")) for text in texts])
        return csr_array(
            (values / sizes.astype(np.float32)[owners], counts.indices, counts.indptr), counts.shape
        )

    def __call__(self, texts: Sequence[str]) -> csr_array:
        counts, words = count_words(texts, self.tokenizer)
        return self.weigh(counts @ self.spell(words), texts)


def learn_features(edition: Edition, kind: str, texts: Sequence[str] = ()) -> tuple[Features, csr_array]:
    """The features of an edition and of its labelled `texts`, and the rows of the edition's sentences."""
    if kind not in KINDS:
        raise CocoError(f"features is one of {', '.join(KINDS)}, not {kind!r}.")
    own = edition.vocabulary.cast(pa.string())
    words = pc.unique(pa.concat_arrays([own, count_words(texts, edition.tokenizer)[1]]))
    spelling, pieces = _cut(words, kind)
    counts = edition.matrix() @ spelling[: len(own)]
    frequency = np.bincount(counts.indices, minlength=len(pieces))
    rarity = np.sqrt(np.log((np.count_nonzero(edition.lengths) + 2) / (frequency + 1))).astype(np.float32)
    features = Features(kind, edition.tokenizer, words, pieces, rarity)
    return features, features.weigh(counts)
