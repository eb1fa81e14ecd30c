"""The space: one table of word vectors for each edition, all comparable."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from coco.concepts.table import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import find_edition
from coco.errors import CocoError, require_at_least
from coco.space import export, lexicon
from coco.space.confidence import WEAK, confidence, rivals
from coco.space.table import Table, cosines, top, unit

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Editions = str | Iterable[str] | None
_LONGEST_PHRASE = 20  # tokens of a query that count


def _as_text(value: Any) -> str:
    """What a user gave, as valid text. A table's empty cell is an empty text."""
    return "" if pd.isna(value) is True else str(value).encode(errors="replace").decode()


class Query(NamedTuple):
    word: str  # as the edition's tokeniser spells it
    vector: np.ndarray
    guessed: bool  # the vector comes from the word's spelling, not from a row of the space
    basis: str  # the known word whose sentences stand as evidence: the word itself, or its closest relative
    likeness: float = 1.0  # of the two spellings


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Word vectors for the editions of `corpus`, the text that they were trained on."""

    corpus: Corpus
    tables: Mapping[str, Table]
    method: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON values, the seed among them
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)  # a method's own arrays
    read_concepts: Callable[[], Concepts | None] = lambda: None

    def __reduce__(self) -> tuple[type[Space], tuple[object, ...]]:
        """What a cluster's workers need to evaluate the space: no open file, no cache and no concepts."""
        return Space, (self.corpus, self.tables, self.method, self.settings, self.extras)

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
        edition, word = self.edition(edition), _as_text(word)
        table, tokens = self.tables[edition], self.corpus[edition].tokenizer(word)
        spelt = " ".join(tokens)
        for spelling in (word, spelt):
            row = table.find([spelling])
            if row[0] >= 0:
                return Query(spelling, table.vectors(row)[0], False, spelling)
        parts = [self._stand_ins(token, edition) for token in tokens[:_LONGEST_PHRASE]]
        if not parts or not all(len(rows) for rows, _ in parts):
            close = self.suggest(word, edition)
            hint = f" Did you mean: {', '.join(close)}?" if close else ""
            raise CocoError(f"No known words: {edition} does not have {word[:100]!r}.{hint}")
        vectors = [table.weights[rows[0]] * unit(alike**16 @ table.vectors(rows)) for rows, alike in parts]
        basis = " ".join(table.vocabulary[rows[0]].as_py() for rows, _ in parts)
        likeness = min(float(alike[0]) for _, alike in parts)
        return Query(spelt, unit(np.sum(vectors, axis=0)), likeness < 1, basis, likeness)

    def _stand_ins(self, token: str, edition: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that speak for a token, and their likeness to it: its own, or those spelt like it."""
        table = self.tables[edition]
        row = table.find([token])
        if row[0] >= 0 or not table.spells:
            return row[row >= 0], np.ones(1)
        from coco.space.sentences import regression

        rows, alike = regression(self.corpus[edition], table).spelling.relatives(token)
        return rows, alike.clip(max=0.99)

    def translate(self, word: str, source: str, target: Editions = None, k: int = 5) -> pd.DataFrame:
        """The `k` nearest words in each target edition; by default, in all the others.

        Columns: word, score (cosine), confidence, weak, count (in training), shared (sentences that
        hold both words), edition, guessed (the query's vector came from its spelling).
        """
        require_at_least(1, k=k)
        query = self.query(word, source)
        here = np.zeros(len(self.corpus), bool)
        here[self.corpus[source].rows_with(query.basis)] = True
        found = []
        for edition, rows, scores in self._nearest_in(query, self.others(source, target), k + 1):
            table, part = self.tables[edition], self.corpus.parts[edition]
            for row, score, rival in zip(rows[:k], scores, rivals(scores), strict=False):
                text = table.vocabulary[row].as_py()
                there = part.rows_with(text)
                found.append((text, score, rival, table.counts[row], here[there].sum(), len(there), edition))
        frame = pd.DataFrame(found, columns=["word", "score", "rival", "count", "shared", "there", "edition"])
        sure = confidence(frame.assign(here=here.sum())) * query.likeness**4
        frame = frame.assign(confidence=sure, weak=sure < WEAK, guessed=query.guessed)
        return frame[["word", "score", "confidence", "weak", "count", "shared", "edition", "guessed"]]

    def _nearest_in(
        self, query: Query, editions: list[str], k: int
    ) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Each edition with the rows and cosines of its `k` nearest words."""
        for edition in editions:
            (rows,), (scores,) = self.tables[edition].nearest(query.vector[None], k)
            yield edition, rows, scores

    def lexicon(self, source: str, target: str, k: int = 1, min_count: int = 2) -> pd.DataFrame:
        """A glossary: the `k` best translations of each source word seen `min_count` times, commonest first.

        Columns: source, target, confidence, weak, score, source_count, target_count, shared.
        """
        require_at_least(1, k=k)
        tables, texts = (self.table(source), self.table(target)), (self.corpus[source], self.corpus[target])
        rows = np.flatnonzero(tables[0].counts >= min_count)
        return lexicon.glossary(lexicon.candidates(*tables, *texts, rows, k))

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
        names = self.others(edition, self.editions if editions is None else editions)
        for name, rows, scores in self._nearest_in(query, names, k + 1):
            table = self.tables[name]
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
        for edition, rows, scores in self._nearest_in(query, self.others(source, editions), k_i):
            table = self.tables[edition]
            words = table.vocabulary.take(rows).to_pylist()
            hops += [(edition, via, rank + 1, scores[rank]) for rank, via in enumerate(words)]
            vectors.append(table.vectors(rows))
        paths = [
            (*hop, home.words[row], rank + 1, scores[rank], home.words[row] == query.basis, query.guessed)
            for hop, rows, scores in zip(hops, *home.nearest(np.concatenate(vectors), k_t), strict=True)
            for rank, row in enumerate(rows)
        ]
        there, back = ["via", "via_rank", "via_score"], ["back", "back_rank", "back_score"]
        return pd.DataFrame(paths, columns=["edition", *there, *back, "success", "guessed"])

    def embed(self, texts: Iterable[str], edition: str) -> np.ndarray:
        """One unit row a text, comparable across editions. A text with no known words gets zeros."""
        from coco.space.sentences import embed_tokens

        part = self.corpus[edition]
        sentences = [
            part.tokenizer(_as_text(text)) for text in ([texts] if isinstance(texts, str) else texts)
        ]
        return embed_tokens(sentences, part, self.table(edition))

    def unseen(self, text: str, edition: str) -> list[str]:
        """The tokens of `text` that have no row. A consensus space reads them by their spelling."""
        tokens = list(dict.fromkeys(self.corpus[edition].tokenizer(text)))
        return [token for token, row in zip(tokens, self.table(edition).find(tokens), strict=True) if row < 0]

    def search(self, text: str, source: str, targets: Editions = None, k: int = 10) -> pd.DataFrame:
        """The `k` sentences closest to `text` in each target edition; by default, in all the others.

        Columns: id, edition, score, text, guessed (the words of the query that were read by their spelling).
        """
        require_at_least(1, k=k)
        vector = self.embed([text], source)
        if not vector.any():
            raise CocoError(f"No known words: {self.edition(source)} has none of {_as_text(text)[:100]!r}.")
        guessed = " ".join(self.unseen(text, source)) if self.table(source).spells else ""
        scores, found = cosines(vector, self._sentence_codes)[0], []
        for edition in self.others(source, targets):
            part = self.corpus.parts[edition]
            present = np.flatnonzero(part.lengths)
            for row in present[top(scores[present], k)]:
                found.append((self.corpus.ids[row], edition, scores[row], part.text[row].as_py(), guessed))
        return pd.DataFrame(found, columns=["id", "edition", "score", "text", "guessed"])

    @cached_property
    def _sentence_codes(self) -> np.ndarray:
        from coco.space.search import sentence_codes

        return sentence_codes(self.corpus, self.tables, self.extras)

    def to_gensim(self, editions: Editions = None) -> KeyedVectors:
        """The vectors as gensim's `KeyedVectors`, under keys such as `eng-kjv:water`."""
        return export.keyed_vectors(self._tables(editions))

    def export_word2vec(self, path: str | Path, editions: Editions = None, binary: bool = False) -> None:
        """Write the vectors in word2vec's text or binary format, under the keys of `to_gensim`."""
        export.write_word2vec(self._tables(editions), path, binary)

    def export_projector(self, folder: str | Path, editions: Editions = None, words: int = 1000) -> None:
        """Write the commonest `words` of each edition for the TensorFlow Embedding Projector."""
        require_at_least(1, words=words)
        export.write_projector(self._tables(editions), folder, words)

    def _tables(self, editions: Editions) -> Mapping[str, Table]:
        return (
            self.tables
            if editions is None
            else {name: self.tables[name] for name in self.others("", editions)}
        )

    def save(self, folder: str | Path) -> None:
        """Write the space to `folder`, whole or not at all. Only an earlier space is ever replaced."""
        from coco.space.storage import save

        save(self, folder)
