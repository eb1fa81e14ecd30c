"""An edition's forms, grouped into words. The learner needs numba, so it is imported only to learn."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from coco.alignment.links import Links
from coco.plumbing.derived import Arrays


@dataclass(frozen=True, eq=False)
class Lexemes:
    """Lexemes are numbered from the commonest down."""

    of_form: np.ndarray  # the lexeme of each word of `vocabulary`
    heads: np.ndarray  # the form that names each lexeme
    citation: np.ndarray  # for each form, the log odds that a dictionary would list it rather than another
    vocabulary: pa.Array

    @cached_property
    def headwords(self) -> list[str]:
        """Spelt as tokens are. No two are the same."""
        return self.vocabulary.take(self.heads).to_pylist()


def lexemes_of(links: Links, edition: str) -> Lexemes:
    """The edition's lexemes. Each headword is one of its lexeme's forms."""

    def learn() -> Arrays:
        from coco.lexicon.learning import learn_lexemes

        return learn_lexemes(links, edition)

    edition = links.corpus.edition(edition)
    found = links.derived.get("lexemes", edition, learn)
    return Lexemes(found["of_form"], found["headwords"], found["citation"], links.corpus[edition].vocabulary)


def prepare_lexemes(links: Links, editions: Iterable[str]) -> None:
    """Find these editions' links and lexemes now, on all cores or on the cluster."""
    names = [name for name in map(links.corpus.edition, editions) if not links.derived.has("lexemes", name)]
    if names:
        from coco.lexicon.learning import pivot_forms

        pivot_forms(links)
        list(links.each(lexemes_of, names, "Grouping word forms"))


def lexeme_table(links: Links, edition: str) -> pd.DataFrame:
    """A row a form: lexeme (its headword), form, count."""
    part, found = links.corpus[edition], lexemes_of(links, edition)
    headwords = np.array(found.headwords, object)[found.of_form]
    return pd.DataFrame({"lexeme": headwords, "form": part.words, "count": part.counts})
