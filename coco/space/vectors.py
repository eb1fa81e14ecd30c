"""One edition's word vectors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike

from coco.corpus.edition import Edition
from coco.plumbing.errors import CocoError

_BLOCK = 256  # rows decoded at a time, few enough to stay in the cache
_DUALS = ("dual_rows", "duals", "dual_scales")


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1, in float32. Zero rows stay zero."""
    rows = np.asarray(rows, np.float32)
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], np.float32(1e-20))


def top(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the `k` highest scores of each row, best first. `k` is clamped to what there is."""
    k = min(k, scores.shape[-1])
    if k == 1:
        return scores.argmax(axis=-1)[..., None]
    best = np.sort(np.argpartition(-scores, max(k - 1, 0), axis=-1)[..., :k], axis=-1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, -1), -1, kind="stable"), -1)


class Rows(Protocol):
    """Unit vectors, however they are kept."""

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray: ...

    def cosines(self, queries: np.ndarray) -> np.ndarray: ...


class Codes(NamedTuple):
    """Unit vectors in fixed point: smaller than floats, and quick to decode."""

    codes: np.ndarray

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray:
        return unit(self.codes[rows])

    def cosines(self, queries: np.ndarray) -> np.ndarray:
        return cosines(queries, self.codes)


class Duals(NamedTuple):
    """An edition's ridge regression from spellings to sentence vectors, as a coefficient row a sentence."""

    rows: np.ndarray  # the sentences that it was fitted on
    codes: np.ndarray  # uint8 with two coefficients a byte; in format 1, int8 with one
    scales: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, coefficients: np.ndarray) -> Duals:
        """Round to 15 levels, 0.36 standard deviations apart, which suits a normal distribution best."""
        scales = np.sqrt(np.mean(coefficients**2, axis=1)).clip(1e-20) * np.float32(0.36)
        levels = np.rint(coefficients / scales[:, None]).clip(-7, 7) + 8
        levels = np.pad(levels.astype(np.uint8), [(0, 0), (0, levels.shape[1] % 2)])
        first, second = np.hsplit(levels, 2)
        return cls(rows.astype(np.int32), first << 4 | second, scales)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return dict(zip(_DUALS, self, strict=True))

    def levels(self, dimensions: int) -> np.ndarray:
        """The coefficients over `scales`, in int8."""
        if self.codes.dtype == np.int8:
            return self.codes
        return np.hstack([self.codes >> 4, self.codes & 15])[:, :dimensions].view(np.int8) - 8


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Words with a direction and a weight each. A sentence is their weighted sum, less `centre`."""

    vocabulary: pa.Array  # most frequent first
    counts: np.ndarray  # occurrences in the training text
    weights: np.ndarray  # float32
    read_rows: Callable[[], Rows]  # a call, so that embedding a text does not read every vector
    centre: np.ndarray  # the mean direction of the edition's sentences
    duals: Duals | None = None  # consensus embeds sentences with these, and not with the words' directions

    @classmethod
    def from_arrays(
        cls, vocabulary: pa.Array, counts: np.ndarray, weights: np.ndarray, arrays: Mapping[str, np.ndarray]
    ) -> WordVectors:
        """The inverse of `to_arrays`."""
        duals = Duals(*(arrays[name] for name in _DUALS)) if "duals" in arrays else None
        return cls(vocabulary, counts, weights, lambda: Codes(arrays["vectors"]), arrays["centres"], duals)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """All but the vocabulary, counts and weights, by the names under which they are saved."""
        if self.duals:  # the directions follow from the links, and are saved with them
            return self.duals.to_arrays() | {"centres": self.centre}
        codes = self.rows.codes if isinstance(self.rows, Codes) else encode(self.vectors())
        return {"vectors": codes, "centres": self.centre}

    def __reduce__(self) -> tuple[type[WordVectors], tuple[object, ...]]:
        """For a cluster's workers, which cannot read this machine's files."""
        rows = partial(_given, self.rows)
        return WordVectors, (self.vocabulary, self.counts, self.weights, rows, self.centre, self.duals)

    @cached_property
    def rows(self) -> Rows:
        return self.read_rows()

    def __len__(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def words(self) -> list[str]:
        return self.vocabulary.to_pylist()

    @property
    def spells(self) -> bool:
        """Whether a word that training never saw gets a vector from its spelling."""
        return self.duals is not None

    def find(self, words: Sequence[str] | pa.Array) -> np.ndarray:
        """The row of each word, or -1."""
        return positions(words, self.vocabulary)

    def vectors(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.rows.vectors(rows)

    def cosines(self, queries: np.ndarray) -> np.ndarray:
        """Queries × words, for unit `queries`."""
        return self.rows.cosines(queries)

    def nearest(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows and cosines of the `k` nearest words to each unit query, best first."""
        rows, best = [], []
        for start in range(0, max(len(queries), 1), 512):
            scores = self.cosines(queries[start : start + 512])
            rows.append(top(scores, k))
            best.append(np.take_along_axis(scores, rows[-1], -1))
        return np.concatenate(rows), np.concatenate(best)


def _given(rows: Rows) -> Rows:
    return rows


def positions(words: Sequence[str] | pa.Array, vocabulary: pa.Array) -> np.ndarray:
    """The position of each word in `vocabulary`, or -1."""
    if len(words) == 1:  # a scan is quicker than hashing the vocabulary
        return np.array([pc.index(vocabulary, words[0]).as_py()])
    return pc.index_in(pa.array(words, pa.string()), vocabulary).fill_null(-1).to_numpy()


def _scale(dtype: DTypeLike, dimensions: int) -> np.float32:
    """The code for 1. Eight bits reach only five standard deviations of an evenly spread vector."""
    return np.float32(32767 if dtype == np.int16 else 127 * max(1, dimensions**0.5 / 5))


def code_of_one(codes: np.ndarray) -> np.float32:
    return _scale(codes.dtype, codes.shape[1])


def encode(vectors: np.ndarray, dtype: DTypeLike = np.int16) -> np.ndarray:
    """The directions of `vectors`, in fixed point. int8 suits only evenly spread vectors."""
    if not np.isfinite(vectors).all():
        raise CocoError("Training diverged: some vectors are not finite. Try a lower learning rate.")
    codes, limit = unit(vectors) * _scale(dtype, vectors.shape[1]), 32767 if dtype == np.int16 else 127
    return np.rint(codes, out=codes).clip(-limit, limit, out=codes).astype(dtype)


def cosines(queries: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Unit `queries` × encoded rows."""
    scaled = np.asarray(queries, np.float32) / code_of_one(codes)
    scores = np.empty((len(queries), len(codes)), np.float32)
    for start in range(0, len(codes), _BLOCK):
        block = slice(start, start + _BLOCK)
        np.matmul(scaled, codes[block].astype(np.float32).T, out=scores[:, block])
    return scores.clip(-1, 1, out=scores)


def make_word_vectors(
    edition: Edition,
    vectors: np.ndarray,
    words: Sequence[str] | np.ndarray | None = None,
    weights: np.ndarray | None = None,
    centred: bool = True,
) -> WordVectors:
    """An edition's trained `vectors`, with their words and weights.

    `words` names their rows, as token numbers or strings; by default they are the edition's commonest
    words, in order. `weights` defaults to inverse document frequency.
    """
    if words is None:
        words = np.arange(len(vectors))
    if isinstance(words, np.ndarray):
        tokens, vocabulary = words, edition.vocabulary.take(words)
    else:
        tokens, vocabulary = positions(words, edition.vocabulary), pa.array(words, pa.string())
    seen = tokens >= 0
    counts = np.zeros(len(tokens), np.int64)
    counts[seen] = edition.counts[tokens[seen]]
    matrix = edition.matrix()[:, tokens[seen]]
    present = np.flatnonzero(edition.lengths)
    if weights is None:
        frequency = np.zeros(len(tokens))
        frequency[seen] = np.bincount(matrix.indices, minlength=matrix.shape[1])
        weights = np.log((len(present) + 1) / np.maximum(frequency, 1))
    weights = np.asarray(weights, np.float32)
    centre = np.zeros(vectors.shape[1], np.float32)
    if centred and len(present) > 1:
        sample = matrix[present[:: max(1, len(present) // 5000)]]
        centre = unit(sample @ (unit(vectors[seen]) * weights[seen, None])).mean(axis=0)
    order = np.argsort(-counts, kind="stable")
    codes = Codes(encode(vectors)[order])
    return WordVectors(vocabulary.take(order), counts[order], weights[order], lambda: codes, centre)
