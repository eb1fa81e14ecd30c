"""The words that are sent on round trips. They depend on the corpus alone, so every method gets the same."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.corpus.languages import KING_JAMES, english, language_of
from coco.evaluate.scoring import as_tokens, bundled_table, source_edition, spaced
from coco.plumbing.errors import CocoError
from coco.space.vectors import positions

LISTS = ("test", "dev")
_FEWEST = 20  # with fewer Swadesh words than this, a corpus supplies its own queries
_SAMPLED = 100

Queries = str | Iterable[str]


def roundtrip_queries(corpus: Corpus, queries: Queries = "test", source: str | None = None) -> pd.DataFrame:
    """Columns: query, source (its edition), forms (what R1 accepts; None without a relaxed ground truth).

    "test" and "dev" are the Swadesh words that the corpus has. Unless `source` is given, a word that the
    King James lacks starts from another English edition, as in the paper. A corpus with too few of them
    gets a sample of its own words. Any other list of words is used whole.
    """
    home = source_edition(corpus, source, KING_JAMES)
    if not isinstance(queries, str):
        words = [word for word in dict.fromkeys(as_tokens(corpus, home, queries)) if word]
        if not words:
            raise CocoError("The list of queries has no words.")
        return _plain(words, home)
    if queries not in LISTS:
        raise CocoError(f"The queries are 'test', 'dev' or a list of words, not {queries!r}.")
    if language_of(home) == "eng":
        found = _swadesh(corpus, queries, [home] if source else english(corpus.editions, KING_JAMES))
        if len(found) >= _FEWEST:
            return found
    return _plain(_own_words(corpus, home)[LISTS.index(queries) :: 2], home)


def _plain(words: list[str], home: str) -> pd.DataFrame:
    return pd.DataFrame({"query": words, "source": home, "forms": None})


def _swadesh(corpus: Corpus, name: str, homes: list[str]) -> pd.DataFrame:
    table = bundled_table("swadesh.tsv").query("list == @name")
    words = table.word.tolist()
    present = np.array([positions(words, corpus[home].vocabulary) >= 0 for home in homes])
    rows = [
        (word, homes[here.argmax()], frozenset([word, *forms.split()]) if name == "test" else None)
        for word, forms, here in zip(words, table.forms, present.T, strict=True)
        if here.any()
    ]
    return pd.DataFrame(rows, columns=["query", "source", "forms"])


def _own_words(corpus: Corpus, home: str) -> list[str]:
    """Words for both lists, evenly spaced by rank among those seen five times (or else the commonest)."""
    edition = corpus[home]
    words = [word for word in edition.words if any(map(str.isalpha, word))] or edition.words
    common = max(int((edition.counts[positions(words, edition.vocabulary)] >= 5).sum()), 2 * _FEWEST)
    return [words[rank] for rank in spaced(min(common, len(words)), 2 * _SAMPLED)]
