"""Whole books that are not what their numbers say.

The other checks learn from the edition what is usual, so they cannot see that all of it is misplaced.
Sentence lengths need no learning: those of two translations correlate at about 0.9.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus
from coco.corpus.verses import BOOKS, is_verse

_FEWEST = 30  # sentences whose lengths can tell whether two texts are the same
_UNRELATED, _RELATED = 0.3, 0.6  # correlations of log lengths
_SHORTEST, _LEAST_SPREAD = 30, 0.2  # characters, and their log: a word list's lengths say nothing


class Misplaced(NamedTuple):
    problem: str  # "misnumbered" if the text is another book's, and otherwise "mismatched"
    ids: list[str]
    detail: str

    def is_explained_by(self, shifted: int) -> bool:
        """Whether so many of its sentences are shifted that this is the better report."""
        return self.problem == "mismatched" and shifted > len(self.ids) / 3


def misplaced_books(draft: Corpus, edition: str, corpus: Corpus, beside: str) -> Iterator[Misplaced]:
    """The books of a draft whose verse lengths do not go with `beside`'s. Other text counts as one book."""
    digits = 2 if all(map(is_verse, [*draft.ids, *corpus.ids])) else 0
    books = _lengths(corpus, beside, digits)
    for book, ours in _lengths(draft, edition, digits).items():
        fit = _fit(ours, books[book]) if book in books else np.nan
        if fit > _UNRELATED:
            continue
        fits = {other: found for other, theirs in books.items() if (found := _fit(ours, theirs)) > _RELATED}
        ids, name = [book + key for key in ours.index], BOOKS[int(book) - 1] if book else "the text"
        if fits:
            real = BOOKS[int(max(fits, key=fits.__getitem__)) - 1]
            yield Misplaced("misnumbered", ids, f"What is numbered as {name} is {real} in {beside}.")
        elif fit <= _UNRELATED:
            detail = (
                f"The sentence lengths of {name} do not go with {beside}'s. It is misplaced or cut short."
            )
            yield Misplaced("mismatched", ids, detail)


def _lengths(corpus: Corpus, edition: str, digits: int) -> dict[str, pd.Series]:
    """By book: the log length of each of its sentences, under the rest of the sentence's ID."""
    part, ids = corpus[edition], pd.Index(corpus.ids, dtype="string[pyarrow]")
    present = part.lengths > 0
    lengths = pd.Series(np.log(pc.utf8_length(part.text).to_numpy() + 1.0), ids.str[digits:])[present]
    return {str(book): own for book, own in lengths.groupby(ids.str[:digits][present])}


def _fit(ours: pd.Series, theirs: pd.Series) -> float:
    """The correlation under the IDs that both have; NaN where it would say nothing."""
    first, second = ours.align(theirs, join="inner")
    if len(first) < max(_FEWEST, len(ours) / 2) or second.median() < np.log(_SHORTEST):
        return np.nan
    return first.corr(second) if min(first.std(), second.std()) > _LEAST_SPREAD else np.nan
