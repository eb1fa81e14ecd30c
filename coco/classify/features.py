"""Texts as weighted bags of words, or of the words' character n-grams."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from coco.corpus.edition import Edition
from coco.corpus.ngrams import ngrams
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.errors import CocoError

# grams and words are (1 + log count) × √IDF, at unit length. average is the paper's: counts a sentence.
KINDS = ("grams", "words", "average", "counts")
_GRAM, _SYLLABIC_GRAM = 4, 3
_SYLLABIC = "\u3040"  # kana, Han and Hangul start here: one character says more than a letter does


def count_words(texts: Sequence[str], tokenizer: Tokenizer) -> tuple[csr_array, pa.Array]:
    """Texts × their distinct words, and those words."""
    nested = pa.array([tokenizer(text) for text in texts], pa.list_(pa.string()))
    return _count(pc.list_parent_indices(nested).to_numpy(), nested.flatten(), len(texts))


def _count(owners: np.ndarray, values: pa.Array, rows: int) -> tuple[csr_array, pa.Array]:
    """How often each row owns each distinct value, and those values."""
    coded = values.dictionary_encode()
    places = owners.astype(np.int32), coded.indices.to_numpy()
    return csr_array(
        (np.ones(len(coded), np.float32), places), (rows, len(coded.dictionary))
    ), coded.dictionary


def gram_hashes(words: Sequence[str], sizes: np.ndarray, ends: Sequence[str]) -> tuple[np.ndarray, pa.Array]:
    """`ngrams`, with a size of its own for each word, in the order of the words."""
    owners, hashes = [], []
    for size in _SYLLABIC_GRAM, _GRAM:
        chosen = np.flatnonzero(sizes == size)
        found = ngrams([words[row] for row in chosen.tolist()], range(size, size + 1), ends)
        owners.append(chosen[found[0]])
        hashes.append(found[1])
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(owners)[order], pa.array(np.concatenate(hashes)[order])


def _cut(words: pa.Array, kind: str) -> tuple[csr_array, pa.Array]:
    """Words × their distinct pieces, and those pieces: the words themselves, or hashes of n-grams."""
    if kind != "grams":
        return _count(np.arange(len(words)), words, len(words))
    listed = words.to_pylist()
    sizes = np.array([_GRAM if word < _SYLLABIC and len(word) > 1 else _SYLLABIC_GRAM for word in listed])
    return _count(*gram_hashes(listed, sizes, "<>"), len(listed))


@dataclass(frozen=True, eq=False)
class Features:
    """How one edition's texts become rows."""

    kind: str
    tokenizer: Tokenizer
    words: pa.Array  # seen in training, commonest first; a text with none of them gets no label
    pieces: pa.Array  # the columns: words, or hashes of n-grams
    rarity: np.ndarray  # √IDF of each piece
    glosses: pa.Array | None = None  # for word-by-word translation: what each of `words` is read as

    def cut(self, words: pa.Array) -> csr_array:
        """`words` × pieces."""
        if self.glosses is not None:
            words = self.glosses.take(pc.index_in(words, self.words)).fill_null("")
        counts, pieces = _cut(words, self.kind)
        columns = pc.index_in(pieces, self.pieces).fill_null(-1).to_numpy()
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
        return self.weigh(counts @ self.cut(words), texts)


def learn_features(edition: Edition, kind: str, texts: Sequence[str] = ()) -> tuple[Features, csr_array]:
    """The features of an edition and of its labelled `texts`, and the rows of the edition's sentences."""
    if kind not in KINDS:
        raise CocoError(f"features is one of {', '.join(KINDS)}, not {kind!r}.")
    own = edition.vocabulary.cast(pa.string())
    words = pc.unique(pa.concat_arrays([own, count_words(texts, edition.tokenizer)[1]]))
    by_word, pieces = _cut(words, kind)
    counts = edition.matrix() @ by_word[: len(own)]
    frequency = np.bincount(counts.indices, minlength=len(pieces))
    rarity = np.sqrt(np.log((np.count_nonzero(edition.lengths) + 2) / (frequency + 1))).astype(np.float32)
    features = Features(kind, edition.tokenizer, words, pieces, rarity)
    return features, features.weigh(counts)
