"""S-ID, C-ID and Co+Co (Dufter, Zhao and Schütze): words learn from sentence IDs, concept IDs or both."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from coco.concepts.anymalign import sample_concepts
from coco.concepts.table import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.errors import require_at_least
from coco.methods.skipgram import id_space, resolve
from coco.space.space import Space
from coco.space.table import positions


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
    return _learn(
        corpus, None, _threshold(corpus, min_count), seed, resolve(dimensions, epochs, rate, trainer)
    )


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
    min_count, settings = _threshold(corpus, min_count), resolve(dimensions, epochs, rate, trainer)
    if concepts is None:
        concepts = sample_concepts(corpus, samples, seconds, min_editions, max_ngram, seed)
    return _learn(corpus, concepts, min_count, seed, settings)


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
    settings = resolve(dimensions, epochs, rate, trainer)
    if concepts is None:
        concepts = sample_concepts(corpus, samples, seconds, min_editions, max_ngram, seed)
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
    entries = np.ones(known.sum(), np.float32), (rows[known], columns[known])
    return csr_array(entries, (len(vocabulary), len(texts))) @ members


def training_lines(corpus: Corpus, concepts: Concepts | None = None, min_count: int = 1) -> pd.DataFrame:
    """The paper's artificial corpus, spelt out for a small `corpus`: kind (S-ID or C-ID), id, edition, word."""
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


def _threshold(corpus: Corpus, min_count: int | None) -> int:
    require_at_least(1, min_count=min_count)
    return int(min_count or (2 if len(corpus) >= 500 else 1))


def _learn(
    corpus: Corpus, concepts: Concepts | None, min_count: int | None, seed: int, settings: dict[str, Any]
) -> Space:
    def lines(edition: str) -> csr_array:
        parts = [] if min_count is None else [sentence_lines(corpus[edition], min_count)]
        if concepts is not None:
            parts.append(concept_lines(corpus, edition, concepts))
        return hstack(parts, "csr")

    space = id_space(corpus, lines, seed=seed, **settings)
    return replace(
        space,
        settings={**(concepts.settings if concepts else {}), **settings, "min_count": min_count},
        read_concepts=lambda: concepts,
    )
