"""A sentence-aligned corpus: sentence IDs, and editions that have a sentence or a gap for each."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coco.corpus.edition import Edition, tokenize_edition
from coco.corpus.languages import find_edition
from coco.corpus.verses import is_verse, parse_reference
from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map


class Note(NamedTuple):
    """Something that was left out, changed or found amiss. `edition` is "" where it concerns them all."""

    edition: str
    problem: str
    detail: str
    ids: Sequence[str] = ()  # of untranslated sentences, which have become gaps


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """`corpus[name]` is an edition's arrays; a language code stands for the language's first edition."""

    ids: list[str]
    parts: Mapping[str, Edition]
    notes: tuple[Note, ...] = ()
    credit: str = ""  # source and licence, for a named data set

    @classmethod
    def from_texts(
        cls, texts: Mapping[str, Sequence[str]], ids: Sequence[str] | None = None, keep_tokens: bool = False
    ) -> Corpus:
        """A corpus from equally long lists of sentences, one an edition, numbered from "1" by default."""
        sizes = {name: len(sentences) for name, sentences in texts.items()}
        ids = [str(row + 1) for row in range(max(sizes.values(), default=0))] if ids is None else list(ids)
        if set(sizes.values()) - {len(ids)}:
            listed = ", ".join(f"{name} has {size}" for name, size in sizes.items())
            raise CocoError(f"Every edition needs {len(ids)} sentences, but {listed}.")
        if len(set(ids)) < len(ids):
            raise CocoError("Two sentences have the same ID.")
        parts = thread_map(lambda name: tokenize_edition(name, texts[name], keep_tokens), texts, "Tokenising")
        return cls(ids, dict(zip(texts, parts, strict=True)))

    @property
    def editions(self) -> list[str]:
        return list(self.parts)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, edition: str) -> Edition:
        return self.parts[self.edition(edition)]

    def __repr__(self) -> str:
        return f"<Corpus: {len(self.parts):,} editions, {len(self):,} sentences>"

    def edition(self, name: str) -> str:
        """The full name of the edition that `name` stands for."""
        return find_edition(name, self.parts)

    @cached_property
    def rows(self) -> dict[str, int]:
        """The position of each sentence ID."""
        return {sentence: row for row, sentence in enumerate(self.ids)}

    def find(self, sentence: str) -> int | None:
        """The position of a sentence, by ID or by a reference such as `MRK 10:25`; None if there is none.

        A verse that is joined with others gives the position of their range.
        """
        rows = self._matches(sentence)
        return rows[0] if len(rows) == 1 else None

    def row(self, sentence: str) -> int:
        """As `find`, but a sentence that the corpus lacks is an error."""
        if len(rows := self._matches(sentence)) > 1:
            raise CocoError(f"{sentence} is {len(rows)} sentences here. Name one of them.")
        if not rows:
            raise CocoError(f"There is no sentence with the ID {sentence!r}.")
        return rows[0]

    def tokens(self, edition: str, sentence: str) -> list[str]:
        """The tokens of a sentence; none where the edition lacks it."""
        return self[edition].sentence(self.row(sentence))

    def text(self, edition: str, sentence: str) -> str:
        """A sentence as written; "" where the edition lacks it."""
        return self[edition].text[self.row(sentence)].as_py()

    def well_covered(self) -> list[str]:
        """The editions with at least nine tenths as many sentences as the fullest."""
        sizes = {name: np.count_nonzero(part.lengths) for name, part in self.parts.items()}
        enough = 0.9 * max(sizes.values())
        return [name for name, size in sizes.items() if size >= enough]

    def select(self, editions: Iterable[str]) -> Corpus:
        """A corpus with only these editions, in this order."""
        parts = {self.edition(name): self[name] for name in editions}
        notes = tuple(note for note in self.notes if note.edition in parts or note.edition not in self.parts)
        return replace(self, parts=parts, notes=notes)

    def keep(self, ids: Iterable[str]) -> Corpus:
        """A corpus with only these sentences, in its own order. IDs that it lacks are passed over.

        >>> corpus.keep(["MRK 10:23-25", "43011035"]).ids
        ['41010023', '41010024', '41010025', '43011035']
        """
        return self._take(np.flatnonzero(self._among(ids)))

    def drop(self, ids: Iterable[str]) -> Corpus:
        """A corpus without these sentences, and without the words that only they had."""
        return self._take(np.flatnonzero(~self._among(ids)))

    def fingerprint(self) -> str:
        """A hash of the IDs, edition names and tokens."""
        digest = hashlib.sha256("\n".join(self.ids).encode())
        for name, part in self.parts.items():
            digest.update("\n".join([name, *part.vocabulary.to_pylist()]).encode())
            digest.update(part.tokens.data)
            digest.update(part.offsets.data)
        return digest.hexdigest()

    @cached_property
    def _verses(self) -> list[str]:
        return sorted(filter(is_verse, self.ids))

    def _matches(self, sentence: str) -> list[int]:
        """The row of an ID, or the rows that a verse or a range of verses touches."""
        if (key := str(sentence)) in self.rows or (key := parse_reference(key) or key) in self.rows:
            return [self.rows[key]]
        if not is_verse(key):
            return []
        start = bisect_left(self._verses, key[:8], key=lambda verse: verse[-8:])
        end = bisect_right(self._verses, key[-8:], key=lambda verse: verse[:8])
        return [self.rows[verse] for verse in self._verses[start:end]]

    def _among(self, ids: Iterable[str]) -> np.ndarray:
        chosen = np.zeros(len(self), bool)
        chosen[[row for key in ([ids] if isinstance(ids, str) else ids) for row in self._matches(key)]] = True
        return chosen

    def _take(self, rows: np.ndarray) -> Corpus:
        parts = thread_map(lambda part: part.take(rows), self.parts.values())
        return replace(
            self, ids=[self.ids[row] for row in rows], parts=dict(zip(self.parts, parts, strict=True))
        )
