"""A word's translations, and the glossary of a whole edition."""

from __future__ import annotations

import numpy as np
import pandas as pd

from coco.plumbing.errors import require_at_least
from coco.space import glossary
from coco.space.confidence import WEAK, confidence, rivals
from coco.space.queries import look_up, nearest_in
from coco.space.trained import Editions, Trained


def translate(space: Trained, word: str, source: str, target: Editions = None, k: int = 5) -> pd.DataFrame:
    """The `k` nearest words in each target edition; by default, in all the others.

    Columns: word, score (cosine), confidence, weak, count (in training), shared (sentences that
    hold both words), edition, guessed (the query's vector came from its spelling).
    """
    require_at_least(1, k=k)
    query = look_up(space, word, source)
    here = np.zeros(len(space.corpus), bool)
    here[space.corpus[source].rows_with(query.basis)] = True
    found = []
    for edition, rows, scores in nearest_in(space, query, space.others(source, target), k + 1):
        table, part = space.by_edition[edition], space.corpus.parts[edition]
        for row, score, rival in zip(rows[:k], scores, rivals(scores), strict=False):
            text = table.vocabulary[row].as_py()
            there = part.rows_with(text)
            found.append((text, score, rival, table.counts[row], here[there].sum(), len(there), edition))
    frame = pd.DataFrame(found, columns=["word", "score", "rival", "count", "shared", "there", "edition"])
    sure = confidence(frame.assign(here=here.sum())) * query.likeness**4
    frame = frame.assign(confidence=sure, weak=sure < WEAK, guessed=query.guessed)
    return frame[["word", "score", "confidence", "weak", "count", "shared", "edition", "guessed"]]


def lexicon(space: Trained, source: str, target: str, k: int = 1, min_count: int = 2) -> pd.DataFrame:
    """A glossary: the `k` best translations of each source word seen `min_count` times, commonest first.

    Columns: source, target, confidence, weak, score, source_count, target_count, shared.
    """
    require_at_least(1, k=k)
    tables, texts = (
        (space.word_vectors(source), space.word_vectors(target)),
        (space.corpus[source], space.corpus[target]),
    )
    rows = np.flatnonzero(tables[0].counts >= min_count)
    return glossary.glossary(glossary.candidates(*tables, *texts, rows, k))
