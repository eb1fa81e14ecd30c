"""Keeping test sentences out of training, even where a corpus repeats them under other IDs."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.evaluate.scoring import spaced
from coco.plumbing.errors import CocoError, require_at_least

HELD_OUT = 1500  # the Co+Co paper's number of test verses


def split(
    corpus: Corpus, held_out: int | None = None, seed: int = 0, including: Iterable[str] = ()
) -> tuple[Corpus, Corpus]:
    """A training and a test corpus with no sentence in common. By default a fifth is held out, up to 1,500.

    Sentences with the same words in any edition stay on one side. The IDs in `including` are held out with
    their repeats, however many they are, and random sentences make up the number.

    >>> training, test = evaluate.split(corpus, 100)
    >>> len(test)
    100
    """
    require_at_least(1, held_out=held_out)
    require_at_least(0, seed=seed)
    wanted = min(len(corpus) // 5, HELD_OUT) if held_out is None else held_out
    groups = _repeats(corpus)
    sizes = np.bincount(groups)
    held = np.zeros(len(sizes), bool)
    held[groups[[corpus.rows[sentence] for sentence in set(including) & corpus.rows.keys()]]] = True
    lacking = wanted - int(sizes[held].sum())
    for group in groups[np.random.default_rng(seed).permutation(len(corpus))].tolist():
        if lacking <= 0:
            break
        if not held[group] and sizes[group] <= lacking:
            held[group], lacking = True, lacking - sizes[group]
    if held.all() or not held.any():
        raise CocoError(
            f"A corpus of {len(sizes):,} different sentences is too small to hold out {max(wanted, 1):,}."
        )
    ids = [corpus.ids[row] for row in np.flatnonzero(held[groups])]
    return corpus.drop(ids), corpus.keep(ids)


def sentence_hashes(edition: Edition) -> np.ndarray:
    """For each sentence, a number that is equal for the same words in any corpus; 0 for a gap."""
    words = pd.util.hash_array(np.array(edition.words, object), categorize=False)
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(words[edition.tokens])])
    return np.diff(sums[edition.offsets])


def _repeats(corpus: Corpus) -> np.ndarray:
    """A group number for each sentence. Sentences that any edition words alike share one."""
    repeats = []
    for edition in corpus.parts.values():
        rows = np.flatnonzero(edition.lengths)
        _, first, inverse = np.unique(sentence_hashes(edition)[rows], return_index=True, return_inverse=True)
        earlier = rows[first[inverse]]
        repeats.append(np.stack([rows, earlier])[:, rows != earlier])
    edges = np.hstack(repeats).astype(np.int32)
    graph = coo_array((np.ones(edges.shape[1]), tuple(edges)), (len(corpus), len(corpus)))
    return connected_components(graph, directed=False)[1]


def trained_on(training: Corpus, corpus: Corpus) -> np.ndarray:
    """Whether `training` has each sentence of `corpus`, in any edition and under any ID."""
    seen = np.zeros(len(corpus), bool)
    for name in training.parts.keys() & corpus.parts.keys():
        ours, theirs = corpus[name], training[name]
        same = np.isin(sentence_hashes(ours), sentence_hashes(theirs))
        if ours.tokenizer != theirs.tokenizer:  # the same text may then have other tokens
            same |= pc.is_in(ours.text, theirs.text).to_numpy(zero_copy_only=False)
        seen |= same & (ours.lengths > 0)
    return seen


def unseen(training: Corpus, corpus: Corpus, source: str, limit: int = HELD_OUT) -> Corpus:
    """Up to `limit` sentences of `corpus`, evenly spaced, that `source` has and `training` lacks."""
    rows = np.flatnonzero((corpus[source].lengths > 0) & ~trained_on(training, corpus))
    if len(rows) < 2:
        raise CocoError("Fewer than two of these sentences were held out of training, so none can test it.")
    ids = [corpus.ids[row] for row in rows[spaced(len(rows), limit)]]
    return corpus if len(ids) == len(corpus) else corpus.keep(ids)
