"""From what a user typed to a point in the space."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.lexicon.patterns import close_spellings, matching, read_pattern
from coco.plumbing.errors import CocoError
from coco.space.trained import Trained
from coco.space.vectors import WordVectors, unit

_MATCHES = 50  # of the forms that a wildcard matches, the commonest give its vector


def as_text(value: Any) -> str:
    """What a user gave, as valid text. A table's empty cell is an empty text."""
    return "" if pd.isna(value) is True else str(value).encode(errors="replace").decode()


class Query(NamedTuple):
    word: str  # as the edition's tokeniser spells it, with any stars and quotation marks
    vector: np.ndarray  # zeros if the method gave the word none
    guessed: bool  # the text lacks this form, and it is read as an inflection of `basis`
    basis: str  # forms that the text has: the word itself, its relative, or a wildcard's commonest match


def suggest(space: Trained, word: str, edition: str, k: int = 5) -> list[str]:
    """The edition's words that are spelt most like `word`."""
    return close_spellings(space.corpus[edition], as_text(word), k)


def look_up(space: Trained, word: str, edition: str) -> Query:
    """Look up a word or phrase as a user typed it. An unknown one is refused, with suggestions."""
    edition, word = space.edition(edition), as_text(word)
    vectors, part = space.by_edition[edition], space.corpus[edition]
    if (row := vectors.find([word]))[0] >= 0:
        return Query(word, vectors.vectors(row)[0], False, word)
    pattern = read_pattern(space.links, word, edition)
    forms = [part.vocabulary.take(matching(part, token)[:_MATCHES]).to_pylist() for token in pattern.known]
    basis = " ".join(matches[0] for matches in forms)
    whole = "*" not in pattern.text and vectors.find([basis])[0] >= 0
    vector = phrase_vector(vectors, [basis] if whole else [form for matches in forms for form in matches])
    return Query(pattern.text, vector, pattern.guessed, basis)


def phrase_vector(vectors: WordVectors, forms: list[str]) -> np.ndarray:
    """The direction of the weighted sum of those forms that have a vector."""
    rows = np.concatenate([vectors.find([form]) for form in forms])
    rows = rows[rows >= 0]
    return unit(vectors.weights[rows].clip(1e-3) @ vectors.vectors(rows))


def nearest_in(
    space: Trained, query: Query, editions: list[str], k: int
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each edition with the rows and cosines of its `k` nearest words."""
    if not query.vector.any():
        raise CocoError(f"The text has {query.word!r}, but training gave it no vector.")
    for edition in editions:
        (rows,), (scores,) = space.by_edition[edition].nearest(query.vector[None], k)
        yield edition, rows, scores
