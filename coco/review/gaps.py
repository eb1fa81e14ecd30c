"""Sentences that are not a translation at all: missing, left untranslated, or standing in the wrong place."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import csr_array, diags_array, hstack

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition, gather
from coco.corpus.languages import language_of
from coco.corpus.verses import is_verse
from coco.review.support import token_rows

_COPIED = 0.8  # share of a sentence's tokens
_FEWEST = 4  # tokens; a shorter sentence may well be a name
_SAMPLE = 200  # sentences that show how many words two editions usually share


def missing_shares(corpus: Corpus, edition: str, references: Sequence[str]) -> np.ndarray:
    """For each sentence that the edition should have and lacks: the share of the references that have it.

    A draft may be partial. It should have a sentence if it has most of the chapter, or nearly all the book.
    """
    shares = np.mean([corpus[name].lengths > 0 for name in references], axis=0)
    usual, present = shares > 0.5, corpus[edition].lengths > 0
    verses, begun = all(map(is_verse, corpus.ids)), np.zeros(len(corpus), bool)
    for digits, enough in ((5, 0.5), (2, 0.9)) if verses else ((0, 0.5),):
        groups = pd.factorize(np.array([sentence[:digits] for sentence in corpus.ids]))[0]
        begun |= (np.bincount(groups, usual & present) > enough * np.bincount(groups, usual))[groups]
    return shares * (usual & begun & ~present)


def untranslated(corpus: Corpus, edition: str, other: str, rows: np.ndarray) -> np.ndarray:
    """Those of `rows` whose words are nearly all in the sentence of `other`, and are commoner there."""
    part, original = corpus[edition], corpus[other]
    shared = np.flatnonzero((part.lengths >= _FEWEST) & (original.lengths > 0))
    if language_of(other) == language_of(edition) or not len(shared):
        return rows[:0]
    sample = shared[:: len(shared) // _SAMPLE + 1]
    rows = np.union1d(np.intersect1d(rows, shared), sample)
    twins = pc.index_in(part.vocabulary, original.vocabulary).fill_null(-1).to_numpy()
    (ours, offsets), (theirs, other_offsets) = (gather(p.tokens, p.offsets, rows) for p in (part, original))
    sentences, size = token_rows(offsets), len(original.vocabulary) + 1
    same = np.isin(sentences * size + twins[ours], token_rows(other_offsets) * size + theirs)
    shares = np.bincount(sentences, same) / np.diff(offsets)
    if np.quantile(shares[np.isin(rows, sample)], 0.2) > 0.4:  # a revision, or a close relative
        return rows[:0]
    commoner = np.log(
        original.counts[twins[ours]] * len(part.tokens) / (part.counts[ours] * len(original.tokens))
    )
    return rows[(shares >= _COPIED) & (np.bincount(sentences, same * commoner) > 0.3 * np.diff(offsets))]


def true_places(links: Links, edition: str, rows: np.ndarray) -> dict[int, int]:
    """For those of `rows` that clearly translate another sentence of the pivots: that sentence."""
    part = links.corpus[edition]
    pivots = hstack([_bags(links.corpus[name]) * (name != edition) for name in links.pivots], format="csr")
    spread = np.bincount(pivots.indices, pivots.data > 0, pivots.shape[1])
    weights = diags_array(
        np.log(len(links.corpus) / (spread + 1)) * (spread <= max(len(links.corpus) / 20, 30))
    )
    pivots = pivots @ weights
    pivots = diags_array(1 / np.sqrt(pivots.power(2).sum(axis=1) + 1)) @ pivots
    # A word that occurs once was linked in this very sentence, so it says nothing.
    shares = diags_array((part.counts > 1) / part.counts) @ links.profiles(edition)
    scores = csr_array(_bags(part)[rows] @ shares @ weights @ pivots.T)
    places = {}
    for row, start, end in zip(rows.tolist(), scores.indptr, scores.indptr[1:], strict=False):
        values, found = scores.data[start:end], scores.indices[start:end]
        if len(values) > 10:
            ranked = np.argsort(-values)[:11]
            if found[ranked[0]] != row and values[ranked[0]] > max(
                2.2 * values[ranked[10]], 1.15 * values[ranked[1]]
            ):
                places[row] = int(found[ranked[0]])
    return places


def _bags(part: Edition) -> csr_array:
    return part.matrix().sign()
