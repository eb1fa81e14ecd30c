"""The space: one table of word vectors for each edition, all comparable."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.concepts.table import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import find_edition
from coco.errors import CocoError, require_at_least
from coco.space.confidence import WEAK, confidence
from coco.space.table import Table, unit

Editions = str | Iterable[str] | None


class Query(NamedTuple):
    word: str  # as the edition's tokeniser spells it
    vector: np.ndarray
    guessed: bool  # the vector comes from the word's spelling, not from a row of the space


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Word vectors for the editions of `corpus`, the text that they were trained on."""

    corpus: Corpus
    tables: Mapping[str, Table]
    method: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON values, the seed among them
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)  # a method's own arrays
    read_concepts: Callable[[], Concepts | None] = lambda: None

    def __repr__(self) -> str:
        return f"<Space: {self.method}, {len(self.tables):,} editions, {self.dimensions} dimensions>"

    @property
    def editions(self) -> list[str]:
        return list(self.tables)

    @property
    def dimensions(self) -> int:
        return len(self.table(self.editions[0]).centre)

    @cached_property
    def concepts(self) -> Concepts | None:
        """The concepts that the method trained on, if it used any."""
        return self.read_concepts()

    def edition(self, name: str) -> str:
        """The full name of the edition that `name` stands for."""
        return find_edition(name, self.tables)

    def table(self, edition: str) -> Table:
        return self.tables[self.edition(edition)]

    def words(self, edition: str) -> list[str]:
        """An edition's words, most frequent first."""
        return list(self.table(edition).words)

    def vectors(self, edition: str) -> np.ndarray:
        """One unit row for each of `words(edition)`."""
        return self.table(edition).vectors()

    def others(self, source: str, editions: Editions = None) -> list[str]:
        """The full names of `editions`; by default, every edition but `source`."""
        if editions is None:
            source = self.edition(source)
            return [edition for edition in self.tables if edition != source]
        names = [editions] if isinstance(editions, str) else editions
        chosen = list(dict.fromkeys(map(self.edition, names)))
        if not chosen:
            raise CocoError("Choose at least one edition.")
        return chosen

    def suggest(self, word: str, edition: str, k: int = 5) -> list[str]:
        """The edition's words that are spelt most like `word`."""
        spelt = " ".join(self.corpus[edition].tokenizer(word[:100]))
        return difflib.get_close_matches(spelt, self.table(edition).words, k, 0.6) if spelt else []

    def query(self, word: str, edition: str) -> Query:
        """Look up a word or phrase as a user typed it. An unknown one is refused, with suggestions."""
        edition = self.edition(edition)
        table, tokens = self.tables[edition], self.corpus[edition].tokenizer(word)
        for spelling in (word, " ".join(tokens)):
            row = table.find([spelling])
            if row[0] >= 0:
                return Query(spelling, table.vectors(row)[0], False)
        rows = table.find(tokens)
        if len(rows) and (rows >= 0).all():
            return Query(" ".join(tokens), unit(table.weights[rows] @ table.vectors(rows)), False)
        close = self.suggest(word, edition)
        hint = f" Did you mean: {', '.join(close)}?" if close else ""
        raise CocoError(f"No known words: {edition} does not have {word[:100]!r}.{hint}")

    def translate(self, word: str, source: str, target: Editions = None, k: int = 5) -> pd.DataFrame:
        """The `k` nearest words in each target edition; by default, in all the others.

        Columns: word, score (cosine), confidence, weak, count (in training), shared (sentences that
        hold both words), edition, guessed (the query's vector came from its spelling).
        """
        require_at_least(1, k=k)
        query = self.query(word, source)
        here = self.corpus[source].rows_with(query.word)
        found = []
        for edition in self.others(source, target):
            table = self.tables[edition]
            (rows,), (scores,) = table.nearest(query.vector[None], k)
            for row, score in zip(rows, scores, strict=True):
                there = self.corpus[edition].rows_with(table.vocabulary[row].as_py())
                shared = len(np.intersect1d(here, there, assume_unique=True))
                sure = float(confidence(score, np.array(shared), np.array(len(here)), np.array(len(there))))
                text = table.vocabulary[row].as_py()
                found.append(
                    (text, score, sure, sure < WEAK, table.counts[row], shared, edition, query.guessed)
                )
        columns = ["word", "score", "confidence", "weak", "count", "shared", "edition", "guessed"]
        return pd.DataFrame(found, columns=columns)

    def nearest(self, words: Sequence[str], source: str, target: str, k: int = 1) -> list[list[str]]:
        """For each word, spelt as a token, the `k` nearest target words; none for an unknown word."""
        here, there = self.table(source), self.table(target)
        rows = here.find(words)
        found = iter(there.nearest(here.vectors(rows[rows >= 0]), k)[0])
        return [[there.words[i] for i in next(found)] if row >= 0 else [] for row in rows]

    def between(self, source: str, target: str) -> Space:
        """The space in which two editions compare: this one, whichever they are."""
        return self

    def neighbours(self, word: str, edition: str, k: int = 10, editions: Editions = None) -> pd.DataFrame:
        """The `k` nearest other words, whichever of `editions` (by default, all) they are in."""
        require_at_least(1, k=k)
        query, edition = self.query(word, edition), self.edition(edition)
        found = []
        for name in self.others(edition, self.editions if editions is None else editions):
            table = self.tables[name]
            (rows,), (scores,) = table.nearest(query.vector[None], k + 1)
            for row, text, score in zip(rows, table.vocabulary.take(rows).to_pylist(), scores, strict=True):
                if (name, text) != (edition, query.word):
                    found.append((text, score, table.counts[row], name, query.guessed))
        frame = pd.DataFrame(found, columns=["word", "score", "count", "edition", "guessed"])
        return frame.sort_values("score", ascending=False, kind="stable", ignore_index=True).head(k)

    def roundtrip(
        self, word: str, source: str, editions: Editions = None, k_i: int = 1, k_t: int = 1
    ) -> pd.DataFrame:
        """Every path out to the `k_i` nearest words of each edition and back to the `k_t` nearest at home.

        Columns: edition, via, via_rank, via_score, back, back_rank, back_score, success (back is the word
        itself), guessed. An edition's round trip succeeds if any of its paths does.
        """
        require_at_least(1, k_i=k_i, k_t=k_t)
        query, home = self.query(word, source), self.table(source)
        hops, vectors = [], [np.empty((0, self.dimensions), np.float32)]
        for edition in self.others(source, editions):
            table = self.tables[edition]
            (rows,), (scores,) = table.nearest(query.vector[None], k_i)
            words = table.vocabulary.take(rows).to_pylist()
            hops += [(edition, via, rank + 1, scores[rank]) for rank, via in enumerate(words)]
            vectors.append(table.vectors(rows))
        paths = [
            (*hop, home.words[row], rank + 1, scores[rank], home.words[row] == query.word, query.guessed)
            for hop, rows, scores in zip(hops, *home.nearest(np.concatenate(vectors), k_t), strict=True)
            for rank, row in enumerate(rows)
        ]
        there, back = ["via", "via_rank", "via_score"], ["back", "back_rank", "back_score"]
        return pd.DataFrame(paths, columns=["edition", *there, *back, "success", "guessed"])

    def embed(self, texts: Iterable[str], edition: str) -> np.ndarray:
        """One unit row a text, comparable across editions. A text with no known words gets zeros."""
        from scipy.sparse import csr_array

        table, tokenizer = self.table(edition), self.corpus[edition].tokenizer
        sentences = [tokenizer(text) for text in ([texts] if isinstance(texts, str) else texts)]
        rows = table.find([token for sentence in sentences for token in sentence])
        owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])[rows >= 0]
        used, columns = np.unique(rows[rows >= 0], return_inverse=True)
        bags = csr_array((table.weights[used][columns], (owners, columns)), (len(sentences), len(used)))
        sums = unit(bags @ table.vectors(used))
        return unit(sums - table.centre * sums.any(axis=1, keepdims=True))

    def save(self, folder: str | Path) -> None:
        """Write the space to `folder`, whole or not at all. Only an earlier space is ever replaced."""
        from coco.space.storage import save

        save(self, folder)
