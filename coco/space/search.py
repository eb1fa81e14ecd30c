"""Vectors for texts, and the sentences that lie nearest to one."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from coco.plumbing.errors import CocoError, require_at_least
from coco.space.queries import as_text
from coco.space.trained import Editions, Trained
from coco.space.vectors import cosines, top


def embed(space: Trained, texts: Iterable[str], edition: str) -> np.ndarray:
    """One unit row a text, comparable across editions. A text with no known words gets zeros."""
    from coco.space.sentence_vectors import embed_tokens

    part = space.corpus[edition]
    sentences = [part.tokenizer(as_text(text)) for text in ([texts] if isinstance(texts, str) else texts)]
    return embed_tokens(sentences, part, space.word_vectors(edition))


def unseen(space: Trained, text: str, edition: str) -> list[str]:
    """The tokens of `text` that have no row. A consensus space reads them by their spelling."""
    tokens = list(dict.fromkeys(space.corpus[edition].tokenizer(text)))
    return [
        token for token, row in zip(tokens, space.word_vectors(edition).find(tokens), strict=True) if row < 0
    ]


def search(space: Trained, text: str, source: str, targets: Editions = None, k: int = 10) -> pd.DataFrame:
    """The `k` sentences closest to `text` in each target edition; by default, in all the others.

    Columns: id, edition, score, text, guessed (the words of the query that were read by their spelling).
    """
    require_at_least(1, k=k)
    vector = embed(space, [text], source)
    if not vector.any():
        raise CocoError(f"No known words: {space.edition(source)} has none of {as_text(text)[:100]!r}.")
    guessed = " ".join(unseen(space, text, source)) if space.word_vectors(source).spells else ""
    scores, found = cosines(vector, _sentence_codes(space))[0], []
    for edition in space.others(source, targets):
        part = space.corpus.parts[edition]
        present = np.flatnonzero(part.lengths)
        for row in present[top(scores[present], k)]:
            found.append((space.corpus.ids[row], edition, scores[row], part.text[row].as_py(), guessed))
    return pd.DataFrame(found, columns=["id", "edition", "score", "text", "guessed"])


@lru_cache(maxsize=2)
def _sentence_codes(space: Trained) -> np.ndarray:
    from coco.space.sentence_codes import sentence_codes

    return sentence_codes(space.corpus, space.by_edition, space.targets)
