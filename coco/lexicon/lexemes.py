"""An edition's forms, grouped into words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from coco.alignment.links import Links


class Lexemes(NamedTuple):
    """Lexemes are numbered from the commonest down."""

    of_form: np.ndarray  # the lexeme of each word of `Edition.vocabulary`
    headwords: list[str]  # spelt as tokens are; no two are the same


def lexemes_of(links: Links, edition: str) -> Lexemes:
    """The edition's lexemes. Each form is a lexeme of its own."""
    words = links.corpus[edition].words
    return Lexemes(np.arange(len(words)), words)


def lexeme_table(links: Links, edition: str) -> pd.DataFrame:
    """A row a form: lexeme (its headword), form, count."""
    part, found = links.corpus[edition], lexemes_of(links, edition)
    headwords = np.array(found.headwords, object)[found.of_form]
    return pd.DataFrame({"lexeme": headwords, "form": part.words, "count": part.counts})
