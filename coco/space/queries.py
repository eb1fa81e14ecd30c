"""From what a user typed to a word of the space."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.plumbing.errors import CocoError
from coco.space.trained import Trained
from coco.space.vectors import unit

_LONGEST_PHRASE = 20  # tokens of a query that count


def as_text(value: Any) -> str:
    """What a user gave, as valid text. A table's empty cell is an empty text."""
    return "" if pd.isna(value) is True else str(value).encode(errors="replace").decode()


class Query(NamedTuple):
    word: str  # as the edition's tokeniser spells it
    vector: np.ndarray
    guessed: bool  # the vector comes from the word's spelling, not from a row of the space
    basis: str  # the known word whose sentences stand as evidence: the word itself, or its closest relative
    likeness: float = 1.0  # of the two spellings


def suggest(space: Trained, word: str, edition: str, k: int = 5) -> list[str]:
    """The edition's words that are spelt most like `word`."""
    spelt = " ".join(space.corpus[edition].tokenizer(word[:100]))
    return difflib.get_close_matches(spelt, space.word_vectors(edition).words, k, 0.6) if spelt else []


def look_up(space: Trained, word: str, edition: str) -> Query:
    """Look up a word or phrase as a user typed it. An unknown one is refused, with suggestions."""
    edition, word = space.edition(edition), as_text(word)
    table, tokens = space.by_edition[edition], space.corpus[edition].tokenizer(word)
    spelt = " ".join(tokens)
    for spelling in (word, spelt):
        row = table.find([spelling])
        if row[0] >= 0:
            return Query(spelling, table.vectors(row)[0], False, spelling)
    parts = [_stand_ins(space, token, edition) for token in tokens[:_LONGEST_PHRASE]]
    if not parts or not all(len(rows) for rows, _ in parts):
        close = suggest(space, word, edition)
        hint = f" Did you mean: {', '.join(close)}?" if close else ""
        raise CocoError(f"No known words: {edition} does not have {word[:100]!r}.{hint}")
    vectors = [table.weights[rows[0]] * unit(alike**16 @ table.vectors(rows)) for rows, alike in parts]
    basis = " ".join(table.vocabulary[rows[0]].as_py() for rows, _ in parts)
    likeness = min(float(alike[0]) for _, alike in parts)
    return Query(spelt, unit(np.sum(vectors, axis=0)), likeness < 1, basis, likeness)


def _stand_ins(space: Trained, token: str, edition: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows that speak for a token, and their likeness to it: its own, or those spelt like it."""
    table = space.by_edition[edition]
    row = table.find([token])
    if row[0] >= 0 or not table.spells:
        return row[row >= 0], np.ones(1)
    from coco.space.sentence_vectors import regression

    rows, alike = regression(space.corpus[edition], table).spelling.relatives(token)
    return rows, alike.clip(max=0.99)


def nearest_in(
    space: Trained, query: Query, editions: list[str], k: int
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each edition with the rows and cosines of its `k` nearest words."""
    for edition in editions:
        (rows,), (scores,) = space.by_edition[edition].nearest(query.vector[None], k)
        yield edition, rows, scores
