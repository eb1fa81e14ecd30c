"""S-ID, C-ID and Co+Co (Dufter, Zhao and Schütze): words learn from sentence IDs, concept IDs or both."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from coco.concepts.anymalign import sample_concepts
from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.methods.checkpoints import concepts_once, stages
from coco.methods.coco.skipgram import id_space, resolve
from coco.methods.common import choose_min_count
from coco.plumbing.errors import CocoError
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.space import Space
from coco.space.vectors import positions

_STEPS = 20_000_000  # tokens × epochs to aim for, so that a small corpus gets more epochs
_COMMON = 0.003  # the share of an edition's tokens above which a word is thinned
_THREADED = 5_000_000  # tokens in an edition, up to which several are paired at a time
_HEAVY, _DAMPING = 2, 0.6  # a concept line's weight beyond the first grows as this power


def sid(
    corpus: Corpus,
    *,
    seed: int = 0,
    min_count: int | None = None,
    dimensions: int = 100,
    epochs: int | None = None,
    rate: float | None = None,
    trainer: str = "numba",
) -> Space:
    """S-ID: each word that occurs `min_count` times learns the IDs of its sentences."""
    min_count = choose_min_count(corpus, min_count)
    return _learn(corpus, None, min_count, seed, _settings(corpus, dimensions, epochs, rate, trainer))


def coco(
    corpus: Corpus,
    *,
    seed: int = 0,
    concepts: Concepts | None = None,
    samples: int | None = None,
    seconds: float | None = None,
    min_editions: int | None = None,
    max_ngram: int = 3,
    min_count: int | None = None,
    dimensions: int = 100,
    epochs: int | None = None,
    rate: float | None = None,
    trainer: str = "numba",
) -> Space:
    """Co+Co: both kinds of line. `min_count` applies to the sentence lines alone."""
    min_count = choose_min_count(corpus, min_count)
    settings = _settings(corpus, dimensions, epochs, rate, trainer)
    sampling = samples, seconds, min_editions, max_ngram, seed
    folder = stages(corpus, *sampling) if concepts is None else None
    found = concepts_once(folder, lambda: _concepts(corpus, concepts, *sampling))
    return _learn(corpus, found, min_count, seed, settings)


def cid(
    corpus: Corpus,
    *,
    seed: int = 0,
    concepts: Concepts | None = None,
    samples: int | None = None,
    seconds: float | None = None,
    min_editions: int | None = None,
    max_ngram: int = 3,
    dimensions: int = 100,
    epochs: int | None = None,
    rate: float | None = None,
    trainer: str = "numba",
) -> Space:
    """C-ID: each word of a concept, however rare, learns the concept's ID."""
    settings = _settings(corpus, dimensions, epochs, rate, trainer)
    concepts = _concepts(corpus, concepts, samples, seconds, min_editions, max_ngram, seed)
    return _learn(corpus, concepts, None, seed, settings)


def sentence_lines(part: Edition, min_count: int = 1) -> csr_array:
    """Words × sentences: the paper's S-ID lines, one for each occurrence of a frequent enough word."""
    matrix = csr_array(part.matrix().T)
    matrix.resize((np.count_nonzero(part.counts >= min_count), matrix.shape[1]))
    matrix.resize((len(part.vocabulary), matrix.shape[1]))
    return matrix


def concept_lines(corpus: Corpus, edition: str, concepts: Concepts) -> csr_array:
    """Words × concepts: the paper's C-ID lines, one for each word of each member."""
    vocabulary = corpus[edition].vocabulary
    if edition not in concepts.editions:
        return csr_array((len(vocabulary), len(concepts)), dtype=np.float32)
    texts, members = concepts.matrix(edition)
    words = pc.split_pattern(texts, " ")
    rows, columns = positions(words.flatten(), vocabulary), pc.list_parent_indices(words).to_numpy()
    known = rows >= 0
    entries = np.ones(known.sum(), np.float32), (rows[known], columns[known].astype(np.int32))
    return csr_array(entries, (len(vocabulary), len(texts))) @ members


def training_lines(corpus: Corpus, concepts: Concepts | None = None, min_count: int = 1) -> pd.DataFrame:
    """The paper's lines, written out for a small `corpus`: kind (S-ID or C-ID), id, edition, word."""
    lines = []
    for edition, part in corpus.parts.items():
        kinds = {"S-ID": sentence_lines(part, min_count)}
        if concepts is not None:
            kinds["C-ID"] = concept_lines(corpus, edition, concepts)
        for order, (kind, matrix) in enumerate(kinds.items()):
            entries = matrix.tocoo()
            for word, column, count in zip(entries.row, entries.col, entries.data, strict=True):
                name = corpus.ids[column] if kind == "S-ID" else f"C:{column}"
                lines += [(order, column, kind, name, edition, part.words[word])] * int(count)
    lines.sort(key=lambda line: line[:2])
    return pd.DataFrame([line[2:] for line in lines], columns=["kind", "id", "edition", "word"])


def _concepts(
    corpus: Corpus,
    given: Concepts | None,
    samples: int | None,
    seconds: float | None,
    min_editions: int | None,
    max_ngram: int,
    seed: int,
) -> Concepts:
    if given is None:
        return sample_concepts(corpus, samples, seconds, min_editions, max_ngram, seed)
    if not isinstance(given, Concepts):
        raise CocoError("concepts must come from induce_concepts, or from a space's `concepts`.")
    if (samples, seconds, min_editions, max_ngram) != (None, None, None, 3):
        raise CocoError("Give either concepts or the settings for sampling them, not both.")
    if len(set(given.editions) & set(corpus.editions)) < 2:
        raise CocoError("These concepts come from other editions. Induce them from this corpus.")
    return given


def _settings(
    corpus: Corpus, dimensions: int, epochs: int | None, rate: float | None, trainer: str
) -> dict[str, Any]:
    if epochs is None and trainer == "numba":
        tokens = sum(len(part.tokens) for part in corpus.parts.values())
        epochs = int(np.clip(_STEPS // max(tokens, 1), 10, 100))
    return resolve(dimensions, epochs, rate, trainer)


def _learn(
    corpus: Corpus, concepts: Concepts | None, min_count: int | None, seed: int, settings: dict[str, Any]
) -> Space:
    """Train on the concepts, if any, and on the sentences unless `min_count` is None."""
    release_memory()
    lines = _lines(corpus, concepts, min_count, literal=settings["trainer"] == "gensim")
    space = id_space(corpus, track(lines, "Pairing", len(corpus.editions)), seed=seed, **settings)
    if min_count is not None:
        settings = {**settings, "min_count": min_count}
    if concepts is not None:
        settings = {**settings, **{key: value for key, value in concepts.settings.items() if key != "seed"}}
    return replace(space, settings=settings, read_concepts=lambda: concepts)


def _lines(
    corpus: Corpus, concepts: Concepts | None, min_count: int | None, literal: bool
) -> Iterator[csr_array]:
    """Each edition's words × IDs.

    gensim gets the paper's lines. For Coco's own trainer, near-duplicate concepts share one ID, and a word's
    line for it is weighted by how often it was found there, up to as many concept lines as the word has
    occurrences. The commonest words' sentence lines are thinned, as word2vec's `sample` does.
    """
    if concepts is not None:
        concepts = replace(concepts)  # what a copy caches is freed before training
        heads, family = np.unique(concepts.families, return_inverse=True)
        entries = (
            concepts.counts.astype(np.float32),
            family.astype(np.int32),
            np.arange(len(concepts) + 1, dtype=np.int32),
        )
        families = csr_array(entries, (len(concepts), len(heads)))

    def lines(edition: str) -> csr_array:
        part, kinds = corpus[edition], []
        if min_count is not None:
            # An edition in which no word reaches the threshold keeps them all.
            matrix = sentence_lines(part, min_count if part.counts[0] >= min_count else 1)
            common = max(_COMMON * len(part.tokens), 10)
            kinds.append(matrix if literal else _capped(matrix, np.sqrt(common * part.counts)))
        if concepts is not None:
            matrix = concept_lines(corpus, edition, concepts)
            if not (kinds or matrix.nnz):
                raise CocoError(f"No concept has a word of {edition}. Lower min_editions, or use Co+Co.")
            kinds.append(matrix if literal else _damped(_capped(matrix @ families, part.counts)))
        return hstack(kinds, "csr") if len(kinds) > 1 else kinds[0]

    small = all(len(part.tokens) <= _THREADED for part in corpus.parts.values())
    yield from thread_map(lines, corpus.editions) if small else map(lines, corpus.editions)


def _capped(matrix: csr_array, limits: np.ndarray) -> csr_array:
    """Scale down, in place, each row whose sum is over its limit."""
    scales = limits / np.maximum(matrix.sum(axis=1), limits)
    matrix.data *= np.repeat(scales.astype(np.float32), np.diff(matrix.indptr))
    return matrix


def _damped(matrix: csr_array) -> csr_array:
    """Lighten the heavy entries, in place. Repeating one line a thousand times teaches little."""
    np.minimum(matrix.data, _HEAVY * (matrix.data / _HEAVY) ** _DAMPING, out=matrix.data)
    return matrix
