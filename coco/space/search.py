"""Vectors for texts, and the sentences that lie nearest to one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from coco.plumbing.errors import CocoError, require_at_least
from coco.space.meaning import nearest_meanings
from coco.space.queries import as_text
from coco.space.trained import Editions, Trained
from coco.space.vectors import cosines, top

_SELDOM = 5  # occurrences


def embed(space: Trained, texts: Iterable[str], edition: str) -> np.ndarray:
    """One unit row a text, comparable across editions. A text with no known words gets zeros.

    >>> english, german = space.embed("They drank wine.", "eng"), space.embed("Sie tranken Wein.", "deu")
    >>> bool(english[0] @ german[0] > 0.5)
    True
    """
    from coco.space.sentence_vectors import bags_of, embed_bags

    part = space.corpus[edition]
    sentences = [part.tokenizer(as_text(text)) for text in ([texts] if isinstance(texts, str) else texts)]
    return embed_bags(*bags_of(sentences), part, space.word_vectors(edition))


def unseen(space: Trained, text: str, edition: str) -> list[str]:
    """The tokens of `text` that have no row. A consensus space reads them by their spelling."""
    tokens = list(dict.fromkeys(space.corpus[edition].tokenizer(text)))
    return [
        token for token, row in zip(tokens, space.word_vectors(edition).find(tokens), strict=True) if row < 0
    ]


def search(space: Trained, text: str, source: str, targets: Editions = None, k: int = 10) -> pd.DataFrame:
    """The `k` sentences closest to `text` in each target edition; by default, in all the others.

    Columns: id, edition, score, text, guessed (the words of the query that were read by their spelling) and
    read_as (those that a teacher read as their nearest meanings: "computer: machine, device").

    >>> space.search("love your enemies", "eng", "deu", k=3).text.str.contains("Feinde").any()
    np.True_
    """
    require_at_least(1, k=k)
    text = as_text(text)
    vector = _query_vector(space, text, source)
    if not vector.any():
        raise CocoError(f"No known words: {space.edition(source)} has none of {text[:100]!r}.")
    meanings = {token: nearest_meanings(space, token, source) for token in unseen(space, text, source)}
    spells = space.word_vectors(source).spells
    guessed = " ".join(token for token, near in meanings.items() if spells and not near)
    read_as = "; ".join(f"{token}: {', '.join(near)}" for token, near in meanings.items() if near)
    scores, found = cosines(vector, _sentence_codes(space))[0], []
    for edition in space.others(source, targets):
        part = space.corpus.parts[edition]
        present = np.flatnonzero(part.lengths)
        for row in present[top(scores[present], k)]:
            found.append((space.corpus.ids[row], edition, scores[row], part.text[row].as_py()))
    return pd.DataFrame(found, columns=["id", "edition", "score", "text"]).assign(
        guessed=guessed, read_as=read_as
    )


def _query_vector(space: Trained, text: str, source: str) -> np.ndarray:
    """As `embed`, where a teacher's nearest meanings share the place of a word that the text seldom has."""
    from coco.space.sentence_vectors import bags_of, embed_bags

    part, vectors = space.corpus[source], space.word_vectors(source)
    tokens: list[str] = []
    counts: list[float] = []
    asked = Counter(part.tokenizer(text))
    for (token, count), row in zip(asked.items(), vectors.find(list(asked)), strict=True):
        near = nearest_meanings(space, token, source) if row < 0 or vectors.counts[row] < _SELDOM else {}
        words = ({token: 1.0} if row >= 0 or not near else {}) | near
        shares = np.array(list(words.values())) ** 3
        tokens += words
        counts += (count * (shares / shares.sum()) ** 1.5).tolist()  # the regression takes roots of counts
    return embed_bags(*bags_of([tokens], counts), part, space.word_vectors(source))


@lru_cache(maxsize=2)
def _sentence_codes(space: Trained) -> np.ndarray:
    from coco.space.sentence_codes import sentence_codes

    return sentence_codes(space.corpus, space.by_edition, space.targets)
