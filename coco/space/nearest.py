"""The words that lie nearest in the space: neighbours, and round trips through other editions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from coco.plumbing.errors import CocoError, require_at_least
from coco.space.meaning import meaning_of, meaning_rows, meaning_vectors, nearest_rows
from coco.space.queries import look_up, nearest_in
from coco.space.trained import Editions, Trained


def nearest(space: Trained, words: Sequence[str], source: str, target: str, k: int = 1) -> list[list[str]]:
    """For each word, spelt as a token, the `k` nearest target words; none for an unknown word."""
    here, there = space.word_vectors(source), space.word_vectors(target)
    rows = here.find(words)
    found = iter(there.nearest(here.vectors(rows[rows >= 0]), k)[0])
    return [[there.words[i] for i in next(found)] if row >= 0 else [] for row in rows]


def neighbours(
    space: Trained, word: str, edition: str, k: int = 10, editions: Editions = None
) -> pd.DataFrame:
    """The `k` other words that are nearest in meaning, whichever of `editions` (by default, all) they are in.

    Columns: word, score (cosine), count, edition, guessed. A consensus space answers with headwords, and
    lowers the score of rare ones. With a teacher, it also takes an English word that the text lacks.

    >>> "three" in set(space.neighbours("two", "eng", k=20, editions="eng").word)
    True
    """
    require_at_least(1, k=k)
    query, edition = meaning_of(space, word, edition), space.edition(edition)
    if not query.vector.any():
        raise CocoError(f"The text has {query.word!r}, but training gave it no vector.")
    itself, found = (
        meaning_rows(space, [query.word if space.targets is None else query.basis], edition)[0],
        [],
    )
    for name in space.others(edition, space.editions if editions is None else editions):
        vectors = meaning_vectors(space, name)
        rows, scores = nearest_rows(space, query.vector, name, k + 1)
        for row, text, score in zip(rows, vectors.vocabulary.take(rows).to_pylist(), scores, strict=True):
            if (name, row) != (edition, itself):
                found.append((text, score, vectors.counts[row], name, query.guessed))
    frame = pd.DataFrame(found, columns=["word", "score", "count", "edition", "guessed"])
    return frame.sort_values("score", ascending=False, kind="stable", ignore_index=True).head(k)


def roundtrip(
    space: Trained, word: str, source: str, editions: Editions = None, k_i: int = 1, k_t: int = 1
) -> pd.DataFrame:
    """Every path out to the `k_i` nearest words of each edition and back to the `k_t` nearest at home.

    Columns: edition, via, via_rank, via_score, back, back_rank, back_score, success (back is the word
    itself), guessed. An edition's round trip succeeds if any of its paths does.
    """
    require_at_least(1, k_i=k_i, k_t=k_t)
    query, home = look_up(space, word, source), space.word_vectors(source)
    hops, vectors = [], [np.empty((0, space.dimensions), np.float32)]
    for edition, rows, scores in nearest_in(space, query, space.others(source, editions), k_i):
        there = space.by_edition[edition]
        words = there.vocabulary.take(rows).to_pylist()
        hops += [(edition, via, rank + 1, scores[rank]) for rank, via in enumerate(words)]
        vectors.append(there.vectors(rows))
    paths = [
        (*hop, home.words[row], rank + 1, scores[rank], home.words[row] == query.basis, query.guessed)
        for hop, rows, scores in zip(hops, *home.nearest(np.concatenate(vectors), k_t), strict=True)
        for rank, row in enumerate(rows)
    ]
    out, back = ["via", "via_rank", "via_score"], ["back", "back_rank", "back_score"]
    return pd.DataFrame(paths, columns=["edition", *out, *back, "success", "guessed"])
