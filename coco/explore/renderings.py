"""How a word is rendered in another edition, sentence by sentence."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from coco.corpus.edition import Edition, gather
from coco.explore.forms import families
from coco.space.space import Space
from coco.space.vectors import WordVectors, top, unit

_CANDIDATES = 48  # words of the other edition that may render one word
_NEAR = 0.45  # a candidate's cosine, as a share of the best candidate's
_RIVAL = 0.85  # a candidate's cosine with the word, as a share of its best with the rest of the sentence


class Usage(NamedTuple):
    """The sentences in which an edition uses some words, and what else stands in them."""

    rows: np.ndarray
    vector: np.ndarray
    rivals: np.ndarray  # vectors of the sentences' words; zeros for the words themselves
    tokens: np.ndarray  # the sentences, as positions in `rivals`
    offsets: np.ndarray


class Rendering(NamedTuple):
    """One word of the other edition."""

    forms: list[str]  # commonest first
    rows: np.ndarray  # the sentences in which it is the rendering


_ROWS: WeakKeyDictionary[WordVectors, np.ndarray] = WeakKeyDictionary()


def _table_rows(part: Edition, table: WordVectors) -> np.ndarray:
    """The row in an edition's table of each of its tokens, or -1."""
    if table not in _ROWS:
        _ROWS[table] = table.find(part.vocabulary)
    return _ROWS[table]


def rows_with_any(space: Space, words: Sequence[str], edition: str) -> np.ndarray:
    """The sentences, by position, that hold any of `words`."""
    part, held = space.corpus[edition], np.zeros(len(space.corpus), bool)
    for word in words:
        held[part.rows_with(word)] = True
    return np.flatnonzero(held)


def usage(space: Space, words: Sequence[str], edition: str, limit: int | None = None) -> Usage:
    """Where `edition` has any of `words`, spelt as tokens; at most `limit` places, evenly spread."""
    part, rows = space.corpus[edition], rows_with_any(space, words, edition)
    if limit and len(rows) > limit:
        rows = rows[np.linspace(0, len(rows) - 1, limit).astype(int)]
    tokens, offsets = gather(part.tokens, part.offsets, rows)
    tokens, distinct = pd.factorize(tokens)
    table = space.word_vectors(edition)
    found = _table_rows(part, table)[distinct]
    own = table.find([token for word in words for token in word.split(" ")])
    own = own[own >= 0]
    vector = unit((table.weights[own] * np.sqrt(table.counts[own])) @ table.vectors(own))
    rivals = table.vectors(found)
    rivals[(found < 0) | np.isin(found, own)] = 0
    return Usage(rows, vector, rivals, tokens, offsets)


def link(space: Space, used: Usage, target: str) -> tuple[np.ndarray, list[str]]:
    """The sentences of `used` that `target` has, and the word that renders it in each ("" for none).

    A word is linked if it keeps company with the source word, lies near it in the space, and does not lie
    much nearer to another word of the source sentence.
    """
    part, table = space.corpus[target], space.word_vectors(target)
    present = np.flatnonzero(part.offsets[used.rows + 1] > part.offsets[used.rows])
    rows, linked = used.rows[present], np.full(len(present), "", object)
    tokens, offsets = gather(part.tokens, part.offsets, rows)
    inside = np.bincount(tokens, minlength=len(part.counts))
    share = len(tokens) / max(len(part.tokens), 1)
    expected = part.counts * share
    keen = np.flatnonzero((inside > 0) & (inside >= expected + np.sqrt(expected) * (1 - share)))
    found = _table_rows(part, table)[keen]
    keen, found = keen[found >= 0], found[found >= 0]
    if not len(keen):
        return rows, linked.tolist()

    vectors = table.vectors(found)
    cosines = vectors @ used.vector
    dice = 2 * np.minimum(inside[keen], len(rows)) / (len(rows) + part.counts[keen])
    strength = cosines * dice**0.25
    best = top(strength, _CANDIDATES)
    best = best[cosines[best] > max(_NEAR * cosines[best[0]], 0)]
    rank = np.full(len(inside), -1)
    rank[keen[best]] = np.arange(len(best))

    places = np.flatnonzero(rank[tokens] >= 0)
    if len(places):
        ranks, sentences = rank[tokens[places]], np.searchsorted(offsets, places, side="right") - 1
        others, bounds = gather(used.tokens, used.offsets, present[sentences])
        pulls = (vectors[best] @ used.rivals.T)[np.repeat(ranks, np.diff(bounds)), others]
        loyal = cosines[best][ranks] >= _RIVAL * np.maximum.reduceat(pulls, bounds[:-1])
        winners = np.full(len(rows), len(best))
        np.minimum.at(winners, sentences[loyal], ranks[loyal])
        linked = np.array([*part.vocabulary.take(keen[best]).to_pylist(), ""], object)[winners]
    return rows, linked.tolist()


def group(rows: np.ndarray, linked: Sequence[str]) -> list[Rendering]:
    """The result of `link` as renderings, commonest first."""
    groups = families(word for word, _ in Counter(linked).most_common() if word)
    number = {form: index for index, forms in enumerate(groups) for form in forms}
    owners = np.array([number.get(word, -1) for word in linked], int)
    found = [Rendering(forms, rows[owners == index]) for index, forms in enumerate(groups)]
    return sorted(found, key=lambda rendering: -len(rendering.rows))
